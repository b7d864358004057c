# shellcheck shell=bash
# Runs tests/ports.rs, in which a build for another system meets this one's.

test_windows() {
    local triple=x86_64-pc-windows-gnu target
    target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
    install_target $triple
    cargo build --locked -p gloamrun --no-default-features --target $triple
    cp "$target/$triple/debug/gloamrun"{,-server}.exe
    cargo build --locked -p gloamrun --target $triple
    # Wine 8 lacks this library, from which Rust takes random numbers. No archive holds it.
    x86_64-w64-mingw32-gcc -shared -o "$target/$triple/debug/bcryptprimitives.dll" \
        tests/bcryptprimitives.c -ladvapi32
    export WINEPREFIX=$target/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    DISPLAY='' wine wineboot --init
    PORT_RUNNER=wine PORT_PROGRAM=$target/$triple/debug/gloamrun.exe \
        PORT_SERVER=$target/$triple/debug/gloamrun-server.exe \
        cargo test --locked --test end_to_end ports:: -- --ignored --test-threads 1
}

test_arm() {
    local triple=aarch64-unknown-linux-gnu target
    target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
    install_target $triple
    cargo build --locked -p gloamrun --no-default-features --target $triple
    QEMU_LD_PREFIX=/usr/aarch64-linux-gnu PORT_RUNNER=qemu-aarch64 \
        PORT_PROGRAM=$target/$triple/debug/gloamrun PORT_SERVER=$target/$triple/debug/gloamrun \
        cargo test --locked --test end_to_end ports:: -- --ignored --test-threads 1 --skip window
}
