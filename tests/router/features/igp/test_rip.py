import pytest

from tests.labs import configure, pings, show
from tests.router.features.igp.support import chain, table

RIP = "router rip\n version 2\n no auto-summary\n network 10.0.0.0\n"
FIRST = f"""
interface Loopback1
 ip address 172.16.1.1 255.255.255.0
interface Loopback2
 ip address 172.16.2.1 255.255.255.0
ip route 192.168.8.0 255.255.255.0 Null0
{RIP} network 172.16.1.0
"""
LINK = {"10.0.12.0/24": "R [120/1]"}
USUAL = LINK | {"172.16.1.0/24": "R [120/2]", "172.16.2.0/24": "R [120/2]"}
ONE = "access-list 1 permit 172.16.1.0\n"


def keyed(port, text):
    lines = (
        f"key chain K\nkey 1\nkey-string {text}\ninterface {port}\nip rip authentication mode md5\n"
        "ip rip authentication key-chain K"
    )
    return lines, f"interface {port}\nno ip rip authentication key-chain"


CHANGES = {
    "auto-summary": ({"R1": ("auto-summary", "no auto-summary")}, LINK | {"172.16.0.0/16": "R [120/2]"}),
    "version 1": (
        dict.fromkeys(["R1", "R2", "R3"], ("no version", "version 2")),
        LINK | {"172.16.0.0/16": "R [120/2]"},
    ),
    "summary": (
        {
            "R2": tuple(
                f"interface Gi0/1\n{no}ip summary-address rip 172.16.0.0 255.255.252.0" for no in ("", "no ")
            )
        },
        LINK | {"172.16.0.0/22": "R [120/2]"},
    ),
    "static and default": (
        {
            "R1": (
                "redistribute static metric 3\ndefault-information originate",
                "no redistribute static\nno default-information originate",
            )
        },
        USUAL | {"192.168.8.0/24": "R [120/4]", "0.0.0.0/0": "R* [120/2]"},
    ),
    "offset and distance": (
        {"R3": (f"offset-list 1 in 5\ndistance 90\n{ONE}", "no offset-list 1 in 5\nno distance")},
        {"10.0.12.0/24": "R [90/1]", "172.16.1.0/24": "R [90/7]", "172.16.2.0/24": "R [90/2]"},
    ),
    "distribute list": (
        {"R2": (f"distribute-list 1 out Gi0/1\n{ONE}", "no distribute-list 1 out Gi0/1")},
        {"172.16.1.0/24": "R [120/2]"},
    ),
    "passive": ({"R1": ("passive-interface Gi0/1", "no passive-interface Gi0/1")}, LINK),
    "same key": ({"R1": keyed("Gi0/1", "a b"), "R2": keyed("Gi0/0", "a b")}, USUAL),
    "other key": ({"R1": keyed("Gi0/1", "a"), "R2": keyed("Gi0/0", "b")}, LINK),
}


@pytest.fixture(scope="module")
def live():
    with chain(FIRST, RIP, RIP) as lab:
        yield lab


def test_routes_have_ios_hop_counts(live):
    assert table(live, "R3") == USUAL
    assert pings(live, "R3", "172.16.2.1")
    assert "172.16.1.0/24\n    [2] via 10.0.23.2" in show(live, "R3", "show ip rip database")
    assert "send version 2, receive version 2" in show(live, "R3", "show ip protocols")


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_takes_effect_and_its_no_form_undoes_it(live, name):
    changes, expected = CHANGES[name]
    try:
        for device, (lines, _) in changes.items():
            configure(live, device, f"router rip\n{lines}")
        assert table(live, "R3") == expected
    finally:
        for device, (_, undo) in changes.items():
            configure(live, device, f"router rip\n{undo}")
    assert table(live, "R3") == USUAL


def test_a_route_that_ospf_displaces_is_not_advertised():
    rip = "router rip\n version 2\n no auto-summary\n network 10.0.0.0\n network 1.0.0.0\n"
    ospf = "router ospf 1\n network 10.0.12.0 0.0.0.255 area 0\n network 1.1.1.1 0.0.0.0 area 0\n"
    with chain(rip + ospf, rip + ospf, rip) as lab:
        assert table(lab, "R2")["1.1.1.1/32"] == "O [110/2]"
        assert "1.1.1.1/32" not in table(lab, "R3")
        configure(lab, "R1", "no router ospf 1")
        assert table(lab, "R3")["1.1.1.1/32"] == "R [120/2]"


def test_mutual_redistribution_brings_connected_networks_and_needs_a_metric():
    ospf = "router ospf 1\n network 10.0.23.0 0.0.0.255 area 0\n"
    border = f"{ospf} redistribute rip subnets tag 5\n{RIP} redistribute ospf 1\n passive-interface Gi0/1\n"
    with chain(
        FIRST,
        border,
        f"{ospf} network 3.3.3.3 0.0.0.0 area 0\n redistribute static subnets\n"
        "ip route 192.0.2.0 255.255.255.0 Null0",
    ) as lab:
        assert table(lab, "R3") == dict.fromkeys(USUAL, "O E2 [110/20]")
        assert table(lab, "R1") == {"10.0.23.0/24": "R [120/1]"}
        configure(lab, "R2", "router rip\nredistribute ospf 1 metric 4 match internal")
        assert table(lab, "R1") == {"10.0.23.0/24": "R [120/1]", "3.3.3.3/32": "R [120/4]"}
        assert pings(lab, "R1", "3.3.3.3 source Loopback1")
        configure(lab, "R3", "router ospf 1\nno network 3.3.3.3 0.0.0.0 area 0")
        assert table(lab, "R1") == {"10.0.23.0/24": "R [120/1]"}


def test_a_route_that_had_a_metric_in_ospf_is_listed_and_summarised():
    ospf, rip = (
        "router ospf 1\nnetwork 0.0.0.0 255.255.255.255 area 0\n",
        "router rip\nversion 2\nnetwork 10.0.0.0\n",
    )
    with chain(ospf, f"{ospf}{rip}redistribute ospf 1 metric 2", rip) as lab:
        assert table(lab, "R3")["1.0.0.0/8"].startswith("R ")
        assert "1.1.1.1/32    redistributed" in show(lab, "R2", "show ip rip database")
