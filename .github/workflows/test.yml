name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Linux (${{ matrix.command }})
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # The tests install Debian's packages, and need privileges to make their own network namespace.
    container:
      image: golang:1.26-bookworm
      options: --privileged --init
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, make test-platforms]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.command }}

  macos:
    name: macOS
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make test-page test-go test-browser

  # Most other tests start their stand-ins through a Unix shell.
  windows:
    name: Windows
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: go build -o bin/easel.exe .
      - run: go test ./internal/proc ./internal/realpath ./internal/store ./internal/surface ./internal/dataset
      - run: npm ci --ignore-scripts && npx playwright install chromium
      - run: npx playwright test e2e/canvas.spec.js e2e/explore.spec.js e2e/form.spec.js e2e/review.spec.js
        env:
          EASEL_BIN: bin/easel.exe
