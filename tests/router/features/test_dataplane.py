"""Whatever the parser takes, nft and tc take too. Every list and map is in use, so all is loaded."""

import contextlib
import random

import pytest

from orchestrator.ios.command import EXEC, GLOBAL
from orchestrator.ios.features.acl import groups, lists
from orchestrator.ios.features.policy.clauses import ROUTE_MAP_MODE
from orchestrator.ios.features.qos import classes, police, policies
from orchestrator.ios.features.vty.lines import LINE_MODE
from orchestrator.ios.grammar import grammar
from orchestrator.ios.text import load_config
from tests.labs import configure, show
from tests.router.features.edge import holds, out
from tests.sentences import sentence

# The grammar's sample names are ALPHA and beta-2; these take their places.
A, B = '"};flush', "$(id)`\\"
IN_USE = f"""
    object-group network {A}
    object-group service {A}
    class-map match-any {A}
     match access-group name {A}
    class-map {B}
    policy-map {B}
    policy-map {A}
     class class-default
      shape average 5m
      service-policy {B}
    route-map {A}
    interface Gi0/0
     ip access-group {A} in
     ip access-group {B} out
     ipv6 traffic-filter {A} in
     ip nat inside
     ip policy route-map {A}
     ipv6 policy route-map {A}
    interface Gi0/1
     ip nat outside
     service-policy output {A}
    """
_CLASSES = [[f"policy-map {p}", f"class {c}"] for p in (A, B) for c in (A, B, "class-default")]
WAYS_IN = {
    GLOBAL: [[]],
    "interface": [["interface Gi0/0"], ["interface Gi0/1"]],
    lists.EXTENDED: [[f"ip access-list extended {A}"]],
    lists.STANDARD: [[f"ip access-list standard {B}"]],
    lists.IPV6: [[f"ipv6 access-list {A}"]],
    groups.NETWORK: [[f"object-group network {A}"]],
    groups.SERVICE: [[f"object-group service {A}"]],
    classes.CLASS_MODE: [[f"class-map {A}"], [f"class-map {B}"]],
    police.POLICY_CLASS: _CLASSES,
    police.POLICE_MODE: [[*way, "police 64000"] for way in _CLASSES],
    policies.CONTROL_PLANE_MODE: [["control-plane"]],
    ROUTE_MAP_MODE: [[f"route-map {A} permit 10"], [f"route-map {A} deny 5"]],
    LINE_MODE: [["line vty 0 4"]],
}
FEATURES = ("acl", "nat", "qos", "pbr", "urpf", "vty")


def commands(mode):
    own = [
        each
        for name in (*FEATURES, *["policy"] * (mode == ROUTE_MAP_MODE))
        for each in grammar().features[name]
    ]
    return [each for each in own if mode in each.modes and each.verdict == "implemented"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 12))])
def test_any_lines_take_effect_and_can_be_taken_back(site, seed):
    chance = random.Random(seed)

    def drawn(mode):
        return sentence(chance.choice(commands(mode)), chance).replace("ALPHA", A).replace("beta-2", B)

    configure(site, "R1", IN_USE)
    taken = 0
    with contextlib.closing(site.terminal("R1")) as terminal:
        for _ in range(8):
            for mode in [*WAYS_IN, GLOBAL, police.POLICY_CLASS, lists.EXTENDED] * 3:
                lines = ["configure terminal", *chance.choice(WAYS_IN[mode]), drawn(mode)]
                taken += [terminal.send(line) for line in lines][-1].error is None
            terminal.send("end")
            for _ in range(4):
                terminal.send(drawn(EXEC))
            for command in ("policy-map interface", "policy-map", "ip nat statistics", "access-lists"):
                assert terminal.send(f"show {command}").error is None
    assert taken > 200
    running = site.running_config("R1")
    assert load_config(running).config.render() == running
    show(site, "R1", "configure replace startup-config force")
    holds(site, out("tcp", 80, dscp="af11", dscp_seen="af11", source_seen="10.1.1.10", through="R1 Gi0/1"))
