#!/bin/sh
# Installs the webskiff command if it is missing: with npm, else the release's installer, else Homebrew.
set -eu

if command -v webskiff; then exit 0; fi

# A copy that a release build wrote has its repository and version filled in.
version="${WEBSKIFF_VERSION:-latest}"
repository="${WEBSKIFF_REPOSITORY:-}"
if [ -z "$repository" ]; then
  echo "webskiff: this copy of the skill is not from a release. Build webskiff from its source with 'make build', or set WEBSKIFF_REPOSITORY to OWNER/NAME." >&2
  exit 1
fi

if command -v npm >/dev/null && npm install --global "webskiff@$version"; then exit 0; fi
if installer="$(curl -fsSL "${WEBSKIFF_RELEASES:-https://github.com/$repository/releases}/latest/download/install.sh")" &&
  WEBSKIFF_VERSION="$version" sh -c "$installer"; then exit 0; fi
# Homebrew is last: it has only the latest version, and macOS quarantines a cask that is not notarised.
command -v brew >/dev/null && brew install "${repository%%/*}/tap/webskiff"
