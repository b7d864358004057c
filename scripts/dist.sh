# shellcheck shell=bash
# Packs the archives that are handed out.

# Has the builds that follow offer this hub. The game reads the variable when it is compiled.
build_in_hub() {
    local form='^([A-Za-z0-9_.-]{1,253}|\[[0-9A-Fa-f:.]+\])(:([1-9][0-9]{0,4}))?$'
    if [[ ! $1 =~ $form ]] || ((${BASH_REMATCH[3]:-1} > 65535)); then
        echo "--hub takes host[:port], such as hub.example.org or [2001:db8::1]:7735, and not: $1" >&2
        exit 2
    fi
    export BUILT_IN_HUB=$1
}

make_archive() {
    local triple=$1 dist=${CARGO_TARGET_DIR:-target}/dist version name folder
    version=$(cargo pkgid -p gloamrun)
    name=gloamrun-${version##*[#@]}-$triple
    folder=$dist/$name
    install_target "$triple"
    rm -rf "$folder" "$folder.zip"
    mkdir -p "$folder/certs" "$folder/licenses"

    add_program "$triple" "$folder" gloamrun-server --no-default-features
    if [[ $triple == *-linux-* && $triple != "$(rustc --print host-tuple)" ]]; then
        echo "Packing the server alone: the game links its own system's ALSA and udev." >&2
    else
        add_program "$triple" "$folder" gloamrun --features=gui
        cp engine/fonts/*-OFL.txt "$folder/licenses"
        [[ $triple != *-linux-* ]] || cp deploy/desktop/add-to-menu "$folder"
    fi
    cp -R README.md CHANGELOG.md LICENSE docs deploy "$folder"
    cp certs/README.md "$folder/certs"

    if [[ $triple == *-windows-* ]]; then
        check_self_contained "$folder"/*.exe
        install_packages p7zip-full
        (cd "$dist" && 7z a -bso0 -bsp0 "$name.zip" "$name")
        echo "$folder.zip"
    else
        tar -C "$dist" -czf "$folder.tar.gz" "$name"
        echo "$folder.tar.gz"
    fi
    rm -rf "$folder"
}

# Fails if a Windows program needs a compiler's runtime library, which a player's computer lacks.
check_self_contained() {
    if grep -aioE '(vcruntime|msvcp|libgcc_s|libwinpthread|libstdc\+\+)[-_a-z0-9]*\.dll' "$@"; then
        echo "The programs need the libraries above. Use --target x86_64-pc-windows-gnu." >&2
        return 1
    fi
}

# GLOAMRUN_DIST_PROFILE=dev tries the packing out in a fraction of the time.
add_program() {
    local triple=$1 folder=$2 name=$3 features=$4 profile=${GLOAMRUN_DIST_PROFILE:-optimized}
    local built=${CARGO_TARGET_DIR:-target} flags=(--locked -p gloamrun "$features") suffix=
    if [[ $triple != "$(rustc --print host-tuple)" ]]; then
        flags+=(--target "$triple")
        built=$built/$triple
    fi
    [[ $triple != *-windows-* ]] || suffix=.exe
    cargo build --profile "$profile" "${flags[@]}"
    cp "$built/${profile/dev/debug}/gloamrun$suffix" "$folder/$name$suffix"
    add_licenses "$folder/licenses" "${flags[@]}"
}

# Lists each crate that is linked in with its licence, and copies the texts that it comes with.
add_licenses() {
    local folder=$1 name version source text index=$1/INDEX.txt
    shift
    cargo tree "$@" -e normal,no-proc-macro --prefix none --format '{p}: {l} {r}' |
        sed -e '/^gloam/d' -e 's/ (\*)$//' >>"$index"
    sort -u -o "$index" "$index"
    while IFS=' :' read -r name version _; do
        for source in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}"; do
            (cd "$source" && find . -type f ! -name '*.rs' \( -iname '*licen[cs]e*' -o \
                -iname 'copying*' -o -iname 'notice*' -o -path './fonts/*.txt' \)) |
                while read -r text; do
                    mkdir -p "$(dirname "$folder/$name-$version/$text")"
                    cp "$source/$text" "$folder/$name-$version/$text"
                done
        done
    done <"$index"
    # Rust's own library, and the standard texts, for crates that only name their licence.
    cp -R "$(rustc --print sysroot)"/share/doc/rust/{COPYRIGHT-library.html,licenses} "$folder"
}
