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
  pack:
    strategy:
      fail-fast: false
      matrix:
        # An older Linux, so that the archives run on more C libraries.
        system: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 && rustup default 1.95
      - run: ./x dist
      - name: Test what needs no display, PostgreSQL or network namespace
        run: |
          cargo test --locked --workspace --exclude gloamrun --exclude gloam-host \
            --exclude gloam-engine --exclude gloam-gallery
          cargo test --locked --test end_to_end -- command_line:: lab:: together::
      - uses: actions/upload-artifact@v4
        with:
          name: gloamrun-${{ matrix.system }}
          path: target/dist/*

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
      - uses: actions/checkout@v4
      - run: ./x ${{ matrix.suite }}
