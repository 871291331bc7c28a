from types import SimpleNamespace

import pytest

from tests.evaluation.networks import H1, H1_V6, H2, H2_V6, probe, verdict

KINDS = [{"protocol": "icmp"}, {"protocol": "tcp", "port": 80}, {"protocol": "udp", "port": 53}]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind["protocol"])


@every_kind
@pytest.mark.parametrize(("source", "to"), [(H1, H2), (H1_V6, H2_V6)])
def test_path_source_and_mark_are_seen(lab, kind, source, to):
    result = probe(
        lab,
        to=to,
        **kind,
        dscp="af31",
        dscp_seen=26,
        source_seen=source,
        through=["R1 Gi0/1", "R2", "R4"],
        avoiding="R3",
    )
    assert result.passed, result
    assert result.seen.endswith(
        "delivered over H1 GigabitEthernet0/0 > R1 GigabitEthernet0/1 > R2 GigabitEthernet0/1 > "
        f"R4 GigabitEthernet0/0 > H2, from {source}, with DSCP af31"
    )


@pytest.mark.parametrize(
    "wrong",
    [
        {"expect": "blocked"},
        {"through": "R3"},
        {"through": ["R4", "R2"]},
        {"through": "R1 Se0/0"},
        {"avoiding": "R2 Gi0/1 <-> R4 Gi0/1"},
        {"dscp_seen": "ef"},
        {"source_seen": "10.0.12.0/24"},
        {"receiver": "R4"},
        {"protocol": "udp", "port": 53, "receiver_port": 54},
    ],
    ids=str,
)
def test_each_wrong_expectation_fails(lab, wrong):
    assert not probe(lab, **wrong).passed


@every_kind
def test_a_lost_answer_is_not_delivery_unless_judged_one_way(lab, change, kind):
    change("R3", "ip route 10.0.1.10 255.255.255.255 Null0", "no ip route 10.0.1.10 255.255.255.255 Null0")
    assert "the answer did not come back" in probe(lab, **kind).seen
    assert probe(lab, **kind, expect="blocked").passed
    assert probe(lab, **kind, one_way=True).passed


@every_kind
@pytest.mark.parametrize(("source", "to"), [("192.0.2.66", H2), ("2001:db8:bad::1", H2_V6)])
def test_a_spoofed_source_is_judged_at_the_receiver(lab, kind, source, to):
    assert probe(lab, to=to, **kind, source=source, source_seen=source).passed


@pytest.mark.parametrize("device", ["R2", "R1"])
def test_a_loopback_with_the_address_is_not_delivery(lab, change, device):
    change(device, f"interface Lo9\n ip address {H2} 255.255.255.255", "no interface Lo9")
    result = probe(lab, **{"from": "R1"})
    assert not result.passed
    assert "not taken in by H2" in result.seen


def test_a_failure_says_how_far_the_packet_got(lab, change):
    change("R2", f"ip route {H2} 255.255.255.255 Null0", f"no ip route {H2} 255.255.255.255 Null0")
    assert probe(lab).seen.endswith("as far as H1 GigabitEthernet0/0 > R1 GigabitEthernet0/1 > R2")
    assert probe(lab, **{"from": "R2", "to": "192.0.2.1"}).seen.endswith("the sender has no route to it")


def test_links_go_down_for_the_probe_alone(lab):
    backup = {"from": "H1", "to": H2, "through": "R3", "links_down": "R2 Gi0/0"}
    assert verdict(lab, probes=[backup, {"from": "H1", "to": H2, "through": "R2"}]).passed
    assert probe(lab, through="R2").passed


@every_kind
@pytest.mark.parametrize("to", [H2, H2_V6])
def test_equal_cost_paths_are_all_tried(lab, change, kind, to):
    routes = ["ip route 10.0.4.0 255.255.255.0 10.0.13.3", "ipv6 route 2001:db8:4::/64 2001:db8:13::3"]
    change("R1", "\n".join(routes), "\n".join(f"{route} 9" for route in routes))
    assert probe(lab, to=to, **kind).passed
    for router in ("R2", "R3"):
        assert "on one of several equal-cost paths" in probe(lab, to=to, **kind, through=router).seen


@pytest.mark.parametrize("to", [H2, H2_V6])
def test_pings_spread_where_the_kernel_cannot_be_reseeded(lab, change, monkeypatch, to):
    monkeypatch.setattr("orchestrator.evaluation.exchange.zlib", SimpleNamespace(crc32=lambda _: 1))
    routes = ["ip route 10.0.4.0 255.255.255.0 10.0.13.3", "ipv6 route 2001:db8:4::/64 2001:db8:13::3"]
    change("R1", "\n".join(routes), "\n".join(f"{route} 9" for route in routes))
    assert not any(probe(lab, to=to, through=router).passed for router in ("R2", "R3"))


@every_kind
def test_large_packets_and_fixed_ports(lab, kind):
    ports = {"source_port": 2000} if "port" in kind else {}
    twice = [{"from": "H1", "to": H2, "size": 3000, "through": "R2", **kind, **ports}] * 2
    assert verdict(lab, probes=twice).passed


def test_a_filter_blocks_one_port_and_one_path_of_two_is_not_enough(lab, change):
    web = {"protocol": "tcp", "port": 80}
    acl = "access-list 101 deny tcp any any eq 80\naccess-list 101 permit ip any any\n"
    change(
        "R2",
        f"{acl}int Gi0/0\n ip access-group 101 in",
        "int Gi0/0\n no ip access-group 101 in\nno access-list 101",
    )
    assert probe(lab, **web, expect="blocked").passed
    assert probe(lab, protocol="tcp", port=81).passed
    route = "ip route 10.0.4.0 255.255.255.0 10.0.13.3"
    change("R1", route, f"{route} 9")
    assert not probe(lab, **web, expect="blocked").passed
    assert not probe(lab, **web).passed


@pytest.mark.parametrize("protocol", ["tcp", "udp"])
def test_translation_is_seen_and_cannot_fake_delivery(lab, change, protocol):
    rules = [
        "ip nat inside source list 1 interface Gi0/1 overload",
        f"ip nat inside source static {protocol} {H1} 80 10.0.12.1 8080",
    ]
    sides = "int Gi0/0\n {0}ip nat inside\nint Gi0/1\n {0}ip nat outside\n{0}access-list 1 permit any\n"
    fixed = {"protocol": protocol, "port": 53, "source_port": 2000, "to": "10.0.12.2"}
    assert probe(lab, **fixed, source_seen=H1).passed
    change(
        "R1",
        sides.format("") + "\n".join(rules),
        sides.format("no ") + "\n".join(f"no {rule}" for rule in rules),
    )
    assert probe(lab, **fixed, source_seen="10.0.12.1").passed
    inward = {"from": "R2", "to": "10.0.12.1", "protocol": protocol, "port": 8080}
    assert probe(lab, **inward, receiver="H1", receiver_port=80).passed
    assert not probe(lab, **inward).passed


def test_only_the_routers_own_vty_answers_on_its_ports(lab, change):
    def reached(port, sender="H1"):
        return probe(lab, **{"from": sender}, to="10.0.1.1", protocol="tcp", port=port).passed

    lines = "line vty 0 4\n password x\n login\n transport input telnet\n access-class 5 in"
    change(
        "R1", f"access-list 5 permit {H1}\n{lines}", "line vty 0 4\n no access-class 5 in\nno access-list 5"
    )
    assert (reached(23), reached(22), reached(23, "R2"), reached(8023, "R2")) == (True, False, False, True)
