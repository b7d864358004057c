name: Test and pack

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # In Debian 12, as the tests are. Its C library is old enough for most systems, whatever the
  # runner's is, and its MinGW links nothing that Windows lacks.
  pack:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: ubuntu-24.04, target: x86_64-pc-windows-gnu }
    runs-on: ${{ matrix.runner }}
    container: rust:1.95-bookworm
    timeout-minutes: 120
    env:
      # Git refuses a checkout that belongs to another user than the container's.
      GLOAMRUN_COMMIT: ${{ github.sha }}
    steps:
      - uses: actions/checkout@v5
      - run: ./x dist --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: gloamrun-${{ matrix.target }}
          path: target/dist/*

  pack-macos:
    runs-on: macos-latest
    timeout-minutes: 120
    env:
      # The sound library calls functions that first came with this release.
      MACOSX_DEPLOYMENT_TARGET: "14.2"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: ./x dist
      - uses: actions/upload-artifact@v6
        with:
          name: gloamrun-aarch64-apple-darwin
          path: target/dist/*

  # The archive that players get, on Windows itself.
  try-windows-archive:
    needs: pack
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: gloamrun-x86_64-pc-windows-gnu
      - run: 7z e gloamrun-*.zip -r gloamrun-server.exe
      - run: ./gloamrun-server.exe nettest --seconds 10

  test-other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04-arm, toolchain: "1.95" }
          - { runner: windows-latest, toolchain: 1.95-x86_64-pc-windows-gnu }
          - { runner: macos-latest, toolchain: "1.95" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ matrix.toolchain }} && rustup default ${{ matrix.toolchain }}
      - run: source scripts/tools.sh && install_packages libasound2-dev libudev-dev
      - name: Test what needs no display, PostgreSQL or network namespace
        run: |
          cargo test --locked --workspace --exclude gloamrun --exclude gloam-host \
            --exclude gloam-store --exclude gloam-engine --exclude gloam-gallery
          cargo test --locked --test end_to_end -- command_line:: lab:: together::

  test:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The tests of routers make network namespaces.
      options: --privileged
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        suite: [test, test-desktops, test-windows, test-arm]
    steps:
      - uses: actions/checkout@v5
      - run: ./x ${{ matrix.suite }}
