"""Small networks of BGP routers, and their tables as ntc-templates reads them."""

import contextlib
import itertools
import textwrap

from ntc_templates.parse import parse_output

from tests.labs import boot, configure, show

_NUMBERS = itertools.count()


def network(pairs, configs):
    """Router N has 10.N.0.1/24 on Loopback0. On the link `12`, R1 is 10.0.12.1 and R2 is 10.0.12.2."""
    texts = {number: ["ipv6 unicast-routing"] for number in configs}
    for number, lines in texts.items():
        lines += ["interface Loopback0", f" ip address 10.{number}.0.1 255.255.255.0"]
        lines.append(f" ipv6 address 2001:db8:{number}::1/64")
    links = []
    for pair in pairs.split():
        links.append(f"R{pair[0]} Gi0/{pair[1]} <-> R{pair[1]} Gi0/{pair[0]}")
        for own, other in (pair, pair[::-1]):
            texts[int(own)] += [f"interface Gi0/{other}", f" ip address 10.0.{pair}.{own} 255.255.255.0"]
            texts[int(own)].append(f" ipv6 address 2001:db8:{pair}::{own}/64")
    return boot(links, {f"R{n}": "\n".join([*texts[n], textwrap.dedent(configs[n])]) for n in configs})


def parsed(lab, device, command, template=None):
    return parse_output("cisco_ios", template or command, show(lab, device, command))


def table(lab, device, selection=""):
    return parsed(lab, device, f"show ip bgp {selection}", "show ip bgp")


def best(lab, device, field="next_hop"):
    return {row["network"]: row[field] for row in table(lab, device) if row["path_selection"] == ">"}


def prefixes(lab, device, selection=""):
    return {row["network"] for row in table(lab, device, selection)}


def states(lab, device):
    rows = parsed(lab, device, "show ip bgp summary")
    return {row["bgp_neighbor"]: row["state_or_prefixes_received"] for row in rows}


@contextlib.contextmanager
def changed(lab, device, text):
    """Lines that hold for a while, so that tests can share a lab."""
    saved = f"flash:/{next(_NUMBERS)}.cfg"
    show(lab, device, f"copy running-config {saved}")
    configure(lab, device, text)
    try:
        yield
    finally:
        show(lab, device, f"configure replace {saved} force")
