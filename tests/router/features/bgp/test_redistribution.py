"""R2 runs OSPF with R1, and BGP with R3 outside its AS and with R4 inside."""

import re

import pytest

from tests.labs import configure, show
from tests.router.features.bgp.network import best, changed, network, prefixes

CONFIGS = {
    1: """
        ip route 172.16.1.0 255.255.255.0 Null0 tag 7
        ip route 172.16.2.0 255.255.255.0 Null0
        router ospf 1
         network 10.0.0.0 0.255.255.255 area 0
         redistribute static subnets
    """,
    2: """
        router ospf 1
         network 10.0.12.0 0.0.0.255 area 0
        router bgp 2
         neighbor 10.0.23.3 remote-as 3
         neighbor 10.0.24.4 remote-as 2
    """,
    3: """
        route-map MARK
         set community 3:1
        router bgp 3
         network 10.3.0.0 mask 255.255.255.0 route-map MARK
         network 10.0.23.0 mask 255.255.255.0
         network 192.168.3.0
         neighbor 10.0.23.2 remote-as 2
         neighbor 10.0.23.2 send-community
        ip route 192.168.3.0 255.255.255.0 Null0
    """,
    4: """
        router bgp 2
         network 10.4.0.0 mask 255.255.255.0
         neighbor 10.0.24.2 remote-as 2
    """,
}
INTERNAL, EXTERNAL = {"10.0.12.0/24", "10.1.0.1/32"}, {"172.16.1.0/24", "172.16.2.0/24"}


@pytest.fixture(scope="module")
def lab():
    with network("12 23 24", CONFIGS) as lab:
        yield lab


def from_ospf(lab):
    return prefixes(lab, "R3", "regexp ^2$") - {"10.4.0.0/24"}


def from_bgp(lab):
    return set(re.findall(r"^O E2 +([\d.]+)", show(lab, "R1", "show ip route ospf"), re.MULTILINE))


def test_ospf_gives_its_internal_routes_unless_told_otherwise(lab):
    with changed(lab, "R2", "router bgp 2\nredistribute ospf 1"):
        assert from_ospf(lab) == INTERNAL
        assert best(lab, "R3", "metric")["10.1.0.1/32"] == "2"
        configure(lab, "R2", "router bgp 2\nredistribute ospf 1 match internal external")
        assert from_ospf(lab) == INTERNAL | EXTERNAL
        with changed(lab, "R1", "ip route 172.16.3.0 255.255.255.0 Null0"):
            assert from_ospf(lab) == INTERNAL | EXTERNAL | {"172.16.3.0/24"}


@pytest.mark.parametrize(
    ("match", "expected"),
    [("tag 7 8", {"172.16.1.0/24"}), ("route-type external type-2", EXTERNAL), ("metric 2", {"10.1.0.1/32"})],
)
def test_a_route_map_selects_among_ospf_routes(lab, match, expected):
    text = (
        f"route-map M\nmatch {match}\nrouter bgp 2\nredistribute ospf 1 match internal external route-map M"
    )
    with changed(lab, "R2", text):
        assert from_ospf(lab) == expected


def test_a_network_takes_its_routes_metric_as_the_med(lab):
    with changed(lab, "R2", "router bgp 2\nnetwork 10.1.0.1 mask 255.255.255.255"):
        assert best(lab, "R3", "metric")["10.1.0.1/32"] == "2"
        configure(lab, "R2", "interface Gi0/1\nip ospf cost 30")
        assert best(lab, "R3", "metric")["10.1.0.1/32"] == "31"


def test_ospf_takes_external_bgp_routes_and_can_match_their_communities(lab):
    with changed(lab, "R2", "router ospf 1\nredistribute bgp 2 subnets"):
        assert from_bgp(lab) == {"10.3.0.0", "192.168.3.0"}
        configure(lab, "R2", "router bgp 2\nbgp redistribute-internal")
        assert from_bgp(lab) == {"10.3.0.0", "192.168.3.0", "10.4.0.0"}
        configure(lab, "R2", "ip community-list 1 permit 3:1\nroute-map M\nmatch community 1")
        configure(lab, "R2", "router ospf 1\nredistribute bgp 2 subnets route-map M")
        assert from_bgp(lab) == {"10.3.0.0"}


def test_a_backdoor_lets_the_igp_win(lab):
    route = "ip route 172.16.2.0 255.255.255.0 Null0\nrouter bgp 3\nnetwork 172.16.2.0 mask 255.255.255.0"
    with changed(lab, "R3", route):
        assert '"bgp 2"' in show(lab, "R2", "show ip route 172.16.2.0")
        with changed(lab, "R2", "router bgp 2\nnetwork 172.16.2.0 mask 255.255.255.0 backdoor"):
            assert '"ospf 1"' in show(lab, "R2", "show ip route 172.16.2.0")
