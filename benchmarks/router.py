"""The open router: a config command's answer, long access lists, and long configs."""

import contextlib
import sys
import time
from ipaddress import IPv4Address
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from orchestrator.ios.text import load_config
from tests.lab.embedded.inside import processes
from tests.labs import boot, configure, pings

LINKS = ["R1 Gi0/0 <-> R2 Gi0/0"]
CONFIGS = {f"R{n}": f"interface Gi0/0\n ip address 192.0.2.{n} 255.255.255.0" for n in (1, 2)}


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def processor_seconds():
    """Of this process, the lab and the programs that it ran."""
    own, total = psutil.Process(), 0
    for process in (own, *own.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def cost(action, *arguments):
    """On a busy machine, only the second figure is the router's."""
    before = processor_seconds()
    return f"{timed(action, *arguments):.2f} s ({processor_seconds() - before:.2f} s of CPU)"


def address(n):
    return IPv4Address("10.0.0.0") + 256 * n


def everyday(n):
    """Twelve lines."""
    return [
        f"ip route {address(n)} 255.255.255.0 192.0.2.2",
        f"ip prefix-list P{n // 20} permit {address(n)}/24",
        f"access-list {n % 99 + 1} permit {address(n)} 0.0.0.255",
        f"ip access-list extended A{n}",
        f" permit tcp {address(n)} 0.0.0.255 any eq 443",
        " deny ip any any log",
        f"class-map C{n}",
        f" match access-group name A{n}",
        f"route-map M{n // 20} permit {n % 20 + 1}",
        f" match ip address A{n}",
        f" set metric {n}",
        f"ip host h{n} {address(n) + 1}",
    ]


def commands():
    with boot(LINKS, CONFIGS) as lab, contextlib.closing(lab.terminal("R1")) as terminal:
        terminal.send("configure terminal")
        answers = [timed(terminal.send, line) for n in range(50) for line in everyday(n)]
        terminal.send("end")
        configure(lab, "R1", "interface Gi0/0\n ip access-group 101 in")
        effects = [timed(configure, lab, "R1", f"access-list 101 deny tcp any any eq {n}") for n in range(20)]
    print(
        f"a config command: answered in {median(answers) * 1000:.2f} ms (median of {len(answers)}); "
        f"an entry added to a list in use, from `configure` to `end`: {median(effects) * 1000:.0f} ms"
    )


def access_list(entries):
    lines = [f" permit tcp {address(n)} 0.0.0.255 any eq {1024 + n}" for n in range(entries - 1)]
    text = "\n".join(["ip access-list extended LONG", *lines, " permit icmp host 192.0.2.2 any"])
    with boot(LINKS, CONFIGS) as lab:
        configure(lab, "R1", "interface Gi0/0\n ip access-group LONG in")
        loading = cost(configure, lab, "R1", text)
        assert pings(lab, "R2", "192.0.2.1")
        other = cost(configure, lab, "R1", "hostname other")
    print(f"an access list of {entries} entries: typed and in effect in {loading}, a later change in {other}")


def config(lines):
    text = "\n".join(line for n in range(lines // 12 + 1) for line in everyday(n))
    parsing = cost(load_config, text)
    with boot(LINKS, CONFIGS) as lab:
        loading, showing = cost(configure, lab, "R1", text), cost(lab.running_config, "R1")
        memory = sum(process.memory_full_info().pss for process in processes(lab)) / 1e6
    print(
        f"a config of {lines} lines: parsed in {parsing}, in effect in {loading}, shown in {showing}; "
        f"the lab holds {memory:.0f} MB"
    )


if __name__ == "__main__":
    commands()
    for size in (1250, 2500, 5000):
        access_list(size)
    for size in (2000, 20000):
        config(size)
