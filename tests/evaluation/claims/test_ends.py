"""Claims within one LAN, of DHCP clients, and over LANs that share addresses in different VRFs."""

import pytest

from orchestrator.audit.static import problems
from orchestrator.evaluation.claims.choosing import Knowledge, choose
from orchestrator.evaluation.claims.cuts import cuts_of
from orchestrator.evaluation.testcases import run_testcases
from orchestrator.task.homes import Homes
from orchestrator.task.topology import Endpoint
from orchestrator.task.vrfs import vrfs_of
from tests.labs import boot, configure, make_task

LAN, SERVERS = "10.0.1.0/24", "10.0.2.0/24"


def host(address):
    gateway = address.rpartition(".")[0] + ".1"
    return f"interface Et0\n ip address {address} 255.255.255.0\nip default-gateway {gateway}"


def port(number, vlan):
    return f"interface Gi0/{number}\n switchport access vlan {vlan}\n spanning-tree portfast\n"


# GUEST and PC are on one subnet, with one address, in two VRFs.
LINKS = [
    f"SW Gi0/{n} <-> {name} Et0" for n, name in enumerate(["PC", "PRINTER", "CLIENT", "SERVER", "GUEST"], 1)
]
CONFIGS = {
    "SW": port(1, 10)
    + port(2, 10)
    + port(3, 10)
    + port(4, 20)
    + port(5, 30)
    + "ip vrf GUESTS\n"
    + "interface Vlan10\n ip address 10.0.1.1 255.255.255.0\n"
    + "interface Vlan20\n ip address 10.0.2.1 255.255.255.0\n"
    + "interface Vlan30\n ip vrf forwarding GUESTS\n ip address 10.0.1.1 255.255.255.0\n"
    + "interface Lo3\n ip vrf forwarding GUESTS\n ip address 10.0.3.1 255.255.255.0\n"
    + "ip dhcp excluded-address 10.0.1.1 10.0.1.49\n"
    + "ip dhcp pool LAN\n network 10.0.1.0 255.255.255.0\n default-router 10.0.1.1\n",
    "PC": host("10.0.1.10"),
    "PRINTER": host("10.0.1.20"),
    "CLIENT": "interface Et0\n ip address dhcp",
    "SERVER": host("10.0.2.10"),
    "GUEST": host("10.0.1.10"),
}
KINDS = dict.fromkeys(CONFIGS.keys() - {"SW"}, "host")


def task_of(**claim):
    return make_task(LINKS, CONFIGS, KINDS, testcases=[{"traffic": [claim]}])


def ends(**claim):
    task = task_of(**claim)
    chosen, _ = choose(task, Homes(task), task.testcases[0].traffic[0], Knowledge(cuts_of(())))
    return {(each.packet.sender, *each.packet.receivers) for each in chosen}


@pytest.fixture(scope="module")
def lab():
    with boot(LINKS, CONFIGS, KINDS) as switched:
        yield switched


def verdict(lab, **claim):
    lab.settle()
    task = task_of(**claim)
    return run_testcases(lab, task, task.testcases)[0]


@pytest.mark.parametrize(
    ("claim", "pairs"),
    [
        ({"source": "PC", "to": "PRINTER"}, {("PC", "PRINTER")}),
        ({"source": "10.0.1.20", "to": "PC"}, {("PRINTER", "PC")}),
        ({"source": "PC", "to": [LAN, SERVERS]}, {("PC", "SERVER")}),
        ({"source": "GUEST", "to": SERVERS, "expect": "blocked"}, {("GUEST", "SERVER")}),
        ({"from": "GUEST", "to": SERVERS}, {("GUEST", "SERVER")}),
        ({"source": LAN, "to": SERVERS}, {(name, "SERVER") for name in ("PC", "PRINTER", "GUEST")}),
        ({"source": SERVERS, "to": LAN}, {("SERVER", "PC"), ("SERVER", "PRINTER")}),
        ({"source": SERVERS, "to": "GUEST"}, {("SERVER", "GUEST")}),
        ({"source": "10.0.3.0/24", "to": LAN}, {("SW", "GUEST")}),
    ],
)
def test_who_sends_and_who_receives(claim, pairs):
    assert ends(**claim) == pairs


def test_a_host_is_in_the_vrf_of_the_port_that_it_faces_past_a_plain_switch():
    router = "ip vrf A\ninterface Gi0/0\n ip address 10.0.1.1 255.255.255.0\n"
    router += "interface Gi0/1\n ip vrf forwarding A\n ip address 10.0.1.1 255.255.255.0\n"
    task = make_task(
        ["R Gi0/0 <-> H1 Et0", "R Gi0/1 <-> HUB Et0", "HUB Et1 <-> H2 Et0"],
        {"R": router, "H1": host("10.0.1.10"), "H2": host("10.0.1.10")},
        {"H1": "host", "H2": "host", "HUB": "switch"},
    )
    assert [vrfs_of(task)[Endpoint(name, "Ethernet0")] for name in ("H1", "H2")] == ["", "A"]


def test_a_client_can_be_named_before_it_has_a_lease():
    assert problems(task_of(source="CLIENT", to=SERVERS, both_ways=True)) == []


def test_two_hosts_of_one_lan_must_share_a_vlan(lab):
    assert verdict(lab, source="PC", to="PRINTER", both_ways=True, through="SW").passed
    configure(lab, "SW", port(2, 20))
    try:
        assert "not taken in by PRINTER" in verdict(lab, source="PC", to="PRINTER").seen
    finally:
        configure(lab, "SW", port(2, 10))


def test_each_vrf_has_its_own_hosts_at_the_same_addresses(lab):
    assert verdict(lab, source=SERVERS, to=LAN).passed
    assert verdict(lab, **{"from": "GUEST"}, to="10.0.3.0/24").passed
    assert verdict(lab, source="GUEST", to=SERVERS, both_ways=True, expect="blocked").passed
    assert "from GUEST" in verdict(lab, source=LAN, to=SERVERS).seen
    assert verdict(lab, source=SERVERS, to=LAN, receiver="GUEST", expect="blocked").passed
    assert not verdict(lab, source=SERVERS, to=LAN, receiver="PC", expect="blocked").passed


def test_a_clients_name_stands_for_its_lease(lab):
    assert verdict(lab, source="CLIENT", to=[SERVERS, "PRINTER"], both_ways=True).passed
    assert verdict(lab, **{"from": "CLIENT"}, to=SERVERS, source_seen="10.0.1.50").passed
    assert "from 10.0.1.50" in verdict(lab, source="CLIENT", to=SERVERS, expect="blocked").seen


def test_a_client_with_no_lease_fails_the_claim_for_all(lab):
    configure(lab, "SW", "no service dhcp")
    try:
        for claim in (
            {"source": ["PC", "CLIENT"], "to": SERVERS},
            {"source": SERVERS, "to": ["PC", "CLIENT"]},
        ):
            assert "DHCP has given CLIENT no address" in verdict(lab, **claim).seen
        assert not verdict(lab, source="CLIENT", to=SERVERS, expect="still_delivered").passed
    finally:
        configure(lab, "SW", "service dhcp")


def test_a_client_is_compared_with_itself_whatever_address_it_had(lab):
    configure(lab, "SW", "ip dhcp excluded-address 10.0.1.50")
    try:
        assert verdict(lab, source="CLIENT", to=SERVERS, source_seen="10.0.1.51").passed
        assert verdict(lab, source="CLIENT", to=SERVERS, expect="unchanged").passed
        configure(lab, "SW", "ip route 10.0.1.51 255.255.255.255 Null0")
        assert not verdict(lab, source=SERVERS, to="CLIENT", expect="still_delivered").passed
    finally:
        configure(lab, "SW", "no ip route 10.0.1.51 255.255.255.255 Null0")
        configure(lab, "SW", "no ip dhcp excluded-address 10.0.1.50")
