#!/usr/bin/env bash
# Plays, tests or packs Gloamrun, first installing the Debian packages that this machine lacks.
set -euo pipefail
cd "$(dirname "$0")"

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev)
WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
TEST_PACKAGES=(xvfb xdotool postgresql)

usage() {
    cat <<'TEXT'
Usage: ./x play [ADDR] [FLAGS]   build the game and start it
       ./x test                  check formatting, lints and types, and run every test
       ./x dist                  pack the game and the headless server into target/dist
TEXT
}

install_packages() {
    # Other systems name their packages differently; the README says what they need.
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_linters() {
    if ! cargo fmt --version >/dev/null 2>&1 || ! cargo clippy --version >/dev/null 2>&1; then
        echo "Installing Rust components: rustfmt clippy" >&2
        rustup component add rustfmt clippy
    fi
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

make_archive() {
    local target=${CARGO_TARGET_DIR:-target} version name folder
    version=$(cargo pkgid -p gloamrun)
    name=gloamrun-${version##*[#@]}-$(rustc --print host-tuple)
    folder=$target/dist/$name
    rm -rf "$folder"
    mkdir -p "$folder/certs" "$folder/licenses"
    # Both builds write one file, so each is copied before the next.
    cargo build --locked --release -p gloamrun --no-default-features
    cp "$target/release/gloamrun" "$folder/gloamrun-server"
    cargo build --locked --release -p gloamrun
    cp "$target/release/gloamrun" "$folder/gloamrun"
    cp -R README.md LICENSE docs deploy "$folder"
    cp certs/README.md "$folder/certs"
    cp engine/fonts/*-OFL.txt "$folder/licenses"
    tar -C "$target/dist" -czf "$folder.tar.gz" "$name"
    rm -rf "$folder"
    echo "$folder.tar.gz"
}

case ${1:-} in
play)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}"
    exec cargo run --locked --release -p gloamrun -- "$@"
    ;;
test)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    install_linters
    cargo fmt --all --check
    # Clippy runs the compiler's type check too, here on tests and benchmarks as well.
    cargo clippy --locked --all-targets -- -D warnings
    check_headless_build
    cargo test --locked --no-fail-fast
    ;;
dist)
    install_packages "${BUILD_PACKAGES[@]}"
    make_archive
    ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
