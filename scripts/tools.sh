# shellcheck shell=bash
# Installs what this machine lacks.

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

# Makes cargo able to build for a target triple.
install_target() {
    [[ $1 != "$(rustc --print host-tuple)" ]] || return 0
    case $1 in
    x86_64-pc-windows-gnu) install_packages gcc-mingw-w64-x86-64 ;;
    aarch64-unknown-linux-gnu)
        install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
        ;;
    esac
    rustup target add "$1"
}
