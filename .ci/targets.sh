# shellcheck shell=bash
# Gets the standard library of a foreign target.

# Makes cargo able to build for a target, given the standard crates that it should have.
# It may export variables, so call it in a subshell.
use_target() {
    local target=$1 crates=$2
    if ! RUSTUP_MAX_RETRIES=0 rustup target add "$target" 2>/dev/null; then
        rustup --quiet component add rust-src
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=$crates
    fi
}
