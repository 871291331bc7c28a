"""Three switches in a triangle, on real frames. A is the root, and routes between the VLANs."""

import re

import pytest
from ntc_templates.parse import parse_output

from orchestrator.evaluation.testcases import evaluate
from tests.labs import boot, configure, link, make_task, pings, show

AB1, AB2, AC, BC = "A Gi0/1 <-> B Gi0/1", "A Gi0/2 <-> B Gi0/2", "A Gi0/3 <-> C Gi0/1", "B Gi0/3 <-> C Gi0/2"
LINKS = [AB1, AB2, AC, BC, "H1 Gi0/0 <-> B Gi1/0", "H2 Gi0/0 <-> C Gi1/0", "H3 Gi0/0 <-> C Gi1/1"]
KINDS = dict.fromkeys(("H1", "H2", "H3"), "host")
TRUNKS = "vlan 10,20\ninterface range Gi0/1-{}\n switchport mode trunk\n"
BUNDLE = "interface range Gi0/1-2\n channel-group 1 mode {}\n"
ACCESS = "interface Gi1/{}\n switchport mode access\n switchport access vlan {}\n"
HOST = "interface Gi0/0\n ip address 10.0.{0}.{1} 255.255.255.0\nip default-gateway 10.0.{0}.254"
CONFIGS = {
    "A": TRUNKS.format(3)
    + BUNDLE.format("active")
    + "spanning-tree vlan 1-4094 root primary\n"
    + "".join(f"interface Vlan{v}\n ip address 10.0.{v}.254 255.255.255.0\n" for v in (10, 20)),
    "B": TRUNKS.format(3) + BUNDLE.format("passive") + ACCESS.format(0, 10) + "no ip routing",
    "C": TRUNKS.format(2) + ACCESS.format(0, 10) + ACCESS.format(1, 20) + "no ip routing",
    **{f"H{n}": HOST.format(vlan, n) for n, vlan in ((1, 10), (2, 10), (3, 20))},
}


@pytest.fixture(scope="module")
def triangle():
    with boot(LINKS, CONFIGS, KINDS) as running:
        yield running
        assert not running.restarts()


@pytest.fixture
def lab(triangle):
    yield triangle
    for each in (AB1, AB2, AC):
        triangle.set_link(link(each), True)
    for switch in "ABC":
        triangle.terminal(switch).send("configure replace startup-config force")


def table(lab, device, command):
    return parse_output("cisco_ios", command, show(lab, device, command))


def blocked(lab, vlan):
    return {
        f"{switch} {row['interface']} {row['status']}"
        for switch in "ABC"
        for row in table(lab, switch, "show spanning-tree")
        if row["vlan_id"] == str(vlan) and row["status"] != "FWD"
    }


def reaches(lab, host, target):
    return pings(lab, host, f"{target} repeat 1")


def members(lab, switch):
    (row,) = table(lab, switch, "show etherchannel summary")
    return row["bundle_status"], row["member_interface_status"]


def test_the_tree_honours_priority_and_cost_in_each_vlan(lab):
    assert blocked(lab, 10) == blocked(lab, 20) == {"C Gi0/2 BLK"}
    assert reaches(lab, "H1", "10.0.10.2")
    assert pings(lab, "H1", "10.0.20.3 size 1500 df-bit")
    configure(lab, "C", "interface Gi0/1\nspanning-tree vlan 20 cost 100")
    assert (blocked(lab, 10), blocked(lab, 20)) == ({"C Gi0/2 BLK"}, {"C Gi0/1 BLK"})
    configure(lab, "B", "spanning-tree vlan 10 priority 4096")
    assert blocked(lab, 10) == {"C Gi0/1 BLK"}
    assert [row["root_port"] for row in table(lab, "A", "show spanning-tree root")] == ["", "Po1", ""]
    assert reaches(lab, "H2", "10.0.20.3")


def test_traffic_outlives_a_member_a_whole_channel_and_their_return(lab):
    assert members(lab, "B") == ("SU", ["P", "P"])
    for cable, state in ((AB1, ("SU", ["D", "P"])), (AB2, ("SD", ["D", "D"]))):
        lab.set_link(link(cable), False)
        assert members(lab, "B") == state
        assert reaches(lab, "H1", "10.0.20.3")
    lab.set_link(link(AC), False)
    assert re.search(r"Vlan10 .* down", show(lab, "A", "show ip interface brief"))
    assert reaches(lab, "H1", "10.0.10.2")
    lab.set_link(link(AB2), True)
    assert reaches(lab, "H2", "10.0.20.3")


@pytest.mark.parametrize(
    ("switch", "lines"),
    [
        ("C", "interface range Gi0/1-2\nswitchport trunk allowed vlan remove 20"),
        ("C", "no vlan 20"),
        ("C", "interface Gi1/1\nswitchport access vlan 10"),
        ("C", "interface range Gi0/1-2\nswitchport trunk native vlan 20"),
        ("A", "access-list 1 deny any\ninterface Vlan20\nip access-group 1 out"),
    ],
)
def test_one_vlan_is_cut_off_and_the_other_is_not(lab, switch, lines):
    configure(lab, switch, lines)
    assert not reaches(lab, "H1", "10.0.20.3")
    assert reaches(lab, "H1", "10.0.10.2")


@pytest.mark.parametrize(
    ("switch", "lines", "expected"),
    [
        ("A", "interface Gi0/3\nspanning-tree bpduguard enable", {"A Gi0/3 BKN"}),
        ("C", "interface Gi0/1\nspanning-tree guard root", {"C Gi0/1 BKN"}),
        ("C", "interface Gi0/1\nswitchport mode access\nswitchport access vlan 10", {"C Gi0/1 BKN"}),
        ("C", "interface Gi0/1\nno switchport mode", {"C Gi0/2 BLK"}),
        ("A", BUNDLE.format("passive"), set()),
    ],
)
def test_a_guarded_or_mismatched_port_is_left_out_of_the_tree(lab, switch, lines, expected):
    configure(lab, switch, lines)
    assert blocked(lab, 10) == expected
    disabled = show(lab, switch, "show interfaces status err-disabled")
    assert ("err-disabled bpduguard" in disabled) == ("bpduguard" in lines)
    assert reaches(lab, "H1", "10.0.10.254")


def test_a_forced_bundle_that_faces_single_ports_makes_no_loop(lab):
    configure(lab, "A", "interface range Gi0/1-2\nno channel-group")
    configure(lab, "B", f"interface range Gi0/1-2\nno channel-group\n{BUNDLE.format('on')}")
    assert "B Po1 BKN" in blocked(lab, 10)
    assert reaches(lab, "H1", "10.0.20.3")


def test_the_templates_read_what_the_switch_shows(lab):
    assert reaches(lab, "H2", "10.0.20.3")
    assert [row["interfaces"] for row in table(lab, "C", "show vlan")] == [[], ["Gi1/0"], ["Gi1/1"]]
    assert [row["vlan_id"] for row in table(lab, "C", "show interfaces status")] == [
        "trunk",
        "trunk",
        "10",
        "20",
    ]
    assert table(lab, "B", "show interfaces switchport")[-1]["mode"] == "trunk"
    learned = {
        (row["vlan_id"], *row["destination_port"]) for row in table(lab, "C", "show mac address-table")
    }
    assert {("10", "Gi1/0"), ("20", "Gi1/1"), ("20", "Gi0/1")} <= learned
    assert re.search(r"not pruned\nGi0/1 +1,10,20\nGi0/2 +none", show(lab, "C", "show interfaces trunk"))


def test_probes_see_the_switches_on_their_way(lab):
    def holds(**claim):
        probe = {"from": "H1", "to": "10.0.10.2", "expect": "delivered", **claim}
        task = make_task(LINKS, CONFIGS, KINDS, testcases=[{"name": "Path", "probes": [probe]}])
        return evaluate(lab, task).solved

    assert holds(through=["H1", "B", "A", AC, "C", "H2"], avoiding=[BC])
    assert not holds(through=["A", "B"])
    assert not holds(through=[BC])
    configure(lab, "C", "spanning-tree vlan 10 priority 0")
    assert holds(through=[BC], avoiding=["A"])


def test_a_routed_channel_carries_subinterfaces_to_a_switch_and_ospf():
    router = (
        "interface range Gi0/1-2\n channel-group 1 mode active\n"
        "interface Po1.1\n encapsulation dot1q 1\n ip address 10.0.1.1 255.255.255.0\n"
        "interface Po1.10\n encapsulation dot1q 10\n ip address 10.0.10.1 255.255.255.0\n"
        "interface Lo0\n ip address 1.1.1.1 255.255.255.255\n"
    )
    switch = TRUNKS.format(2) + BUNDLE.format("active") + "ip vrf RED\n"
    switch += "interface Vlan1\n ip vrf forwarding RED\n ip address 10.0.1.2 255.255.255.0\n"
    switch += "interface Vlan10\n ip address 10.0.10.2 255.255.255.0\n"
    ospf = "router ospf 1\n network 0.0.0.0 255.255.255.255 area 0"
    with boot([AB1, AB2], {"A": router + ospf, "B": switch + ospf}) as lab:
        assert pings(lab, "B", "vrf RED 10.0.1.1")
        lab.set_link(link(AB1), False)
        assert pings(lab, "B", "1.1.1.1")
        assert not lab.restarts()
