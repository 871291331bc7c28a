"""Chains of routers, and their routing tables in one line a path."""

import re
import textwrap

from tests.labs import boot, show

_ROUTE = re.compile(r"(\w[\w* ]*?) +([\d.]+)(/\d+)? (.*)")


def chain(*configs, serial=False, **settings):
    """R1 to Rn. Rn has n.n.n.n/32; its Gi0/1 leads to the next one's Gi0/0, on 10.0.<n><n+1>.0/24."""
    port = "Serial0" if serial else "GigabitEthernet0"
    texts = {}
    for n, config in enumerate(configs, 1):
        lines = [f"hostname R{n}", "ipv6 unicast-routing", "interface Loopback0"]
        lines += [f" ip address {n}.{n}.{n}.{n} 255.255.255.255", f" ipv6 address 2001:db8:{n}::{n}/64"]
        for index, net in ((0, f"{n - 1}{n}"), (1, f"{n}{n + 1}")):
            if 1 <= n - 1 + index < len(configs):
                lines += [f"interface {port}/{index}", f" ip address 10.0.{net}.{n} 255.255.255.0"]
                lines += [f" ipv6 address 2001:db8:{net}::{n}/64", f" ipv6 address fe80::{n} link-local"]
        texts[f"R{n}"] = "\n".join([*lines, textwrap.dedent(config)])
    return boot([f"R{n} {port}/1 <-> R{n + 1} {port}/0" for n in range(1, len(configs))], texts, **settings)


def table(lab, device):
    """The learned routes, as `{"3.3.3.3/32": "O IA [110/3]"}`."""
    found, length = {}, ""
    for line in show(lab, device, "show ip route").splitlines():
        if subnetted := re.search(r"(/\d+) is subnetted", line):
            length = subnetted[1]
        elif (match := _ROUTE.fullmatch(line)) and match[1] not in (
            "C",
            "L",
            "S",
            "S*",
            "Gateway of last resort is",
        ):
            what = "Null0" if "Null0" in match[4] else match[4].split()[0]
            found[match[2] + (match[3] or length)] = f"{match[1]} {what}"
    return found


def table6(lab, device):
    rows = re.findall(r"^(\w+) +(\S+/\d+) (\[\S+\])", show(lab, device, "show ipv6 route"), re.MULTILINE)
    return {
        prefix.lower(): f"{code} {metrics}" for code, prefix, metrics in rows if code not in ("C", "L", "S")
    }
