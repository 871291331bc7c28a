"""Filters and attributes, on R1 (AS 1) with two upstreams, R2 (AS 2) and R3 (AS 3), that both reach R4."""

import random

import pytest

from tests.labs import configure, pings, show
from tests.router.features.bgp.network import best, changed, network, parsed, prefixes, states, table

OWN = "10.1.0.0/24"
FAR = {"10.4.0.0/24", "172.16.0.0", "172.16.1.0/24", "172.16.2.0/24", "172.16.3.0/25"}
CONFIGS = {
    1: """
        ip bgp-community new-format
        router bgp 1
         network 10.1.0.0 mask 255.255.255.0
         neighbor 10.0.12.2 remote-as 2
         neighbor 10.0.13.3 remote-as 3
    """,
    2: """
        router bgp 2
         network 10.2.0.0 mask 255.255.255.0
         neighbor 10.0.12.1 remote-as 1
         neighbor 10.0.12.1 send-community
         neighbor 10.0.24.4 remote-as 4
    """,
    3: """
        router bgp 3
         neighbor 10.0.13.1 remote-as 1
         neighbor 10.0.34.4 remote-as 4
    """,
    4: """
        ip route 172.16.0.0 255.255.0.0 Null0
        ip route 172.16.1.0 255.255.255.0 Null0
        ip route 172.16.2.0 255.255.255.0 Null0
        ip route 172.16.3.0 255.255.255.128 Null0
        route-map ONE
         set community 4:1
        route-map BOTH
         set community 4:1 4:2
        router bgp 4
         network 10.4.0.0 mask 255.255.255.0
         network 172.16.0.0
         network 172.16.1.0 mask 255.255.255.0 route-map ONE
         network 172.16.2.0 mask 255.255.255.0 route-map BOTH
         network 172.16.3.0 mask 255.255.255.128
         network 172.17.0.0
         neighbor 10.0.24.2 remote-as 2
         neighbor 10.0.24.2 send-community
         neighbor 10.0.34.3 remote-as 3
    """,
}
ALL = {"10.2.0.0/24", *FAR}


@pytest.fixture(scope="module")
def lab():
    with network("12 13 24 34", CONFIGS) as lab:
        yield lab


@pytest.fixture(autouse=True)
def no_session_is_reset(lab):
    command = "show ip bgp neighbors | include dropped"
    before = show(lab, "R1", command)
    yield
    assert show(lab, "R1", command) == before


def from_r2(lab):
    return {row["network"] for row in table(lab, "R1") if row["next_hop"] == "10.0.12.2"}


def test_routes_pass_without_policy_and_one_path_wins_by_router_id(lab):
    assert best(lab, "R1") == {OWN: "0.0.0.0"} | dict.fromkeys(ALL, "10.0.12.2")
    assert "10.0.13.3" not in show(lab, "R1", "show ip route bgp")
    assert pings(lab, "R1", "10.4.0.1 source Loopback0")


MAP = "router bgp 1\nneighbor 10.0.12.2 route-map M in\nroute-map M\n"
FILTERS = [
    ("neighbor 10.0.12.2 prefix-list P in\nip prefix-list P permit 172.16.0.0/16 ge 24 le 24", "1.0 2.0"),
    ("neighbor 10.0.12.2 prefix-list UNDEFINED in", ALL),
    ("neighbor 10.0.12.2 distribute-list 1 in\naccess-list 1 permit 172.16.1.0 0.0.254.0", "1.0 3.0"),
    (
        "neighbor 10.0.12.2 distribute-list 100 in\n"
        "access-list 100 permit ip 172.16.0.0 0.0.255.255 host 255.255.255.128",
        "3.0",
    ),
    ("neighbor 10.0.12.2 distribute-list UNDEFINED in", ALL),
    ("neighbor 10.0.12.2 filter-list 1 in\nip as-path access-list 1 permit ^[0-9]+$", {"10.2.0.0/24"}),
    ("neighbor 10.0.12.2 filter-list 1 in\nip as-path access-list 1 permit ^2 4$", FAR),
    ("neighbor 10.0.12.2 route-map UNDEFINED in", set()),
    (f"{MAP}match ip address UNDEFINED", ALL),
    (f"{MAP}match community UNDEFINED", set()),
    (f"{MAP}match community 1\nip community-list 1 permit 4:1", "1.0 2.0"),
    (f"{MAP}match community 1 exact-match\nip community-list 1 permit 4:1", "1.0"),
    (f"{MAP}match community X\nip community-list expanded X permit _4:[2-9]_", "2.0"),
    (f"{MAP}match community 1\nip community-list 1 deny 4:1\nip community-list 1 permit internet", None),
    (
        f"{MAP}match ip address prefix-list A B\nmatch as-path 1\nip as-path access-list 1 permit _4$\n"
        "ip prefix-list A permit 172.16.1.0/24\nip prefix-list A permit 10.2.0.0/24\n"
        "ip prefix-list B permit 172.16.3.0/25",
        "1.0 3.0",
    ),
]


@pytest.mark.parametrize(("text", "expected"), FILTERS)
def test_a_filter_lets_through_what_it_would_on_ios(lab, text, expected):
    if expected is None:
        expected = ALL - {"172.16.1.0/24", "172.16.2.0/24"}
    elif isinstance(expected, str):
        expected = {each for each in FAR for end in expected.split() if each.startswith(f"172.16.{end}/")}
    with changed(lab, "R1", f"router bgp 1\n{text}"):
        assert from_r2(lab) == expected


@pytest.mark.parametrize(
    "text",
    [
        "neighbor 10.0.13.3 weight 5",
        "neighbor 10.0.13.3 route-map M in\nroute-map M\nset local-preference 200",
        f"{MAP}set as-path prepend last-as 2",
        f"{MAP}set origin incomplete",
        f"bgp always-compare-med\n{MAP}set metric +50",
    ],
)
def test_an_attribute_moves_the_best_path(lab, text):
    with changed(lab, "R1", f"router bgp 1\n{text}"):
        assert best(lab, "R1")["10.4.0.0/24"] == "10.0.13.3"


def test_meds_of_different_ases_are_not_compared(lab):
    with changed(lab, "R1", f"{MAP}set metric 50"):
        assert best(lab, "R1")["10.4.0.0/24"] == "10.0.12.2"


def test_load_is_shared_over_different_ases_only_when_relaxed(lab):
    with changed(lab, "R1", "router bgp 1\nmaximum-paths 2"):
        assert "10.0.13.3" not in show(lab, "R1", "show ip route 10.4.0.0")
        configure(lab, "R1", "router bgp 1\nbgp bestpath as-path multipath-relax")
        assert "10.0.13.3" in show(lab, "R1", "show ip route 10.4.0.0")
    assert "10.0.13.3" not in show(lab, "R1", "show ip route 10.4.0.0")


def test_editing_a_list_in_use_takes_effect(lab):
    with changed(lab, "R1", f"{MAP}match ip address prefix-list P\nip prefix-list P permit 10.0.0.0/8 le 24"):
        assert from_r2(lab) == {"10.2.0.0/24", "10.4.0.0/24"}
        configure(lab, "R1", "ip prefix-list P seq 1 deny 10.4.0.0/24")
        assert from_r2(lab) == {"10.2.0.0/24"}
    assert from_r2(lab) == ALL


def test_continue_gathers_sets_and_keeps_a_route_that_matches_nothing_more(lab):
    text = f"{MAP}set weight 7\ncontinue\nroute-map M permit 20\nmatch community 1\nset local-preference 9"
    with changed(lab, "R1", f"{text}\nip community-list 1 permit 4:2"):
        rows = {row["network"]: row for row in table(lab, "R1") if row["next_hop"] == "10.0.12.2"}
        assert {row["weight"] for row in rows.values()} == {"7"}
        assert [name for name, row in rows.items() if row["local_pref"]] == ["172.16.2.0/24"]


def test_communities_are_sent_only_when_asked_and_no_export_holds(lab):
    text = "route-map OUT\nset community no-export\nrouter bgp 1\nneighbor 10.0.13.3 route-map OUT out"
    with changed(lab, "R1", text):
        assert OWN in prefixes(lab, "R4", "neighbors 10.0.34.3 routes")
        configure(lab, "R1", "router bgp 1\nneighbor 10.0.13.3 send-community")
        assert OWN not in prefixes(lab, "R4", "neighbors 10.0.34.3 routes")
        assert "not advertised to EBGP peer" in show(lab, "R3", f"show ip bgp {OWN}")


def test_communities_are_deleted_before_they_are_added(lab):
    text = f"{MAP}set community 1:5 additive\nset comm-list 1 delete\nip community-list 1 permit 4:1"
    with changed(lab, "R1", text):
        assert "Community: 1:5 4:2\n" in show(lab, "R1", "show ip bgp 172.16.2.0")


def test_an_aggregate_suppresses_what_it_is_told_to(lab):
    def sent():
        return prefixes(lab, "R1", "neighbors 10.0.13.3 advertised-routes") - {
            OWN,
            "10.2.0.0/24",
            "10.4.0.0/24",
        }

    with changed(lab, "R1", "router bgp 1\naggregate-address 172.16.0.0 255.255.252.0 summary-only"):
        assert sent() == {"172.16.0.0", "172.16.0.0/22"}
        assert "172.16.0.0/22 [200/0] via 0.0.0.0" in show(lab, "R1", "show ip route bgp")
        configure(lab, "R1", "route-map M\nmatch ip address 1\naccess-list 1 permit 172.16.1.0")
        configure(lab, "R1", "router bgp 1\nneighbor 10.0.13.3 unsuppress-map M")
        assert sent() == {"172.16.0.0", "172.16.0.0/22", "172.16.1.0/24"}
        configure(lab, "R1", "router bgp 1\nno neighbor 10.0.13.3 unsuppress-map M")
        configure(lab, "R1", "router bgp 1\naggregate-address 172.16.0.0 255.255.252.0 as-set suppress-map M")
        assert sent() == {"172.16.0.0", "172.16.0.0/22", "172.16.2.0/24", "172.16.3.0/25"}
        assert "172.16.0.0/22" not in prefixes(lab, "R4")
    assert sent() == FAR - {"10.4.0.0/24"}


def test_a_default_route_follows_its_condition_in_the_routing_table(lab):
    text = "route-map UP\nmatch ip address 1\naccess-list 1 permit 10.3.0.0\n"
    with changed(lab, "R3", f"{text}router bgp 3\nneighbor 10.0.13.1 default-originate route-map UP"):
        assert best(lab, "R1")["0.0.0.0"] == "10.0.13.3"
        configure(lab, "R3", "interface Loopback0\nshutdown")
        assert "0.0.0.0" not in prefixes(lab, "R1")


def test_a_default_route_is_originated_by_network_but_not_by_redistribution_alone(lab):
    with changed(lab, "R3", "ip route 0.0.0.0 0.0.0.0 Null0\nrouter bgp 3\nredistribute static metric 9"):
        assert "0.0.0.0" not in prefixes(lab, "R1")
        configure(lab, "R3", "router bgp 3\ndefault-information originate")
        assert best(lab, "R1", "metric")["0.0.0.0"] == "9"
        configure(lab, "R3", "router bgp 3\nno redistribute static\nnetwork 0.0.0.0")
        assert best(lab, "R1", "origin")["0.0.0.0"] == "i"


CONDITIONAL = """
    ip prefix-list OWN permit 10.1.0.0/24
    ip prefix-list MAIN permit 10.2.0.0/24
    route-map OWN
     match ip address prefix-list OWN
    route-map MAIN
     match ip address prefix-list MAIN
    router bgp 1
     neighbor 10.0.13.3 advertise-map OWN non-exist-map MAIN
"""


def test_a_route_is_advertised_only_while_another_is_missing(lab):
    with changed(lab, "R1", CONDITIONAL):
        assert OWN not in prefixes(lab, "R3", "neighbors 10.0.13.1 routes")
        with changed(lab, "R2", "interface Loopback0\nshutdown"):
            assert OWN in prefixes(lab, "R3", "neighbors 10.0.13.1 routes")
    assert OWN in prefixes(lab, "R3", "neighbors 10.0.13.1 routes")


@pytest.mark.long
def test_the_condition_is_followed_whenever_the_route_goes(lab):
    """About one withdrawal in forty coincides with bgpd's scan."""
    chance = random.Random(1)
    with changed(lab, "R1", CONDITIONAL):
        for _ in range(150):
            lab.wait(chance.uniform(0, 5))
            configure(lab, "R2", "interface Loopback0\nshutdown")
            assert OWN in prefixes(lab, "R3", "neighbors 10.0.13.1 routes")
            configure(lab, "R2", "interface Loopback0\nno shutdown")
            assert OWN not in prefixes(lab, "R3", "neighbors 10.0.13.1 routes")


def test_distances_change_for_routes_already_installed(lab):
    with changed(lab, "R1", "router bgp 1\ndistance bgp 30 200 200"):
        assert "10.4.0.0/24 [30/0]" in show(lab, "R1", "show ip route bgp")
        configure(lab, "R1", "access-list 1 permit 10.4.0.0\nrouter bgp 1\ndistance 77 10.0.12.2 0.0.0.0 1")
        routes = show(lab, "R1", "show ip route bgp")
        assert "10.4.0.0/24 [77/0]" in routes
        assert "10.2.0.0/24 [30/0]" in routes
    assert "10.4.0.0/24 [20/0]" in show(lab, "R1", "show ip route bgp")


def test_a_better_route_is_a_rib_failure(lab):
    with changed(lab, "R1", "ip route 10.4.0.0 255.255.255.0 10.0.13.3"):
        assert [name for name, status in best(lab, "R1", "status").items() if status == "r"] == [
            "10.4.0.0/24"
        ]
        assert "10.4.0.0/24" in show(lab, "R1", "show ip bgp rib-failure")


def test_the_table_can_be_narrowed(lab):
    lists = "ip as-path access-list 1 permit ^$\nip prefix-list P permit 0.0.0.0/0 ge 25"
    with changed(lab, "R1", f"{lists}\nip community-list 1 permit 4:2"):
        for selection, expected in {
            "regexp _4$": FAR,
            'quote-regexp "^2$"': {"10.2.0.0/24"},
            "filter-list 1": {OWN},
            "prefix-list P": {"172.16.3.0/25"},
            "community": {"172.16.1.0/24", "172.16.2.0/24"},
            "community 4:1 exact-match": {"172.16.1.0/24"},
            "community-list 1": {"172.16.2.0/24"},
            "10.0.0.0 255.252.0.0 longer-prefixes": {OWN, "10.2.0.0/24"},
            "neighbors 10.0.12.2 advertised-routes": {OWN},
        }.items():
            assert prefixes(lab, "R1", selection) == expected, selection


def test_received_routes_are_shown_as_they_came(lab):
    command = "neighbors 10.0.12.2 received-routes"
    assert "soft reconfiguration not enabled" in show(lab, "R1", f"show ip bgp {command}")
    text = f"{MAP}match as-path 1\nset local-preference 5\nip as-path access-list 1 permit ^2$"
    with changed(lab, "R1", f"{text}\nrouter bgp 1\nneighbor 10.0.12.2 soft-reconfiguration inbound"):
        assert {(row["network"], row["local_pref"]) for row in table(lab, "R1", command)} == {
            (name, "") for name in ALL
        }
        assert states(lab, "R1")["10.0.12.2"] == "1"
        session = parsed(lab, "R1", "show ip bgp neighbors")[0]
        assert (session["bgp_state"], session["inbound_routemap"]) == ("Established", "M")


def test_ntc_templates_read_lists_and_maps(lab):
    text = "ip prefix-list P permit 10.0.0.0/8 ge 9 le 24\nroute-map M\nmatch ip address prefix-list P"
    with changed(lab, "R1", f"{text}\nset metric 5\nroute-map M deny 20"):
        (entry,) = parsed(lab, "R1", "show ip prefix-list")
        assert (entry["seq"], entry["network"], entry["ge"], entry["le"]) == ("5", "10.0.0.0", "9", "24")
        assert [
            (row["action"], row["match_clauses"], row["set_clauses"])
            for row in parsed(lab, "R1", "show route-map")
        ] == [("permit", ["ip address prefix-lists: P"], ["metric 5"]), ("deny", [], [])]
