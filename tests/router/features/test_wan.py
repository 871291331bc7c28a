"""Tunnels, PPP and unnumbered lines, on real packets. A and B meet through ISP, and by a serial line."""

import re

import pytest

from orchestrator.evaluation.testcases import evaluate
from orchestrator.ios.text import load_config
from orchestrator.router.traffic.packets import Stream, build
from tests.labs import boot, configure, link, make_task, pings, show

FAR_SIDE, SERIAL = "ISP Gi0/2 <-> B Gi0/0", "A S0/0 <-> B S0/0"
LINKS = ["A Gi0/0 <-> ISP Gi0/1", FAR_SIDE, SERIAL]


def site(n):
    return f"""
        ipv6 unicast-routing
        interface Loopback0
         ip address 10.{n}.0.1 255.255.255.255
        interface Gi0/0
         ip address 100.64.{n}.2 255.255.255.0
        ip route 100.64.0.0 255.255.0.0 100.64.{n}.1
        interface Tunnel0
         ip address 10.0.0.{n} 255.255.255.252
         ipv6 address 2001:db8::{n}/64
         tunnel source Gi0/0
         tunnel destination 100.64.{3 - n}.2
        interface S0/0
         encapsulation ppp
         ip unnumbered Loopback0
        """


CONFIGS = {
    "A": site(1),
    "B": site(2),
    "ISP": "".join(f"interface Gi0/{n}\n ip address 100.64.{n}.1 255.255.255.0\n" for n in (1, 2)),
}
ROUTES = "ip route 10.{0}.0.0 255.255.0.0 {1}\nip route 10.{0}.0.0 255.255.0.0 {2} 9"


@pytest.fixture
def lab():
    with boot(LINKS, CONFIGS) as running:
        yield running
        assert not running.restarts()


def both(lab, lines):
    for name in "AB":
        configure(lab, name, lines)


def prefer(lab, first, second):
    for name, far in (("A", 2), ("B", 1)):
        configure(lab, name, ROUTES.format(far, first, second))


def way(lab):
    """The interface by which A's loopback reaches B's."""
    assert pings(lab, "A", "10.2.0.1 source Loopback0 size 1500 repeat 1")
    return re.search(r"Tunnel0|Serial0/0", show(lab, "A", "show ip route 10.2.0.1"))[0]


def test_ospf_fails_over_from_an_unnumbered_line_to_a_tunnel(lab):
    both(lab, "router ospf 1\nnetwork 10.0.0.0 0.255.255.255 area 0")
    assert way(lab) == "Serial0/0"
    assert show(lab, "A", "show ip ospf neighbor").count("FULL/  -") == 2
    lab.set_link(link(SERIAL), False)
    assert way(lab) == "Tunnel0"
    assert pings(lab, "A", "2001:db8::2")
    assert pings(lab, "A", "10.0.0.2 size 1476 df-bit")
    assert not pings(lab, "A", "10.0.0.2 size 1477 df-bit repeat 1")
    lab.set_link(link(SERIAL), True)
    assert way(lab) == "Serial0/0"


def test_isis_runs_in_a_tunnel(lab):
    for n, name in enumerate("AB", 1):
        configure(lab, name, f"router isis\nnet 49.0001.0000.0000.000{n}.00")
    both(lab, "interface range Tunnel0, Loopback0\nip router isis")
    assert way(lab) == "Tunnel0"


def test_keepalives_take_down_a_tunnel_that_leads_nowhere(lab):
    prefer(lab, "Tunnel0", "S0/0")
    both(lab, "interface Tunnel0\nkeepalive 5 2\ntunnel key 7")
    assert way(lab) == "Tunnel0"
    lab.set_link(link(FAR_SIDE), False)
    assert way(lab) == "Serial0/0"
    lab.set_link(link(FAR_SIDE), True)
    assert way(lab) == "Tunnel0"
    configure(lab, "B", "interface Tunnel0\ntunnel key 8")
    assert way(lab) == "Serial0/0"


def test_ppp_needs_both_ends(lab):
    prefer(lab, "S0/0", "Tunnel0")
    assert way(lab) == "Serial0/0"
    configure(lab, "B", "interface S0/0\nencapsulation hdlc")
    assert "Serial0/0 is up, line protocol is down" in show(lab, "A", "show interfaces S0/0")
    assert "Tunnel0" in show(lab, "A", "show ip route 10.2.0.1")
    assert not pings(lab, "B", "10.1.0.1 repeat 1")
    configure(lab, "A", "interface S0/0\nno encapsulation")
    assert way(lab) == "Serial0/0"


def test_a_tunnel_hides_no_probe_from_the_routers_that_it_crosses(lab):
    def holds(**claim):
        probe = {"from": "A", "to": "10.2.0.1", "protocol": "tcp", "port": 80, **claim}
        return evaluate(
            lab, make_task(LINKS, CONFIGS, testcases=[{"name": "Path", "probes": [probe]}])
        ).solved

    prefer(lab, "Tunnel0", "S0/0")
    assert holds(through=["A", "ISP", FAR_SIDE, "B"])
    assert not holds(avoiding=["ISP"])
    assert lab.traffic("A").prepare()["relays"]
    configure(lab, "ISP", "access-list 100 deny gre any any\ninterface Gi0/1\nip access-group 100 in")
    assert holds(expect="blocked")


def test_a_reflexive_list_lets_a_tunnel_be_opened_from_one_side_only(lab):
    lists = "ip access-list extended OUT\npermit ip any any reflect BACK\n"
    lists += "ip access-list extended IN\nevaluate BACK"
    configure(lab, "ISP", f"{lists}\ninterface Gi0/2\nip access-group OUT out\nip access-group IN in")
    assert pings(lab, "A", "10.0.0.2 size 1476 repeat 1")
    assert "permit gre host 100.64.2.2 host 100.64.1.2 (" in show(lab, "ISP", "show access-lists")
    there = {"source": "100.64.1.2", "to": "100.64.2.2", "protocol": 50}
    back = {"source": "100.64.2.2", "to": "100.64.1.2", "protocol": 50, "expect": "blocked"}
    task = make_task(LINKS, CONFIGS, testcases=[{"name": "One way", "traffic": [there, back]}])
    assert evaluate(lab, task).solved


def test_tunnels_that_lead_into_each_other_make_no_storm(lab):
    second = "interface Tunnel1\nip unnumbered Lo0\ntunnel source Lo0\ntunnel destination 10.0.0.2"
    configure(lab, "A", f"{second}\nip route 100.64.2.2 255.255.255.255 Tunnel1")
    assert not pings(lab, "A", "10.0.0.2 size 1400 repeat 1")
    assert int(re.search(r"(\d+) packets output", show(lab, "A", "show interfaces Tunnel1"))[1]) < 100


def test_a_protocol_that_cannot_run_unnumbered_is_refused():
    lines = load_config(site(1) + "router rip\n network 10.0.0.0").lines
    assert [(each.text.strip(), each.verdict) for each in lines if each.failed] == [
        ("ip unnumbered Loopback0", "unsupported")
    ]


def test_a_gre_probe_has_version_0_whatever_its_port():
    stream = Stream("00" * 8, "47", "10.0.0.2")
    assert {build(stream, "10.0.0.1", port, b"data")[1] & 7 for port in range(40000, 40008)} == {0}
