#!/usr/bin/env bash
# Plays, tests or packs Gloamrun, first installing the Debian packages that this machine lacks.
set -euo pipefail
cd "$(dirname "$0")"

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev)
WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
TEST_PACKAGES=(xvfb xdotool postgresql pgbouncer sqlite3 iproute2 nftables miniupnpd-nftables)

usage() {
    cat <<'TEXT'
Usage: ./x play [ADDR] [FLAGS]   build the game and start it
       ./x test                  check formatting, lints and types, and run every test
       ./x test-model            try the judge and the forge on a small real model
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

# Debian's package would also start a Prometheus, so only this one program is taken out of it.
fetch_promtool() {
    local folder as_root=()
    folder=$(realpath -m "${CARGO_TARGET_DIR:-target}/tools")
    PATH=$PATH:$folder/usr/bin
    if command -v promtool >/dev/null || ! command -v apt-get >/dev/null; then
        return 0
    fi
    echo "Fetching promtool into $folder" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    mkdir -p "$folder"
    (cd "$folder" && apt-get download -qq prometheus)
    dpkg --fsys-tarfile "$folder"/prometheus_*.deb | tar -x -C "$folder" ./usr/bin/promtool
    rm "$folder"/prometheus_*.deb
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

# Leaves llama.cpp's server running on loopback, until this script ends.
serve_model() {
    local folder=$1 port=$2 file
    local hub=https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main
    PATH=$PATH:$folder/llama/bin
    if ! command -v llama-server >/dev/null; then
        if ! command -v micromamba >/dev/null; then
            echo "Put llama.cpp's llama-server on the PATH, or micromamba to install it." >&2
            return 1
        fi
        echo "Installing llama.cpp in $folder" >&2
        micromamba create -y -q -p "$folder/llama" -c conda-forge 'llama.cpp=*=cpu*'
    fi
    if [[ ! -f $folder/model.gguf ]]; then
        echo "Downloading SmolLM2-135M-Instruct, 270 MB, to $folder" >&2
        for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
            curl -fsSL --create-dirs -o "$folder/$file" "$hub/$file"
        done
        cargo run --locked --example gguf "$folder" "$folder/whole.gguf"
        llama-quantize "$folder/whole.gguf" "$folder/part.gguf" Q8_0 &>"$folder/log"
        mv "$folder/part.gguf" "$folder/model.gguf"
    fi
    llama-server -m "$folder/model.gguf" --host 127.0.0.1 --port "$port" --seed 1 &>"$folder/log" &
    trap 'kill $(jobs -p)' EXIT
    curl -fs -o /dev/null --retry 60 --retry-delay 1 --retry-all-errors "127.0.0.1:$port/health"
}

test_model() {
    local folder port=7735
    folder=$(realpath -m "${CARGO_TARGET_DIR:-target}/model")
    serve_model "$folder" $port
    export GLOAMRUN_MODEL_URL=http://127.0.0.1:$port/v1 GLOAMRUN_MODEL=smollm2
    cargo test --locked --lib a_real_model -- --ignored --nocapture
    rm -f "$folder/pack.toml"
    cargo run --locked -- forge --count 3 --theme 'drowned bells' --out "$folder/pack.toml"
}

case ${1:-} in
play)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}"
    exec cargo run --locked --release -p gloamrun -- "$@"
    ;;
test)
    install_packages "${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    install_linters
    fetch_promtool
    cargo fmt --all --check
    # Clippy runs the compiler's type check too, here on tests and benchmarks as well.
    cargo clippy --locked --all-targets -- -D warnings
    check_headless_build
    cargo test --locked --no-fail-fast
    ;;
test-model)
    install_packages "${BUILD_PACKAGES[@]}" curl ca-certificates
    test_model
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
