name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # This runs conformance, every test and the benchmark on four kinds of Mac. Nothing is published unless it passes.
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          # go.mod would give exactly 1.26.0, which is too old to build goreleaser.
          go-version: 1.26.x
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          # Its npm is new enough for trusted publishing.
          node-version: 24
      - run: make release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          HOMEBREW_TAP_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN }}
          MACOS_SIGN_P12: ${{ secrets.MACOS_SIGN_P12 }}
          MACOS_SIGN_PASSWORD: ${{ secrets.MACOS_SIGN_PASSWORD }}
          MACOS_NOTARY_ISSUER_ID: ${{ secrets.MACOS_NOTARY_ISSUER_ID }}
          MACOS_NOTARY_KEY_ID: ${{ secrets.MACOS_NOTARY_KEY_ID }}
          MACOS_NOTARY_KEY: ${{ secrets.MACOS_NOTARY_KEY }}
      - name: Keep the npm packages, for publishing by hand
        uses: actions/upload-artifact@v6
        with:
          name: npm
          path: dist/npm
      # npm tries trusted publishing first. The token is for packages that do not exist yet.
      - name: Publish to npm, platform packages first
        run: |
          registry=$(npm config get registry)
          [ -z "$NPM_TOKEN" ] || npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          node npm/publish.mjs dist/npm --provenance
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
