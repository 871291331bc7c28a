import pytest

from tests.labs import boot, configure, show
from tests.router.features.igp.support import chain, table

OSPF = "router ospf 1\n network 10.0.0.0 0.255.255.255 area 0\n"
SUMMARY, PREFIX = "summary-address 172.16.0.0 255.255.0.0", "172.16.0.0/16"
PART = "ip route 172.16.0.0 255.255.255.0"
SUMMARISING = f"{OSPF}redistribute static subnets\n{SUMMARY}\n"


@pytest.mark.parametrize("by", ["routes", "redistribution"])
def test_a_summary_goes_with_its_last_part_even_if_the_parts_have_moved(by):
    def routes(head, tail=""):
        return "".join(f"{head} 172.16.{n}.0 255.255.255.0 {tail}\n" for n in range(40))

    source = routes("ip route", "10.0.12.9 9") + SUMMARISING
    with chain(source, OSPF) as lab:
        for better in (8, 7):
            assert PREFIX in table(lab, "R2")
            configure(lab, "R1", routes("ip route", f"10.0.12.{better} {better}"))
        lab.settle()
        configure(lab, "R1", routes("no ip route") if by == "routes" else f"{OSPF}no redistribute static")
        assert [PREFIX in table(lab, each) for each in ("R1", "R2")] == [False, False]
        configure(lab, "R1", source)
        assert PREFIX in table(lab, "R2")


# Each is true of the part, and then false.
MATCHES = [
    ("ip address 1", "ip address 2"),
    ("ip address prefix-list PART", "ip address prefix-list HOP"),
    ("ip next-hop 2", "ip next-hop 1"),
    ("ip next-hop prefix-list HOP", "ip next-hop prefix-list PART"),
    ("interface GigabitEthernet0/1", "interface Loopback0"),
    ("tag 5 7", "tag 6"),
    ("source-protocol static", "source-protocol connected"),
]
LISTS = """
access-list 1 permit 172.16.0.0
access-list 2 permit 10.0.12.9
ip prefix-list PART permit 172.16.0.0/24
ip prefix-list HOP permit 10.0.12.9/32
"""


def test_a_summary_is_advertised_just_where_a_part_would_be():
    """The second part is outside the summary, so there ospfd itself judges the map."""
    twins = LISTS + LISTS.replace("172.16", "172.17").replace("10.0.12.9", "10.0.12.8")
    twins += f"{PART} 10.0.12.9 tag 7\nip route 172.17.0.0 255.255.255.0 10.0.12.8 tag 7\n"
    with chain(f"{twins}{SUMMARISING}redistribute static subnets route-map OUT", OSPF) as lab:
        for true, false in MATCHES:
            for match, expected in ((true, [PREFIX, "172.17.0.0/24"]), (false, [])):
                configure(lab, "R1", f"no route-map OUT\nroute-map OUT\nmatch {match}")
                assert list(table(lab, "R2")) == expected, match
                assert (PREFIX in table(lab, "R1")) == bool(expected), match
        configure(lab, "R1", f"no route-map OUT\nroute-map OUT\n{OSPF}distribute-list 2 out static")
        assert table(lab, "R2") == {}
        configure(lab, "R1", f"{OSPF}no distribute-list 2 out static")
        assert PREFIX in table(lab, "R2")


def test_two_routers_advertise_one_summary_and_each_keeps_its_discard_route():
    parts = [f"ip route 172.16.{n}.0 255.255.255.0 Null0\n" for n in (1, 3)]
    with chain(parts[0] + SUMMARISING, OSPF, parts[1] + SUMMARISING) as lab:
        assert [table(lab, each)[PREFIX] for each in ("R1", "R3")] == ["O Null0"] * 2
        assert show(lab, "R2", "show ip ospf database").count("172.16.0.0") == 2
        configure(lab, "R1", f"no {parts[0]}")
        assert table(lab, "R1")[PREFIX] == "O E2 [110/20]"
        assert show(lab, "R2", "show ip ospf database").count("172.16.0.0") == 1
        configure(lab, "R1", parts[0])
        assert table(lab, "R1")[PREFIX] == "O Null0"
        assert show(lab, "R2", "show ip ospf database").count("172.16.0.0") == 2
        assert not lab.restarts()


def test_a_summary_is_advertised_while_a_source_that_is_not_redistributed_has_its_prefix():
    lan = "interface Loopback1\nip address 172.16.1.1 255.255.255.0\n"
    with chain(f"{lan}{OSPF}redistribute connected subnets metric 9\n{SUMMARY} tag 4", OSPF) as lab:
        for change in ("ip route 172.16.0.0 255.255.0.0 Null0", "no ip route 172.16.0.0 255.255.0.0 Null0"):
            configure(lab, "R1", change)
            assert table(lab, "R2") == {"1.1.1.1/32": "O E2 [110/9]", PREFIX: "O E2 [110/9]"}
            assert "Tag 4" in show(lab, "R2", "show ip route 172.16.0.0 255.255.0.0")
        assert "Metric 9, Type 2, Tag 4" in show(lab, "R1", "show ip ospf summary-address")
        configure(lab, "R1", "ip route 172.16.0.0 255.255.0.0 Null0\ninterface Loopback1\nshutdown")
        assert list(table(lab, "R2")) == ["1.1.1.1/32"]


def test_a_part_belongs_to_the_longest_summary_even_if_that_is_not_advertised():
    inner = "summary-address 172.16.0.0 255.255.240.0"
    with chain(f"{PART} Null0\n{SUMMARISING}{inner}", OSPF) as lab:
        assert list(table(lab, "R2")) == ["172.16.0.0/20"]
        configure(lab, "R1", f"{OSPF}{inner} not-advertise")
        assert table(lab, "R2") == {}
        configure(lab, "R1", "ip route 172.16.99.0 255.255.255.0 Null0")
        assert list(table(lab, "R2")) == [PREFIX]


def test_a_part_may_have_the_summarys_prefix_and_distance():
    with chain(f"ip route 172.16.0.0 255.255.0.0 Null0 254\n{SUMMARISING}", OSPF) as lab:
        assert lab.settle()
        assert table(lab, "R2") == {PREFIX: "O E2 [110/20]"}
        assert 'Known via "static"' in show(lab, "R1", "show ip route 172.16.0.0 255.255.0.0")


def test_a_summary_that_comes_back_by_rip_stays_advertised():
    def router(n, more):
        ports = f"interface Gi0/0\nip address 10.0.0.{n} 255.255.255.0\n"
        ports += f"interface Gi0/1\nip address 192.168.0.{n} 255.255.255.0\n"
        return f"{ports}router rip\nversion 2\nnetwork 192.168.0.0\n{more}"

    links = [f"R1 GigabitEthernet0/{n} <-> R2 GigabitEthernet0/{n}" for n in (0, 1)]
    configs = {
        "R1": router(1, f"{PART} Null0\n{SUMMARISING}"),
        "R2": router(2, f"redistribute ospf 1 metric 2\n{OSPF}"),
    }
    with boot(links, configs) as lab:
        assert lab.settle()
        assert (table(lab, "R1")[PREFIX], table(lab, "R2")[PREFIX]) == ("R [120/2]", "O E2 [110/20]")


def test_two_processes_share_a_summary_with_another_router():
    def process(number, network):
        return SUMMARISING.replace(OSPF, f"router ospf {number}\nnetwork {network} 0.0.0.255 area 0\n")

    both = f"{PART} Null0\n{process(1, '10.0.12.0')}{process(2, '10.0.23.0')}"
    with chain(f"ip route 172.16.1.0 255.255.255.0 Null0\n{SUMMARISING}", both, OSPF) as lab:
        assert lab.settle()
        assert show(lab, "R1", "show ip ospf database").count("172.16.0.0") == 2
        assert table(lab, "R3")[PREFIX] == "O E2 [110/20]"
        assert show(lab, "R2", "show ip ospf summary-address").count("Metric 20,") == 2


NARROW, WIDE = "summary-address 172.16.0.0 255.255.240.0", "ip route 172.16.0.0 255.255.0.0 Null0"
# What was there beside the part, and a change after which only the wide prefix is advertised.
WIDENINGS = {
    "a summary comes": ("", f"router ospf 1\n{SUMMARY}"),
    "a summary widens": (NARROW, f"router ospf 1\nno {NARROW}\n{SUMMARY}"),
    "a route widens": ("", f"no {PART} Null0\n{WIDE}"),
    "the narrow route goes": (WIDE, f"no {PART} Null0"),
}


@pytest.mark.parametrize("kind", ["", "area 1 nssa\n"], ids=["normal", "nssa"])
@pytest.mark.parametrize("name", WIDENINGS)
def test_a_narrow_prefix_leaves_no_lsa_beside_a_wide_one_with_its_address(name, kind):
    before, change = WIDENINGS[name]
    ospf = OSPF.replace("area 0", "area 1") + kind
    with chain(f"{PART} Null0\n{ospf}redistribute static subnets\n{before}", ospf) as lab:
        assert set(table(lab, "R2")) - {PREFIX}
        configure(lab, "R1", change)
        assert list(table(lab, "R2")) == [PREFIX]


def test_a_summary_does_not_wait_for_a_translated_route_with_its_address():
    inside = "router ospf 1\nnetwork 10.0.12.0 0.0.0.255 area 1\narea 1 nssa\nredistribute static subnets\n"
    with chain(f"{PART} Null0\n{inside}", f"{inside}{OSPF}{SUMMARY}", OSPF) as lab:
        assert "172.16.0.0/24" in table(lab, "R3")
        configure(lab, "R2", "ip route 172.16.9.0 255.255.255.0 Null0")
        assert PREFIX in table(lab, "R3")
        assert not lab.restarts()
