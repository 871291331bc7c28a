#!/usr/bin/env bash
# install [FOLDER]: installs NetConfBench from this bundle, with no network. By default into ./netconfbench.
set -euo pipefail
target=$(realpath -m "${1:-netconfbench}")
cd "$(dirname "$(realpath "$0")")"

say() { printf 'install: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }

check_bundle() {
    sha256sum --quiet --check SHA256SUMS >&2 || die "the bundle is damaged; copy and unpack it again"
    # shellcheck source=/dev/null
    . ./contents
    [ "$(uname -m)" = "$BUNDLE_MACHINE" ] || die "this bundle is for $BUNDLE_MACHINE, and this machine is $(uname -m)"
    [ ! -e "$target" ] || [ -f "$target/pyvenv.cfg" ] || [ -z "$(ls -A "$target")" ] ||
        die "$target holds other files; name a new folder"
}

find_python() {
    local name
    for name in ${PYTHON:-python$BUNDLE_PYTHON python3}; do
        "$name" -c "import ensurepip, sys; sys.exit('%d.%d' % sys.version_info[:2] != '$BUNDLE_PYTHON')" \
            2>/dev/null && echo "$name" && return
    done
    return 1
}

# apt sees only the bundle, and the machine's own sources stay as they are.
from_bundle() {
    local root=() scratch
    [ "$(id -u)" = 0 ] || root=(sudo)
    scratch=$(mktemp -d)
    mkdir -p "$scratch/lists/partial" "$scratch/none"
    ln -s "$PWD/packages" "$scratch/packages"
    echo "deb [trusted=yes] file:$scratch/packages ./" >"$scratch/sources.list"
    local apt=("${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o APT::Sandbox::User=root
        -o "Dir::Etc::SourceList=$scratch/sources.list" -o "Dir::Etc::SourceParts=$scratch/none"
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-remove --no-install-recommends "$@" >&2 ||
        die "apt could not install $* from the bundle. If it names packages that are older here, upgrade those," \
            "or install $* from this machine's own media; then run this again"
    if [[ " $* " == *" frr "* ]] && [ -d /run/systemd/system ]; then
        say "labs start their own routing daemons, so the service that came with FRR is switched off"
        "${root[@]}" systemctl disable --now frr
    fi
    "${root[@]}" rm -rf "$scratch"
}

system_packages() {
    [ -d packages ] || return 0
    local name missing=() wanted=$BUNDLE_LAB_PACKAGES
    find_python >/dev/null || wanted+=" $BUNDLE_PYTHON_PACKAGES"
    for name in $wanted; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] || missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    # shellcheck source=/dev/null
    [ "$(. /etc/os-release && echo "$ID${VERSION_ID:-}")" = "$BUNDLE_SYSTEM" ] ||
        die "this machine lacks ${missing[*]}, and the bundle's packages are for $BUNDLE_SYSTEM"
    say "installing system packages, as root: ${missing[*]}"
    from_bundle "${missing[@]}"
}

check_bundle
system_packages
python=$(find_python) || die "this bundle needs Python $BUNDLE_PYTHON with venv; name it as PYTHON=/path/to/python3"
say "installing NetConfBench $BUNDLE_VERSION into $target"
"$python" -m venv "$target"
pip=("$target/bin/pip" --isolated --disable-pip-version-check install --quiet --no-index --no-compile --no-deps)
"${pip[@]}" wheels/*.whl
# Another build may have had the same version.
"${pip[@]}" --force-reinstall wheels/netconfbench-*.whl
"$target/bin/python" -I -m orchestrator.bundle.unpack "$PWD"
"$target/bin/netconfbench" doctor >&2 || say "the embedded lab cannot run here yet; the cure is above"
say "done. Try: $target/bin/netconfbench run smoke"
