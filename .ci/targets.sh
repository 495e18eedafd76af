# shellcheck shell=bash
# Gets the standard library of a foreign target. It follows common.sh.

version=$(rustc --version | cut -d' ' -f2)
host=$(rustc --print host-tuple)
sysroot=$cache/sysroot-$version

# A sysroot of our own: the installed compiler's libraries, and their source. It lets a stable
# compiler use libraries for other targets without touching its installation.
make_sysroot() {
    local source=$cache/src-$version
    [ -d "$source" ] || MAMBA_ROOT_PREFIX=$cache/mamba micromamba create --quiet --yes \
        --prefix "$source" --channel conda-forge --no-deps "rust-src=$version"
    mkdir -p "$sysroot/lib/rustlib" "$sysroot/empty/src"
    ln -sfn "$source/lib/rustlib/src" "$sysroot/lib/rustlib/src"
    ln -sfn "$(rustc --print sysroot)/lib/rustlib/$host" "$sysroot/lib/rustlib/$host"
    [ ! -x "$sysroot/rustc" ] || return 0
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$sysroot/empty/Cargo.toml"
    echo '#![no_std]' >"$sysroot/empty/src/lib.rs"
    printf '#!/bin/sh\nexec "%s" --sysroot "%s" "$@"\n' "$(rustc --print sysroot)/bin/rustc" "$sysroot" >"$sysroot/rustc"
    chmod +x "$sysroot/rustc"
}

# Makes cargo able to build for a target, given the standard crates that it should have.
use_target() {
    local target=$1 crates=$2
    local libraries=$sysroot/lib/rustlib/$target/lib built=$sysroot/empty/target
    if [ ! -d "$libraries" ] && RUSTUP_MAX_RETRIES=0 rustup target add "$target" 2>/dev/null; then
        return
    fi
    make_sysroot
    export RUSTC=$sysroot/rustc
    [ ! -d "$libraries" ] || return 0
    RUSTC_BOOTSTRAP=1 cargo build --quiet --release -Zbuild-std="$crates" --target "$target" \
        --manifest-path "$sysroot/empty/Cargo.toml" --target-dir "$built"
    rm "$built/$target"/release/deps/libempty-*
    mkdir -p "$built/lib" "${libraries%/lib}"
    mv "$built/$target"/release/deps/*.rlib "$built/lib"
    mv "$built/lib" "$libraries"
    rm -r "${built:?}/$target"
}
