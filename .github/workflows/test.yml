name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

# Naming the shell turns on pipefail, so that tee hides no failure.
defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: 20, make: test }
          - { node: 20, make: live routes }
          - { node: 20, make: native arm64 wine }
          - { node: 24, make: trial-npm12 }
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - name: Let WebKit's sandbox make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make ${{ matrix.make }}

  # Each step runs whatever came of those before it, so that one run shows every fault.
  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, macos-26, macos-26-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    env:
      WEBSKIFF_CHROME: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - id: build
        run: make build sdk && mkdir -p dist/macos
      - name: Bindings and conformance
        timeout-minutes: 15
        working-directory: dist/macos
        run: WEBSKIFF_DEBUG=1 ../../bin/webskiff doctor --report --engine wkwebview 2>&1 | tee conformance.log
      - name: Every test, with WKWebView as the default engine
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 50
        run: make test-run 2>&1 | tee dist/macos/tests.log
      - name: Benchmark
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 25
        run: |
          make bench/node_modules/.package-lock.json
          node bench/bench.mjs --rounds 3 --only wkwebview,chrome,playwright 2>&1 | tee dist/macos/bench.md "$GITHUB_STEP_SUMMARY"
      - name: Picture the desktop, where a prompt or a menu may have been left
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: screencapture -x dist/macos/desktop.png
      - name: What only a Mac can show
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 10
        run: node --test --test-reporter=spec test/platforms/macos.test.mjs 2>&1 | tee dist/macos/macos.log
      - name: Gather crash reports and the system's log
        if: ${{ !cancelled() }}
        continue-on-error: true
        timeout-minutes: 5
        run: |
          cp -R ~/Library/Logs/DiagnosticReports dist/macos/ || true
          /usr/bin/log show --last 2h --style compact --predicate 'process == "webskiff" AND messageType >= error' >dist/macos/system.log
      - if: ${{ always() }}
        uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist/macos
