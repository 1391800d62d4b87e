#!/bin/sh
# Installs what the Linux engine needs, where it is missing. macOS needs nothing.
set -eu
[ "$(uname -s)" = Linux ] || exit 0
packages="libwebkit2gtk-4.1-0 xvfb bubblewrap glib-networking fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji"
if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here, so nothing is installed. The engine needs the equivalents of: $packages" >&2
  exit 0
fi
# Any Chrome that webskiff would find will do.
chrome=
command -v google-chrome >/dev/null || chrome=chromium
case "${1:-}" in
  # The race detector needs a C compiler.
  test) packages="$packages gcc libc6-dev shellcheck $chrome" ;;
  # A Homebrew cask is Ruby.
  trial) packages="$packages ruby" ;;
  native) packages="gcc libc6-dev qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross" ;;
  arm64) packages="qemu-user libc6-arm64-cross $chrome" ;;
  grid)
    packages="chromium chromium-driver"
    command -v mvn >/dev/null || packages="$packages maven default-jre-headless"
    ;;
  firefox) packages="firefox-esr xvfb" ;;
  wine) packages="wine wine64 binutils-mingw-w64-x86-64 $chrome" ;;
esac
missing=
for package in $packages; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
echo "Installing with apt-get:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # the list is meant to split
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
