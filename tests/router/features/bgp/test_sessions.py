"""What brings a session up or down, on the line R1 - R2 - R3."""

import sys

import pytest

from tests.lab.embedded.inside import host
from tests.labs import configure, link, pings, show
from tests.router.features.bgp.network import best, changed, network, prefixes, states

CONFIGS = {
    1: """
        ip route 10.2.0.1 255.255.255.255 10.0.12.2
        router bgp 65001
         network 10.1.0.0 mask 255.255.255.0
         neighbor 10.0.12.2 remote-as 2
    """,
    2: """
        ip route 10.1.0.1 255.255.255.255 10.0.12.1
        router bgp 2
         network 10.2.0.0 mask 255.255.255.0
         neighbor 10.0.12.1 remote-as 65001
         neighbor 10.0.23.3 remote-as 3
    """,
    3: """
        router bgp 3
         network 10.3.0.0 mask 255.255.255.0
         neighbor 10.0.23.2 remote-as 2
    """,
}
R1, R2, R3 = "router bgp 65001\n", "router bgp 2\n", "router bgp 3\n"


@pytest.fixture(scope="module")
def lab():
    with network("12 23", CONFIGS) as lab:
        yield lab


def is_up(lab, device="R1", peer="10.0.12.2"):
    return states(lab, device)[peer].isdigit()


def test_a_wrong_as_keeps_the_session_down_until_it_is_corrected(lab):
    with changed(lab, "R1", f"{R1}neighbor 10.0.12.2 remote-as 9"):
        assert not is_up(lab)
        assert "Bad Peer AS" in show(lab, "R1", "show ip bgp neighbors 10.0.12.2")
    assert pings(lab, "R1", "10.3.0.1 source Loopback0")


def test_passwords_must_agree(lab):
    with changed(lab, "R1", f"{R1}neighbor 10.0.12.2 password two words!"):
        assert not is_up(lab)
        with changed(lab, "R2", f"{R2}neighbor 10.0.12.1 password 7 105A1E1645001D1908176B"):
            assert is_up(lab)
    assert is_up(lab)


def test_shutdown_and_clear_reset_a_session_and_soft_clear_does_not(lab):
    def dropped():
        return show(lab, "R3", "show ip bgp neighbors | include dropped")

    with changed(lab, "R3", f"{R3}neighbor 10.0.23.2 shutdown"):
        assert states(lab, "R3") == {"10.0.23.2": "Idle (Admin)"}
    before = dropped()
    show(lab, "R3", "clear ip bgp * soft in")
    assert dropped() == before
    show(lab, "R3", "clear ip bgp 2")
    assert dropped() != before
    assert is_up(lab, "R3", "10.0.23.2")


def test_a_cut_link_withdraws_routes(lab):
    lab.set_link(link("R2 Gi0/3 <-> R3 Gi0/2"), False)
    assert "10.3.0.0/24" not in prefixes(lab, "R1")
    lab.set_link(link("R2 Gi0/3 <-> R3 Gi0/2"), True)
    assert "10.3.0.0/24" in prefixes(lab, "R1")


@pytest.mark.parametrize("option", ["ebgp-multihop 2", "disable-connected-check", "ttl-security hops 2"])
def test_loopbacks_peer_only_with_an_option_that_allows_it(lab, option):
    one = f"{R1}no neighbor 10.0.12.2\nneighbor 10.2.0.1 remote-as 2\nneighbor 10.2.0.1 update-source Lo0"
    two = f"{R2}no neighbor 10.0.12.1\nneighbor 10.1.0.1 remote-as 65001\nneighbor 10.1.0.1 update-source Lo0"
    with changed(lab, "R1", one), changed(lab, "R2", two):
        assert not is_up(lab, peer="10.2.0.1")
        configure(lab, "R1", f"{R1}neighbor 10.2.0.1 {option}")
        configure(lab, "R2", f"{R2}neighbor 10.1.0.1 {option}")
        assert pings(lab, "R1", "10.3.0.1 source Loopback0")


@pytest.mark.parametrize("option", ["ebgp-multihop 2", "ttl-security hops 2"])
def test_a_second_call_from_a_remote_neighbour_leaves_its_routes_usable(option):
    """As when both ends dial at once, and the neighbour's call comes last."""

    def config(own, other):
        return f"""
            router ospf 1
             network 10.0.12.0 0.0.0.255 area 0
             network 10.{own}.0.1 0.0.0.0 area 0
            router bgp {own}
             network 10.{own}.0.0 mask 255.255.255.0
             neighbor 10.{other}.0.1 remote-as {other}
             neighbor 10.{other}.0.1 update-source Loopback0
             neighbor 10.{other}.0.1 {option}
        """

    dial = (
        "from socket import *; call = socket(); call.setsockopt(IPPROTO_IP, IP_TTL, 255)\n"
        "call.settimeout(30); call.bind(('10.2.0.1', 0)); call.connect(('10.1.0.1', 179))\n"
        "assert call.recv(1)"
    )
    with network("12", {1: config(1, 2), 2: config(2, 1)}) as lab:
        assert "10.2.0.0/24" in show(lab, "R1", "show ip route bgp")
        with lab.changing():
            host(lab, "R2").check_output("%s -c %s", sys.executable, dial)
        assert "10.2.0.0/24" in show(lab, "R1", "show ip route bgp")


def test_too_many_prefixes_end_the_session(lab):
    with changed(lab, "R1", f"{R1}neighbor 10.0.12.2 maximum-prefix 1 warning-only"):
        assert is_up(lab)
        configure(lab, "R1", f"{R1}neighbor 10.0.12.2 maximum-prefix 1")
        assert states(lab, "R1") == {"10.0.12.2": "Idle (PfxCt)"}
    assert is_up(lab)


def test_paths_are_rewritten(lab):
    assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "2 65001"
    with changed(lab, "R2", f"{R2}neighbor 10.0.23.3 remove-private-as"):
        assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "2"
    with (
        changed(lab, "R3", f"{R3}neighbor 10.0.23.2 remote-as 20"),
        changed(lab, "R2", f"{R2}neighbor 10.0.23.3 local-as 20"),
    ):
        assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "20 2 65001"
        configure(lab, "R2", f"{R2}neighbor 10.0.23.3 local-as 20 no-prepend replace-as")
        assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "20 65001"
        assert best(lab, "R1", "as_path")["10.3.0.0/24"] == "2 3"


def test_two_sites_of_one_as_need_allowas_in_or_as_override(lab):
    site = f"no {R3}{R1}neighbor 10.0.23.2 remote-as 2"
    with changed(lab, "R3", site), changed(lab, "R2", f"{R2}neighbor 10.0.23.3 remote-as 65001"):
        assert prefixes(lab, "R3") == {"10.2.0.0/24"}
        with changed(lab, "R3", f"{R1}neighbor 10.0.23.2 allowas-in"):
            assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "2 65001"
        assert prefixes(lab, "R3") == {"10.2.0.0/24"}
        configure(lab, "R2", f"{R2}neighbor 10.0.23.3 as-override")
        assert best(lab, "R3", "as_path")["10.1.0.0/24"] == "2 2"


def test_a_listen_range_accepts_neighbours(lab):
    text = "no neighbor 10.0.23.3\nneighbor G peer-group\nneighbor G remote-as 3\nneighbor G weight 4"
    with changed(lab, "R2", f"{R2}{text}\nbgp listen range 10.0.23.0/24 peer-group G"):
        assert best(lab, "R2", "weight")["10.3.0.0/24"] == "4"
        assert "*10.0.23.3" in show(lab, "R2", "show ip bgp summary")
        assert "Member of peer-group G" in show(lab, "R2", "show ip bgp neighbors 10.0.23.3")
    assert is_up(lab, "R2", "10.0.23.3")


def test_a_route_that_flaps_is_dampened(lab):
    with changed(lab, "R2", f"{R2}bgp dampening 30 750 1500 120"):
        for line in ("shutdown", "no shutdown") * 2:
            configure(lab, "R3", f"interface Loopback0\n{line}")
            lab.wait(3)
        assert prefixes(lab, "R2", "dampening dampened-paths") == {"10.3.0.0/24"}
        assert "10.3.0.0/24" not in prefixes(lab, "R1")
        show(lab, "R2", "clear ip bgp dampening")
        assert "10.3.0.0/24" in prefixes(lab, "R1")


def test_a_new_loopback_leaves_the_router_id_alone(lab):
    with changed(lab, "R3", "interface Loopback9\nip address 200.0.0.1 255.255.255.255"):
        assert "identifier 10.3.0.1," in show(lab, "R3", "show ip bgp summary")


def test_ipv6_routes_pass_and_are_filtered(lab):
    one = f"{R1}address-family ipv6\nneighbor 2001:db8:12::2 remote-as 2\nnetwork 2001:db8:1::/64"
    two = f"{R2}neighbor 2001:db8:12::1 remote-as 65001\naddress-family ipv6\nredistribute connected"
    with changed(lab, "R1", one), changed(lab, "R2", two):
        assert "2001:DB8:2::/64" not in show(lab, "R1", "show bgp ipv6 unicast")
        configure(lab, "R2", f"{R2}address-family ipv6\nneighbor 2001:db8:12::1 activate")
        assert pings(lab, "R1", "2001:db8:2::1 source Loopback0")
        assert "B   2001:DB8:23::/64 [20/0]" in show(lab, "R1", "show ipv6 route")
        configure(lab, "R1", "ipv6 prefix-list P permit 2001:db8:2::/48 le 64")
        configure(lab, "R1", f"{R1}address-family ipv6\nneighbor 2001:db8:12::2 prefix-list P in")
        routes = show(lab, "R1", "show ipv6 route bgp")
        assert ("2001:DB8:2::/64" in routes, "2001:DB8:23::/64" in routes) == (True, False)
