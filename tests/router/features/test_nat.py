"""Address translation, on real packets."""

import time

import pytest

from tests.labs import boot, configure, pings, show
from tests.router.features.edge import H1, H1_B, H1_C, H2, back, blocked, holds, out, parsed

PAT = "access-list 1 permit 10.1.1.10 0.0.0.1\nip nat inside source list 1 interface Gi0/1 overload"


@pytest.fixture
def lab(site):
    configure(site, "R1", "interface Gi0/0\n ip nat inside\ninterface Gi0/1\n ip nat outside")
    return site


def translations(lab):
    rows = parsed(lab, "show ip nat translations")
    return {
        (r["protocol"], r["inside_global_ip"], r["inside_local_ip"], r["outside_global_ip"]) for r in rows
    }


def test_overload_translates_what_the_list_permits(lab):
    configure(lab, "R1", PAT)
    assert pings(lab, "H1", H2)
    assert translations(lab) == {("icmp", "203.0.113.1", H1, H2)}
    statistics = show(lab, "R1", "show ip nat statistics")
    assert "Total active translations: 1 (0 static, 1 dynamic; 1 extended)" in statistics
    assert "Hits: 9 " in statistics or "Hits: 10 " in statistics
    show(lab, "R1", "clear ip nat translation *")
    assert not translations(lab)
    holds(
        lab,
        *(out(*kind, source_seen="203.0.113.1") for kind in (["icmp"], ["tcp", 80], ["udp", 53])),
        out(source=H1_C, source_seen=H1_C),
        # Its answer is translated on the way out, and so is not recognised.
        blocked(back("tcp", 80)),
        back("tcp", 80, to=H1_C),
    )


def test_no_translation_outlives_its_config(lab):
    configure(lab, "R1", PAT)
    assert pings(lab, "H1", H2)
    configure(lab, "R1", "interface Loopback0\n ip address 10.9.9.9 255.255.255.255")
    assert translations(lab)
    configure(lab, "R1", "ip access-list standard 1\n 5 deny any")
    assert not translations(lab)


def test_only_what_crosses_from_inside_to_outside_is_translated(lab):
    configure(lab, "R1", f"{PAT}\nip nat inside source static {H1_C} 203.0.113.12")
    configure(lab, "R1", "interface Gi0/0\n no ip nat inside")
    holds(lab, out(source_seen=H1), blocked(back("tcp", 80, to="203.0.113.12", receiver="H1")))


def test_static_addresses_and_ports_work_both_ways_without_proxy_arp(lab):
    configure(
        lab,
        "R1",
        f"""
        {PAT}
        ip nat inside source static {H1_B} 203.0.113.11
        ip nat inside source static tcp {H1} 80 interface Gi0/1 8080
        ip nat inside source static network 10.1.1.12 203.0.113.112 /30
        interface Gi0/1
         no ip proxy-arp
        """,
    )
    holds(
        lab,
        out(source=H1_B, source_seen="203.0.113.11"),
        out(source=H1_C, source_seen="203.0.113.112"),
        back("udp", 53, to="203.0.113.11", receiver="H1", source_seen=H2),
        back("tcp", 22, to="203.0.113.112", receiver="H1"),
        back("tcp", 8080, to="203.0.113.1", receiver="H1", receiver_port=80),
        blocked(back("tcp", 8081, to="203.0.113.1", receiver="H1")),
    )
    assert {("---", "203.0.113.11", H1_B, "---"), ("tcp", "203.0.113.1", H1, "---")} <= translations(lab)


def test_a_pool_lends_each_host_an_address_until_it_runs_out(lab):
    configure(
        lab,
        "R1",
        """
        access-list 1 permit 10.1.1.0 0.0.0.255
        ip nat pool P 203.0.113.20 203.0.113.21 prefix-length 24
        ip nat inside source list 1 pool P
        """,
    )
    assert [pings(lab, "H1", f"{H2} source {each} repeat 1") for each in (H1_B, H1, H1_C)] == [
        True,
        True,
        False,
    ]
    assert {("---", "203.0.113.20", H1_B, "---"), ("---", "203.0.113.21", H1, "---")} <= translations(lab)
    assert pings(lab, "H2", "203.0.113.21")
    assert "total addresses 2, allocated 2 (100%), misses 1" in show(lab, "R1", "show ip nat statistics")
    configure(lab, "R1", "ip nat inside source list 1 pool P overload")
    holds(lab, *(out(source=each, source_seen="203.0.113.20") for each in (H1, H1_B, H1_C)))


def test_lists_on_the_outside_see_global_addresses(lab):
    configure(
        lab,
        "R1",
        f"""
        ip nat inside source static {H1} 203.0.113.10
        ip nat inside source static {H1_B} 203.0.113.11
        access-list 101 permit ip any host 203.0.113.10
        access-list 101 permit ip any host {H1_B}
        access-list 102 permit ip host 203.0.113.10 any
        access-list 102 permit ip host {H1_B} any
        interface Gi0/1
         ip access-group 101 in
         ip access-group 102 out
        """,
    )
    holds(
        lab,
        out(),
        blocked(out(source=H1_B, one_way=True)),
        blocked(back(to="203.0.113.11", receiver="H1", one_way=True)),
    )


def test_route_maps_choose_the_address_by_exit(lab):
    for n in (1, 2):
        configure(
            lab,
            "R1",
            f"""
            access-list 1 permit 10.1.1.0 0.0.0.255
            route-map ISP{n}
             match ip address 1
             match interface Gi0/{n}
            ip nat inside source route-map ISP{n} interface Gi0/{n} overload
            interface Gi0/{n}
             ip nat outside
            ip route 0.0.0.0 0.0.0.0 198.51.100.2 9
            """,
        )
    holds(lab, out(source_seen="203.0.113.1"), out(source_seen="198.51.100.1", links_down="R1 Gi0/1"))


def test_a_packet_that_passes_through_and_is_sent_back_is_translated_on_its_way_out(lab):
    detour = "route-map AWAY\n set ip next-hop 198.51.100.{}\ninterface {}\n ip policy route-map AWAY"
    configure(lab, "R1", f"{PAT}\n{detour.format(2, 'Gi0/0')}\ninterface Gi0/2\n ip nat inside")
    configure(lab, "R2", detour.format(1, "Gi0/2"))
    try:
        kinds = (["icmp"], ["tcp", 80], ["udp", 53])
        holds(lab, *(out(*kind, source_seen="203.0.113.1", through=["R1 Gi0/2"]) for kind in kinds))
    finally:
        show(lab, "R2", "configure replace startup-config force")


def test_equal_paths_to_both_sides_leave_nothing_untranslated_on_the_outside(lab):
    routes = "ip route 192.0.2.0 255.255.255.0 198.51.100.2\nip route 192.0.2.0 255.255.255.0 203.0.113.2"
    configure(lab, "R1", f"{PAT}\n{routes}\ninterface Gi0/2\n ip nat inside")
    configure(lab, "R1", "access-list 2 permit host 203.0.113.1\ninterface Gi0/1\n ip access-group 2 out")
    holds(lab, out("udp", 53, one_way=True))


def test_an_outside_address_can_be_given_a_local_one(lab):
    configure(lab, "R1", "ip route 192.0.2.0 255.255.255.0 203.0.113.2")
    configure(lab, "R1", f"ip nat outside source static {H2} 10.1.1.200 add-route")
    holds(lab, out("tcp", 80, to="10.1.1.200", receiver="H2"), back(source_seen="10.1.1.200"))


def test_a_global_address_returns_with_its_link(lab):
    configure(lab, "R1", f"ip nat inside source static {H1} 203.0.113.12")
    configure(lab, "R1", "interface Gi0/1\n shutdown")
    configure(lab, "R1", "interface Gi0/1\n no shutdown")
    holds(lab, back("tcp", 80, to="203.0.113.12", receiver="H1"))


def test_a_translation_ends_with_its_timeout(lab):
    configure(lab, "R1", f"{PAT}\nip nat translation icmp-timeout 1")
    assert pings(lab, "H1", H2)
    configure(lab, "R1", "no ip nat translation icmp-timeout")
    assert pings(lab, "H1", f"{H2} source {H1_B}")
    time.sleep(1.2)
    assert translations(lab) == {("icmp", "203.0.113.1", H1_B, H2)}


def test_an_answer_is_translated_back_even_if_it_leaves_by_a_port_that_is_not_inside():
    def port(number, address, role=""):
        return f"interface Gi0/{number}\n ip address {address} 255.255.255.0\n {role}\n"

    configs = {
        "IN": port(0, "10.0.0.2")
        + port(1, "10.0.1.2")
        + "interface Lo0\n ip address 10.9.0.1 255.255.255.0\nip route 0.0.0.0 0.0.0.0 10.0.0.1",
        "NAT": port(0, "10.0.0.1", "ip nat inside")
        + port(1, "10.0.1.1")
        + port(2, "192.0.2.1", "ip nat outside")
        + "ip route 10.9.0.0 255.255.255.0 10.0.1.2\naccess-list 1 permit 10.9.0.0 0.0.0.255\n"
        + "ip nat inside source list 1 interface Gi0/2 overload",
        "OUT": port(0, "192.0.2.2"),
    }
    with boot(
        ["IN Gi0/0 <-> NAT Gi0/0", "IN Gi0/1 <-> NAT Gi0/1", "NAT Gi0/2 <-> OUT Gi0/0"], configs
    ) as lab:
        assert pings(lab, "IN", "192.0.2.2 source Loopback0")
