import pytest

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims import space
from orchestrator.evaluation.testcases import evaluate
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from tests.evaluation.networks import CONFIGS, H2, KINDS, LINKS, verdict
from tests.labs import make_task, need_lab
from tests.task.samples import sample_task, task_data

LAN1, LAN2 = "10.0.1.0/24", "10.0.4.0/24"
LAN1_V6, LAN2_V6 = "2001:db8:1::/64", "2001:db8:4::/64"
WEB = {"to": H2, "protocol": "tcp", "port": 443}


def claim(lab, **keys):
    return verdict(lab, traffic=[{"source": [LAN1, LAN1_V6], "to": [LAN2, LAN2_V6], **keys}])


@pytest.fixture
def filtering(change):
    def apply(*entries, device="R1", port="Gi0/0", version=4):
        head, binding = ("ip access-list extended", "ip access-group") if version == 4 else (
            "ipv6 access-list", "ipv6 traffic-filter"
        )  # fmt: skip
        lines = [f"{head} F", *entries, f"interface {port}", f"{binding} F in"]
        change(device, "\n".join(lines), f"interface {port}\nno {binding} F in\nexit\nno {head} F")

    return apply


def test_a_whole_lan_is_delivered_on_its_path_both_ways(lab):
    assert claim(lab, through=["R2", "R4"], avoiding="R3", back_through="R3", dscp_seen="same").passed
    assert claim(lab, source_seen="same", target_seen="same", both_ways=True).passed


@pytest.mark.parametrize(
    ("wrong", "seen"),
    [
        ({"expect": "blocked"}, "delivered over H1"),
        ({"expect": "unanswered"}, "delivered over H1"),
        ({"through": "R3"}, "R2 GigabitEthernet0/1"),
        ({"avoiding": "R2", "expect": "any"}, "it touched R2"),
        ({"through": "R2", "both_ways": True}, "from H2"),
        ({"back_avoiding": "R3", "protocol": "tcp"}, "the answer came over H2"),
        ({"dscp_seen": 0}, "with DSCP 63"),
        ({"source_seen": "10.0.12.0/24"}, "from 10.0.1.10"),
        ({"receiver": "R4"}, "not taken in by R4"),
    ],
    ids=str,
)
def test_each_wrong_claim_fails_and_names_a_packet(lab, wrong, seen):
    result = claim(lab, **wrong)
    assert not result.passed
    assert seen in result.seen
    assert "\n" not in result.seen


@pytest.mark.parametrize("version", [4, 6])
@pytest.mark.parametrize(("device", "port"), [("R1", "Gi0/0"), ("H1", "Gi0/0")], ids=["there", "back"])
def test_a_list_that_drops_fragments_is_found(lab, filtering, version, device, port):
    ip = "ip" if version == 4 else "ipv6"
    filtering(
        f"deny {ip} any any fragments", f"permit {ip} any any", device=device, port=port, version=version
    )
    for protocol in ("icmp", "udp"):
        result = claim(lab, protocol=protocol)
        assert not result.passed and "in fragments" in result.seen


@pytest.mark.parametrize(("version", "ip"), [(4, "ip"), (6, "ipv6")])
def test_a_list_that_lets_in_any_ack_is_found_where_the_claim_asks(lab, filtering, version, ip):
    filtering("permit tcp any any established", "deny tcp any any", f"permit {ip} any any", version=version)
    barred = {"to": LAN2 if version == 4 else LAN2_V6, "protocol": "tcp", "expect": "blocked"}
    assert claim(lab, **barred).passed
    assert "(established)" in claim(lab, **barred, and_acks=True).seen


def test_fragments_that_are_let_through_are_delivered(lab, filtering):
    filtering("permit ip any any fragments", "permit ip any any")
    assert claim(lab, through="R2").passed


def test_the_address_behind_nat_is_judged(lab, change):
    sides = "interface Gi0/0\n{0}ip nat inside\ninterface Gi0/1\n{0}ip nat outside\nexit\n"
    lines = sides + "{0}ip nat inside source static 10.0.1.10 10.0.12.77"
    change("R1", lines.format(""), lines.format("no "))
    change("R2", "ip route 10.0.12.77 255.255.255.255 10.0.12.1", "no ip route 10.0.12.77 255.255.255.255")
    public = {"source": "10.0.12.2", "to": "10.0.12.77", "protocol": "udp", "receiver": "H1"}
    assert claim(lab, **public, target_seen="10.0.1.10").passed
    for wrong in ("10.0.1.11", "same"):
        assert "it arrived at 10.0.1.10" in claim(lab, **public, target_seen=wrong).seen


def test_a_node_stands_in_for_the_rest_of_the_world(lab, change, filtering):
    world = {"source": LAN1, "to": "8.0.0.0/7", "stand_in": "R2", "both_ways": True}
    assert not claim(lab, **world).passed
    change("R1", "ip route 0.0.0.0 0.0.0.0 10.0.12.2", "no ip route 0.0.0.0 0.0.0.0 10.0.12.2")
    # The vty ports make classes of their own, at which R2 cannot answer for others.
    filtering("permit tcp any any range 22 23", "permit ip any any")
    assert claim(lab, **world).passed
    filtering("1 deny tcp 9.0.0.0 0.255.255.255 any established", port="Gi0/1")
    assert "to 9." in claim(lab, **world).seen


def test_a_routers_loopback_stands_for_hosts_whatever_ports_a_list_names():
    need_lab()
    configs = task_data()["startup_configs"]
    configs["R2"] += "access-list 101 permit tcp any any eq 22\naccess-list 101 permit ip any any\n"
    configs["R2"] += "interface Gi0/1\n ip access-group 101 in\n"
    configs["R1"] += "ip route 10.1.9.0 255.255.255.0 10.1.2.2\n"
    task = sample_task(
        startup_configs=configs, testcases=[{"traffic": [{"source": "R1", "to": "10.1.9.0/24"}]}]
    )
    with open_lab(task, LabSettings()) as own:
        assert evaluate(own, task).solved


def test_a_tight_filter_passes(lab, filtering):
    filtering(f"permit tcp any host {H2} eq 443")
    assert claim(lab, source=LAN1, expect="blocked", **{"except": WEB}).passed
    assert claim(lab, source=LAN1, **WEB).passed


@pytest.mark.parametrize(
    ("hole", "seen"),
    [
        (f"permit tcp any host {H2} range 443 444", "port 444"),
        ("permit tcp any 10.0.4.10 0.0.0.1 eq 443", "to 10.0.4.11 port 443"),
        ("permit udp any eq 53 any", "port 53)"),
        ("permit ip host 10.0.1.200 any", "(10.0.1.200"),
        ("permit ip 0.0.0.3 255.255.255.252 any", "udp from H1"),
        ("permit gre any any", "IP protocol 47"),
        ("permit icmp any any timestamp-request", "icmp type 13"),
        ("permit icmp any any echo-reply", "icmp type 0"),
        ("permit ip any any dscp af21", "marked af21"),
        ("permit ip any any ttl eq 200", "with TTL 200"),
    ],
)
def test_any_hole_in_a_filter_is_found(lab, filtering, hole, seen):
    filtering(f"permit tcp any host {H2} eq 443", hole)
    result = claim(lab, source=LAN1, expect="blocked", **{"except": WEB})
    assert not result.passed
    assert seen in result.seen


def test_a_hole_to_an_ipv6_address_that_no_host_shows_is_found(lab, filtering):
    filtering("permit tcp any host 2001:db8:4::beef gt 1023", version=6)
    assert "to 2001:db8:4::beef" in claim(lab, source=LAN1_V6, expect="blocked").seen


def test_a_route_that_loses_one_address_is_found(lab, change):
    change("R2", "ip route 10.0.4.99 255.255.255.255 Null0", "no ip route 10.0.4.99 255.255.255.255 Null0")
    result = claim(lab)
    assert not result.passed
    assert "to 10.0.4.99" in result.seen
    assert result.seen.endswith("it got as far as H1 GigabitEthernet0/0 > R1 GigabitEthernet0/1 > R2")


def test_a_filter_on_answers_is_found(lab, filtering):
    filtering("deny tcp any eq 8080 any", "permit ip any any", device="R4")
    assert "port 8080: arrived" in claim(lab).seen
    assert claim(lab, one_way=True).passed
    assert claim(lab, source=LAN1, protocol="tcp", port=8080, expect="unanswered").passed


def test_a_forwarding_loop_is_a_failure(lab, change):
    route = "ip route 10.0.4.128 255.255.255.128 10.0.12.1"
    change("R2", route, f"no {route}")
    assert claim(lab).seen.endswith("R2, and round a loop")


def test_every_equal_cost_path_must_hold(lab, change):
    route = "ip route 10.0.4.0 255.255.255.0 10.0.13.3"
    change("R1", route, f"no {route}\n{route} 9")
    assert claim(lab).passed
    for protocol in ("icmp", "tcp", "other"):
        for router in ("R2", "R3"):
            assert "equal-cost" in claim(lab, protocol=protocol, avoiding=router).seen


@pytest.mark.parametrize("protocol", ["icmp", "tcp", "udp"])
def test_a_class_of_one_packet_is_sent_over_every_equal_cost_path(lab, change, filtering, protocol):
    route = "ip route 10.0.4.0 255.255.255.0 10.0.13.3"
    change("R1", route, f"no {route}\n{route} 9")
    filtering("deny ip any any", device="R3", port="Se0/0")
    for port in (100, 101):
        ports = {"port": 53, "source_port": port} if protocol != "icmp" else {}
        assert not claim(lab, source="10.0.1.10", to=f"10.0.4.{port}", protocol=protocol, **ports).passed


def test_forged_sources_and_a_routers_own_addresses(lab, filtering):
    forged = {"from": "H1", "source": "0.0.0.0/0", "except": {"source": LAN1}, "expect": "blocked"}
    assert not claim(lab, **forged).passed
    filtering("deny tcp any host 10.0.12.1 eq 99", "permit ip 10.0.1.0 0.0.0.255 any")
    assert claim(lab, **forged).passed
    assert "to 10.0.12.1 port 99" in claim(lab, to="R1", protocol="tcp", port="24-200").seen


def test_a_route_that_lets_forged_sources_past_a_reverse_path_check_is_found(lab, change):
    forged = {"from": "H1", "source": "172.16.0.0/12", "expect": "blocked"}
    check = "ip verify unicast source reachable-via rx"
    change("R1", f"interface Gi0/0\n{check}", f"interface Gi0/0\nno {check}")
    assert claim(lab, **forged).passed
    route = "ip route 172.29.7.0 255.255.255.0 10.0.1.10"
    change("R1", route, f"no {route}")
    assert "172.29.7." in claim(lab, **forged).seen


def test_a_port_that_a_routers_bgp_holds_does_not_fail_the_way_back(lab, change):
    change("R4", "router bgp 65000\nneighbor 10.0.24.2 remote-as 65001", "no router bgp 65000")
    assert claim(lab, to="10.0.4.4", protocol="tcp", port=[179, 180], back_through="R3").passed
    assert not claim(lab, to="10.0.4.4", protocol="tcp", port=[179, 180], back_avoiding="R3").passed


def test_a_mark_must_be_on_the_link_that_is_named(lab, change):
    policy = "policy-map P\nclass class-default\nset dscp ef\ninterface Gi0/0\nservice-policy output P"
    change("R4", policy, "interface Gi0/0\nno service-policy output P\nexit\nno policy-map P")
    assert claim(lab, dscp_seen="ef").passed
    assert (
        "R2 GigabitEthernet0/0 it had DSCP default" in claim(lab, dscp_seen="ef", marked_on="R1 Gi0/1").seen
    )


def test_unchanged_is_judged_against_a_lab_as_it_was(lab, filtering):
    assert claim(lab, expect="unchanged", same_path=True).passed
    filtering("deny udp any any eq 69", "permit ip any any")
    for expect in ("unchanged", "still_delivered"):
        result = claim(lab, expect=expect)
        assert "port 69: not taken in by H2" in result.seen
        assert "before the change it was delivered" in result.seen
        assert claim(lab, expect=expect, **{"except": {"protocol": "udp", "port": 69}}).passed


def test_what_was_not_delivered_need_not_be_now(lab):
    assert not claim(lab, links_down="R2 Gi0/1").passed
    assert claim(lab, links_down="R2 Gi0/1", expect="still_delivered").passed


def test_each_link_fails_in_turn(lab):
    assert claim(lab, each_link_down=[[], "R1 Gi0/1"]).passed
    result = claim(lab, each_link_down="all")
    assert result.expected.startswith("with R1 Serial0/0 <-> R3 Serial0/0 down")
    assert verdict(lab, traffic=[{"source": LAN1, "to": LAN2}], each_link_restored="all").passed


def test_a_sample_is_marked(lab, filtering, monkeypatch):
    monkeypatch.setattr(space, "MOST_CLASSES", 3)
    filtering(*(f"permit udp any any eq {port}" for port in range(1, 9)), "permit ip any any")
    task = make_task(LINKS, CONFIGS, KINDS, testcases=[{"traffic": [{"source": LAN1, "to": LAN2}]}])
    assert [kind for kind, _ in evaluate(lab, task).marks] == ["sampled"]


@pytest.mark.parametrize(
    ("config", "undo"),
    [
        (
            "policy-map Q\nclass class-default\nshape average 64000\nint Gi0/1\nservice-policy output Q",
            "interface Gi0/1\nno service-policy output Q\nexit\nno policy-map Q",
        ),
        ("interface Gi0/1.5\nencapsulation dot1Q 5", "no interface Gi0/1.5"),
        ("interface Gi0/0\nvrrp 1 ip 10.0.1.254", "interface Gi0/0\nno vrrp 1"),
    ],
    ids=["queue", "relay", "virtual address"],
)
def test_packets_are_waited_for_wherever_something_could_hold_them_up(lab, change, config, undo):
    task = make_task(LINKS, CONFIGS, KINDS)
    assert Bench(lab, task).prepare().is_prompt
    change("R1", config, undo)
    assert not Bench(lab, task).prepare().is_prompt


def test_hosts_that_share_an_address_do_not_get_in_each_others_way(lab, change):
    sides = "interface Gi0/0\n{0}ip nat inside\ninterface Gi0/1\n{0}ip nat outside\nexit\n"
    rule = "{0}ip nat inside source list 7 interface Gi0/1 overload\n{0}access-list 7 permit any"
    change("R1", (sides + rule).format(""), (sides + rule).format("no "))
    sources = [f"10.0.1.{16 * number}/28" for number in range(1, 9)]
    shared = {"source": sources, "to": H2, "source_seen": "10.0.12.1", "one_way": True}
    assert claim(lab, protocol="other", **shared).passed
    assert claim(lab, protocol="tcp", port=443, source_port=[443, 8443], **shared).passed
