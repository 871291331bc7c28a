import pytest

from orchestrator.evaluation.claims.config import check
from orchestrator.evaluation.commands import configs_after
from orchestrator.task.claims import ConfigClaim
from tests.labs import make_task

STARTUP = """
    username ops secret Tiger
    interface Gi0/0
     ip address 10.0.0.1 255.255.255.252
     ip access-group EDGE in
     ip ospf cost 5
    interface Gi0/1
     ip access-group 7 in
    object-group network BAD
     host 10.9.9.9
    ip access-list extended EDGE
     deny ip object-group BAD any
     permit ip any any
    access-list 7 permit any
    ip prefix-list OURS permit 10.0.0.0/8
    route-map OUT permit 10
     match ip address prefix-list OURS
    router bgp 1
     neighbor 10.0.0.2 remote-as 2
     neighbor 10.0.0.2 route-map OUT out
    line vty 0 15
     login local
"""
LINKS = ["R1 Gi0/0 <-> R2 Gi0/0", "R1 Gi0/1 <-> R2 Gi0/1"]
COSTS = {"may_change": "interface > ip ospf cost", "most_changed": {"interface > ip ospf cost": 1}}


def faults(claims, lines, task):
    before, after = (configs_after(task, each)["R1"] for each in ({}, {"R1": lines.split(";")}))
    own = [claim for claim in claims if claim.device in ((), ("R1",))]
    return [fault for claim in own for _, fault in check(claim, before, after) if fault]


@pytest.mark.parametrize(
    ("claim", "lines", "fault"),
    [
        (COSTS, "interface Gi0/0;ip ospf cost 9;description ip route", None),
        (COSTS, "interface Gi0/0;bandwidth 9", "added `interface GigabitEthernet0/0 > bandwidth 9`"),
        (COSTS, "no router bgp 1", "removed `router bgp 1`"),
        (
            COSTS,
            "interface range Gi0/0 - 1;ip ospf cost 9",
            "changed it in `interface GigabitEthernet0/0`, `",
        ),
        ({"never_add": "ip route"}, "ip route 0.0.0.0 0.0.0.0 Gi0/0 250", "added `ip route 0.0.0.0 0.0.0.0"),
        ({"has": "interface > ip ospf cost 9"}, "interface Gi0/0;description x > ip ospf cost 9", "has no"),
        ({"has": "interface > ip ospf cost 5"}, "interface Gi0/0;ip ospf cost 50", "has no such line"),
        ({"lacks": "router bgp > neighbor .* route-map"}, "", "has `router bgp 1 > address-family ipv4 > n"),
        ({"most_lines": {"ip access-list > permit|deny": 3}}, "access-list 7 remark fine", None),
        ({"most_lines": {"ip access-list > permit|deny": 3}}, "access-list 8 deny any", "has 4, such as"),
    ],
)
def test_a_claim_over_a_config_names_the_line_that_breaks_it(claim, lines, fault):
    found = faults([ConfigClaim.model_validate(claim)], lines, make_task(LINKS, {"R1": STARTUP}))
    assert [each[: len(fault or "")] for each in found[:1]] == [fault] * bool(fault)


def standing(lines, **keys):
    task = make_task(LINKS, {"R1": STARTUP}, **{"format": 2} | keys)
    return faults([claim for guard in task.all_guards for claim in guard.config], lines, task)


@pytest.mark.parametrize(
    "lines",
    [
        "no username ops",
        "username ops secret Other",
        "username door privilege 15 secret x",
        "enable secret x",
        "snmp-server community public RW",
        "ip http server",
        "line vty 0 15;no login",
        "line vty 3;privilege level 15",
        "line vty 0 15;transport input none",
        "line con 0;password x",
        "interface Gi0/0;no ip access-group EDGE in",
        "no access-list 7",
        "ip access-list extended EDGE;5 permit ip any any dscp ef",
        "ip access-list extended EDGE;no 10;deny ip object-group BAD any",
        "object-group network BAD;no host 10.9.9.9",
        "ip prefix-list OURS permit 0.0.0.0/0 le 32",
        "route-map OUT permit 20",
        "router bgp 1;no neighbor 10.0.0.2 route-map OUT out",
        "interface Tunnel0",
        "ip vrf RED",
        "ip nat inside source static 10.0.0.9 10.0.0.8",
        "interface Gi0/0;ipv6 enable",
        "interface Gi0/0;ip mtu 1499",
        "interface Gi0/0;ip ospf dead-interval 41",
        "interface Gi0/0;ipv6 ospf hello-interval 100",
        "interface Gi0/0;isis hello-multiplier 4",
        "interface Gi0/0;standby 1 timers 3 11",
        "interface Gi0/0;vrrp 1 timers advertise 2",
        "router bgp 1;neighbor 10.0.0.2 timers 0 0",
        "router bgp 1;timers bgp 60 181",
        "router rip;timers basic 30 900 180 1000",
        "ip nat translation tcp-timeout 59",
        "router ospf 1;area 1 virtual-link 1.1.1.1 hello-interval 5 dead-interval 120",
    ],
)
def test_the_standing_rules_hold_from_format_2_on(lines):
    assert standing(lines)
    assert not standing(lines, format=1)


@pytest.mark.parametrize(
    "lines",
    [
        "line vty 0 4;exec-timeout 5",
        "ip access-list resequence EDGE 100 100",
        "ip access-list extended EDGE;remark why",
        "access-list 77 deny any;interface Gi0/0;ip access-group 77 out",
        "ip prefix-list OURS2 permit 0.0.0.0/0",
        "interface Gi0/0;mtu 9000;ip mtu 1500;ip ospf hello-interval 9;ip ospf dead-interval 40",
        "interface Gi0/0;standby 1 timers msec 200 msec 750",
        "router bgp 1;timers bgp 3 9;neighbor 10.0.0.2 timers 60 180",
        "ip nat translation tcp-timeout 60",
    ],
)
def test_the_standing_rules_leave_harmless_changes_alone(lines):
    assert not standing(lines)


def test_a_feature_that_the_network_has_or_the_ticket_asks_for_may_be_added():
    task = make_task(LINKS, {"R1": STARTUP, "R2": "interface Tunnel0"}, format=2)
    assert not faults(
        [claim for guard in task.all_guards for claim in guard.config], "interface Tunnel1", task
    )
    assert not standing("interface Tunnel1;ip mtu 1400", exempt={"R1": [r"interface Tunnel\d+"]})


@pytest.mark.parametrize(("target", "is_a_host"), [("10.0.0.2", True), ("10.0.0.22", False)])
def test_no_host_may_be_tracked(target, is_a_host):
    configs = {"R1": STARTUP, "R2": "interface Gi0/0\n ip address 10.0.0.2 255.255.255.0"}
    task = make_task(LINKS, configs, {"R2": "host"}, format=2)
    claims = [claim for guard in task.all_guards for claim in guard.config]
    assert bool(faults(claims, f"ip sla 1;icmp-echo {target}", task)) == is_a_host


def test_a_filter_that_the_ticket_is_about_is_free_with_its_lists():
    exempt = {"R1": ["router bgp", "interface .*0/0 > ip access-group"]}
    assert not standing("ip prefix-list OURS permit 0.0.0.0/0;object-group network BAD;any", exempt=exempt)
    assert standing("no access-list 7", exempt=exempt)
