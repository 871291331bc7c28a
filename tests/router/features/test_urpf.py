"""Reverse path checks, on real packets."""

import pytest

from tests.labs import configure, show
from tests.router.features.edge import H1, H2_V6, blocked, holds, out, parsed

# Sources that R1 routes out of another interface, only by default, and to Null0.
ELSEWHERE, UNKNOWN, DISCARDED = "198.51.100.77", "172.16.5.5", "172.31.0.1"


@pytest.mark.parametrize(
    ("mode", "passing"),
    [
        ("rx", [H1]),
        ("rx allow-default", [H1]),
        ("rx 1", [H1, UNKNOWN]),
        ("any", [H1, ELSEWHERE]),
        ("any allow-default", [H1, ELSEWHERE, UNKNOWN]),
    ],
)
def test_which_sources_pass(site, mode, passing):
    configure(
        site,
        "R1",
        f"""
        access-list 1 permit {UNKNOWN}
        ip route 172.31.0.0 255.255.0.0 Null0
        interface Gi0/0
         ip verify unicast source reachable-via {mode}
        """,
    )
    probes = {
        source: out("udp", 53, source=source, one_way=True) for source in (H1, ELSEWHERE, UNKNOWN, DISCARDED)
    }
    holds(site, *(probe if source in passing else blocked(probe) for source, probe in probes.items()))


def test_a_strict_check_on_the_uplink_needs_the_default_route_allowed(site):
    for family in ("ip", "ipv6"):
        configure(site, "R1", f"interface Gi0/1\n {family} verify unicast source reachable-via rx")
    holds(site, blocked(out()), blocked(out(to=H2_V6)), out(to="203.0.113.2"), out(to="2001:db8:a::2"))
    assert " 0 verification drops" not in show(site, "R1", "show ip interface Gi0/1")
    assert len(parsed(site, "show ip interface")) == 3
    for family in ("ip", "ipv6"):
        configure(site, "R1", f"interface Gi0/1\n {family} verify unicast reverse-path")
    holds(site, out(), out(to=H2_V6))
