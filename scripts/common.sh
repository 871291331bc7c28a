# shellcheck shell=bash
# What the set-up scripts share. They run from the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf 'setup: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        say "using sudo for: $*"
        sudo "$@"
    else
        die "this needs root, and there is no sudo. Run it as root, then try again: $*"
    fi
}

has_package() { dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }

# Touches neither root nor the network when all are there.
install_packages() {
    local name missing=()
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian or Ubuntu, so check that you have these or their equals: $*"
        return
    fi
    for name; do has_package "$name" || missing+=("$name"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing system packages: ${missing[*]}"
    as_root apt-get update -qq || say "the package lists could not be updated; trying those at hand"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# The mirror and release of this machine's own Debian archive.
debian_source() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Label: Debian' | grep -v -- '-[a-z]*$' | sort -u |
        sed -n 1p | grep . || die "this needs a Debian machine on which apt-get update has run"
}
