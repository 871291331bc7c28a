"""Policy routing, on real packets."""

from tests.labs import configure, pings, show
from tests.router.features.edge import H1_B, H1_C, H2, H2_V6, blocked, holds, out

FIRST, SECOND = "R1 Gi0/1", "R1 Gi0/2"


def test_clauses_are_tried_in_order_and_the_rest_is_routed(site):
    configure(
        site,
        "R1",
        f"""
        access-list 1 permit {H1_B}
        access-list 2 permit {H1_C}
        access-list 100 permit tcp any any eq 80
        route-map PBR deny 10
         match ip address 1
        route-map PBR permit 20
         match ip address 100
         set ip next-hop 172.16.0.1 198.51.100.2
         set ip precedence flash
        route-map PBR permit 30
         match ip address 2
         match length 500 1500
         set interface Null0
        interface Gi0/0
         ip policy route-map PBR
        """,
    )
    holds(
        site,
        out("tcp", 80, through=SECOND, dscp_seen="cs3"),
        out("tcp", 80, source=H1_B, through=FIRST),
        out("tcp", 81, source=H1_C, through=FIRST),
        blocked(out(source=H1_C, size=600)),
        out("tcp", 80, through=FIRST, links_down=SECOND),
    )
    holds(site, out("tcp", 80, through=SECOND))
    assert "Gi0/0          PBR" in show(site, "R1", "show ip policy")


def test_a_default_next_hop_yields_to_any_route_but_the_default(site):
    configure(
        site,
        "R1",
        "route-map PBR\n set ip default next-hop 198.51.100.2\nint Gi0/0\n ip policy route-map PBR",
    )
    assert pings(site, "H1", H2)
    assert "Policy routing matches: 5 packets, 500 bytes" in show(site, "R1", "show route-map")
    holds(site, out(through=SECOND))
    configure(site, "R1", "ip route 192.0.2.0 255.255.255.0 203.0.113.2")
    holds(site, out(through=FIRST))


def test_a_local_policy_routes_the_routers_own_packets(site):
    configure(
        site,
        "R1",
        f"""
        access-list 100 permit ip any host {H2}
        route-map OWN
         match ip address 100
         set ip next-hop 198.51.100.2
        ip local policy route-map OWN
        """,
    )
    holds(site, out(through=SECOND, **{"from": "R1"}), out(through=FIRST))


def test_ipv6_is_routed_by_policy_too(site):
    configure(
        site, "R1", "route-map V6\n set ipv6 next-hop 2001:db8:b::2\nint Gi0/0\n ipv6 policy route-map V6"
    )
    holds(site, out(to=H2_V6, through=SECOND), out(through=FIRST))
