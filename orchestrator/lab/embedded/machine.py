"""What the embedded lab needs of the machine, found by trying it."""

import functools
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from orchestrator.lab.embedded import library
from orchestrator.lab.embedded.sandbox import environment, isolated
from orchestrator.lab.finding import Finding
from orchestrator.router.daemon import FRR_FOLDERS

# The Debian package of each.
_PROGRAMS = {
    "unshare": "util-linux",
    "nsenter": "util-linux",
    "mount": "mount",
    "ip": "iproute2",
    "tc": "iproute2",
    "nft": "nftables",
    "iptables-nft": "iptables",
}
_APPARMOR = "kernel/apparmor_restrict_unprivileged_userns"
_SWITCHES = ("kernel/unprivileged_userns_clone", "user/max_user_namespaces", "user/max_net_namespaces")


@dataclass(frozen=True)
class KernelFeature:
    name: str
    modules: str
    # Succeeds in a new network namespace if the kernel has the feature.
    trial: str
    # Matches a config line that needs it. Without one, every lab does.
    used_by: str = ""


def _nft(hook: str, rule: str) -> str:
    return f"nft 'table ip trial {{ chain {hook.split()[0]}_ {{ type {hook} priority 0; {rule}; }}; }}'"


KERNEL_FEATURES = (
    KernelFeature("links", "veth", "ip link add veth0 type veth peer name veth1"),
    KernelFeature("loopbacks", "ifb", "ip link add ifb0 type ifb"),
    KernelFeature("switches", "bridge", "ip link add bridge0 type bridge"),
    KernelFeature("packet filtering", "nf_tables nft_ct", _nft("filter hook input", "ct state new counter")),
    KernelFeature(
        "NAT", "nft_chain_nat nft_nat", _nft("nat hook postrouting", "snat to 192.0.2.1"), "ip nat "
    ),
    KernelFeature(
        "policing", "nft_limit", _nft("filter hook input", "limit rate 1/second"), "police |rate-limit "
    ),
    KernelFeature(
        "reverse-path checks", "nft_fib_ipv4", _nft("filter hook input", "fib saddr type local"), "ip verify "
    ),
    KernelFeature(
        "queueing", "sch_htb", "tc qdisc add dev veth0 root htb", "service-policy out|traffic-shape "
    ),
    KernelFeature(
        "virtual routers", "macvlan", "ip link add macvlan0 link veth0 type macvlan", "vrrp |standby "
    ),
    KernelFeature("IPv6", "ipv6", "ip address add 2001:db8::1/64 dev veth1", "ipv6 (address|enable)"),
)


def findings() -> Iterator[Finding]:
    if sys.platform != "linux":
        yield Finding("Linux", f"this is {sys.platform}", "run netconfbench in its Docker image")
        return
    programs = _programs()
    yield from (programs, _frr(), _clock())
    if programs.blocks:
        return
    refusal, missing = _try_kernel()
    if refusal:
        yield Finding("user namespaces", refusal, _namespace_cure())
        return
    yield Finding("user namespaces", "allowed")
    yield from map(kernel_finding, missing)
    if not missing:
        yield Finding("kernel features", ", ".join(feature.name for feature in KERNEL_FEATURES))


def missing_features() -> tuple[KernelFeature, ...]:
    return _try_kernel()[1]


def kernel_finding(feature: KernelFeature) -> Finding:
    cure = f"run `sudo modprobe -a {feature.modules}`, or use a kernel that has it"
    return Finding(feature.name, "the kernel lacks it", cure, essential=not feature.used_by)


@functools.cache
def frr_version() -> str:
    """Empty if FRR is not installed."""
    for folder in FRR_FOLDERS:
        if found := re.search(r"version (\d+\.\d+\S*)", _run([str(folder / "zebra"), "--version"])[1]):
            return found[1]
    return ""


def _programs() -> Finding:
    missing = [name for name in _PROGRAMS if not shutil.which(name, path=environment()["PATH"])]
    if not missing:
        return Finding("programs", ", ".join(_PROGRAMS))
    return Finding(
        "programs", f"{', '.join(missing)} not found", _install(*map(_PROGRAMS.__getitem__, missing))
    )


def _frr() -> Finding:
    version = frr_version()
    if not version:
        return Finding("FRR", f"not found in {FRR_FOLDERS[0]}", _install("frr"))
    major, minor = map(int, re.findall(r"\d+", version)[:2])
    # Before 8.4 daemons cannot list their timers, and 9 is half way through the move to mgmtd.
    if (major, minor) < (8, 4) or major == 9:
        cure = "install FRR 8.4 (Debian 12, Ubuntu 24.04) or 10 (Debian 13), or use the Docker image"
        return Finding("FRR", f"{version} is not supported", cure)
    return Finding("FRR", version)


def _clock() -> Finding:
    if library.find():
        return Finding("fast clock", "built")
    return Finding("fast clock", "not built, so labs use the real one", library.CURE, essential=False)


def _install(*packages: str) -> str:
    return f"run `sudo apt-get install {' '.join(dict.fromkeys(packages))}`"


@functools.cache
def _try_kernel() -> tuple[str, tuple[KernelFeature, ...]]:
    """Why namespaces are refused, or else the features that fail in them."""
    trials = [f"{feature.trial} 2>/dev/null || echo lacks:{feature.name}:" for feature in KERNEL_FEATURES]
    # Where AppArmor restricts them, a namespace can be made but nothing can be done in it.
    script = "\n".join(["ip link set lo up && mount -t tmpfs trial /run || exit 1", *trials])
    succeeded, output = _run(isolated("sh", "-c", script))
    if not succeeded:
        return output or "refused", ()
    return "", tuple(feature for feature in KERNEL_FEATURES if f"lacks:{feature.name}:" in output)


def _namespace_cure() -> str:
    if _setting(_APPARMOR) == "1":
        return (
            "AppArmor restricts them: run `make install` in a checkout, which allows them to labs alone, "
            f"or `sudo sysctl -w {_APPARMOR.replace('/', '.')}=0`"
        )
    for name in _SWITCHES:
        if _setting(name) == "0":
            return f"run `sudo sysctl -w {name.replace('/', '.')}={1 if 'clone' in name else 16384}`"
    options = " ".join(f"--security-opt {each}=unconfined" for each in ("seccomp", "apparmor", "systempaths"))
    return f"in a container, run it with `{options}`"


def _setting(name: str) -> str:
    path = Path("/proc/sys", name)
    return path.read_text().strip() if path.exists() else ""


def _run(command: list[str]) -> tuple[bool, str]:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=environment(), timeout=120
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    return done.returncode == 0, (done.stdout + done.stderr).strip()
