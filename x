#!/usr/bin/env bash
# Plays, tests or packs Gloamrun, first installing the Debian packages that this machine lacks.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/tools.sh
source scripts/dist.sh
source scripts/model.sh
source scripts/ports.sh

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev)
WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
OPENGL_PACKAGES=(libegl1 libegl-mesa0 libgl1-mesa-dri)
TEST_PACKAGES=(xvfb xdotool postgresql pgbouncer sqlite3 iproute2 nftables miniupnpd-nftables)
DESKTOP_PACKAGES=(xvfb xdotool weston openbox pulseaudio pulseaudio-utils libasound2-plugins)

usage() {
    cat <<'TEXT'
Usage: ./x play [ADDR] [FLAGS]   build the game and start it
       ./x test                  check formatting, lints and types, and run every test
       ./x test-model            try the judge and the forge on a small real model
       ./x test-desktops         play under weston and openbox, and with PulseAudio
       ./x test-windows          build for Windows, and test that under Wine
       ./x test-arm              build the server for 64-bit Arm, and test that under qemu
       ./x dist [--target T]     pack the game and the headless server into target/dist, for this
                                 system, x86_64-pc-windows-gnu or aarch64-unknown-linux-gnu
                [--hub ADDR]     have that game offer the hub at this host[:port]
TEXT
}

check_headless_build() {
    local crates
    crates=$(cargo tree --locked -p gloamrun --no-default-features -e normal --prefix none)
    if grep -E '^(wgpu|winit|egui|kira|cpal) ' <<<"$crates"; then
        echo "The build without the gui feature must not depend on the crates above." >&2
        return 1
    fi
    cargo clippy --locked -p gloamrun --no-default-features -- -D warnings
}

case ${1:-} in
play)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}"
    exec cargo run --locked --release -p gloamrun -- "$@"
    ;;
test)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" "${OPENGL_PACKAGES[@]}" \
        "${TEST_PACKAGES[@]}"
    install_linters
    fetch_promtool
    cargo fmt --all --check
    # Clippy runs the compiler's type check too, here on tests and benchmarks as well.
    cargo clippy --locked --all-targets -- -D warnings
    check_headless_build
    cargo test --locked --no-fail-fast
    # Naming no package keeps the features, and so the build, of the line above.
    WGPU_BACKEND=gl cargo test --locked --lib their_references
    ;;
test-desktops)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" "${DESKTOP_PACKAGES[@]}"
    cargo test --locked --test end_to_end desktops:: -- --ignored
    ;;
test-windows)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" xvfb xdotool wine wine64
    test_windows
    ;;
test-arm)
    install_packages "${BUILD_PACKAGES[@]}" qemu-user
    test_arm
    ;;
test-model)
    install_packages "${BUILD_PACKAGES[@]}" curl ca-certificates
    test_model
    ;;
dist)
    shift
    triple=$(rustc --print host-tuple)
    unset BUILT_IN_HUB
    while (($#)); do
        case $1:${2+more} in
        --target=*) triple=${1#*=} ;;
        --target:more) triple=$2 && shift ;;
        --hub=*) build_in_hub "${1#*=}" ;;
        --hub:more) build_in_hub "$2" && shift ;;
        *) usage >&2 && exit 2 ;;
        esac
        shift
    done
    install_packages "${BUILD_PACKAGES[@]}"
    make_archive "$triple"
    ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
