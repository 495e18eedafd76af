# shellcheck shell=bash
# What the scripts of this folder share.

cache=${FIXMUNK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fixmunk-cross}
mkdir -p "$cache"

# Runs a command under a heading, and says how long it took.
step() {
    local started=$SECONDS
    printf '\n== %s\n' "$*"
    "$@"
    printf -- '-- %d s\n' $((SECONDS - started))
}

# Installs those of some Debian packages that are missing.
need_packages() {
    local package missing=() apt=(apt-get -qq -o DPkg::Lock::Timeout=300)
    for package; do
        dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$EUID" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
