name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  platform:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the addon needs the oldest glibc.
          - { target: linux-x64-gnu, os: ubuntu-22.04 }
          - { target: linux-arm64-gnu, os: ubuntu-22.04-arm }
          - { target: darwin-x64, os: macos-15-intel }
          - { target: darwin-arm64, os: macos-15 }
          - { target: win32-x64-msvc, os: windows-2022 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      # People who have no Visual C++ runtime can load the addon too.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: '3.11'
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: bash .ci/run
      - name: Build the release and load it
        run: |
          npm run prepare
          DSH_HOME="$RUNNER_TEMP/dsh" node dist/cli.js call scene.save '{"name": "smoke"}'
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: platform
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: dist-linux-x64-gnu
          path: dist
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          path: addons
          merge-multiple: true
      - run: npm run release -- addons release
      - name: Publish
        if: github.ref_type == 'tag'
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry="$(npm config get registry)"
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          npm run release -- addons release --publish
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release/*.tgz
          if-no-files-found: error
