"""Whatever an agent types, the lab lives on and gives a score."""

import random

import pytest

from orchestrator import api
from orchestrator.ios.features.banner import BANNER
from tests.lab.networks import ring
from tests.labs import make_task, need_lab
from tests.sentences import commands, extreme, paragraph, sentence

CONFIGURING = [each for each in commands("implemented") if each is not BANNER]
SHOWING = [each for each in commands("implemented", exec_mode=True) if each.pattern.startswith("show")]
# Each protocol runs, and the names that the grammar draws are in use, so that lines reach the daemons.
BUSY = """
ipv6 unicast-routing
interface Gi0/0
 ipv6 address 2001:db8:12::{n}/64
 ipv6 ospf 1 area 0
 ip router isis
 ip access-group ALPHA in
 ip policy route-map beta-2
route-map ALPHA permit 1000
router ospf 1
 redistribute static subnets route-map ALPHA
router isis
 net 49.0001.0000.0000.000{n}.00
router rip
 network 10.0.0.0
router bgp 65001
 neighbor 10.0.12.{other} remote-as 65001
 neighbor 10.0.12.{other} route-map ALPHA in
 redistribute connected route-map ALPHA
"""
IN_USE = ["router bgp 1", "neighbor 10.0.1.2 remote-as 2", "neighbor 10.0.1.2 route-map P in"]
PROBE = {"name": "R2 answers", "probes": [{"from": "R1", "to": "10.255.0.2"}]}


def opened(links, configs):
    need_lab()
    return api.open_lab(api.load_task(make_task(links, configs, testcases=[PROBE]).to_data()))


def update(lab, lines, device="R1"):
    results = lab.call("update-cfg", device=device, commands=lines)["results"]
    return {each["command"]: each for each in results if each["status"] != "success"}


def running(lab):
    return lab.call("get-running-cfg", device="R1")["running_config"]


@pytest.fixture
def lab():
    with opened(*ring(2, "ospf")) as lab:
        yield lab


@pytest.mark.parametrize(
    ("line", "error"),
    [("set ip next-hop 0.0.0.0", "syntax"), ("set as-path prepend" + " 1" * 300, "unsupported")],
)
def test_a_value_that_no_daemon_takes_is_refused_at_its_line(lab, line, error):
    refused = update(lab, ["route-map P", line, *IN_USE])
    assert {command: each["error"] for command, each in refused.items()} == {line: error}
    assert lab.score().solved


def test_a_line_that_a_daemon_refuses_is_taken_back_and_the_others_stay(lab):
    bad = "set ip next-hop 240.0.0.1"
    lines = [*IN_USE, "banner motd #ip route 1.0.0.0 255.0.0.0 Null0#", "route-map P", bad, "set weight 7"]
    refused = update(lab, lines)
    assert list(refused) == [bad]
    assert refused[bad]["error"] == "unsupported"
    assert "bgpd refused" in refused[bad]["message"]
    config = running(lab)
    assert "next-hop" not in config
    assert all(text in config for text in ("set weight 7", "route-map P in", "banner motd ^Cip route"))
    assert list(update(lab, ["route-map P", bad])) == [bad]
    assert lab.score().solved


def test_matches_that_multiply_are_refused_by_a_stated_limit(lab):
    values = " ".join(map(str, range(1, 13)))
    lines = [f"match {what} {values}" for what in ("tag", "metric", "local-preference")]
    refused = update(lab, ["route-map P", *lines, *IN_USE])
    assert list(refused) == lines[2:]
    assert "256" in refused[lines[2]]["message"]


def test_clauses_that_each_go_on_to_all_the_rest_are_refused_by_a_stated_limit(lab):
    clauses = [line for n in range(1, 300) for line in (f"route-map P {n}", f"match tag {n}", "continue")]
    assert not update(lab, clauses)
    refused = update(lab, IN_USE)
    assert list(refused) == IN_USE[2:]
    assert "50,000" in refused[IN_USE[2]]["message"]
    assert lab.score().solved


def type_extremes(seed):
    chance = random.Random(seed)
    _, configs = ring(2, "ospf")
    for n in (1, 2):
        configs[f"R{n}"] += f"\ninterface Gi0/0\n ip address 10.0.12.{n} 255.255.255.0"
        configs[f"R{n}"] += BUSY.format(n=n, other=3 - n)
    with opened(["R1 Gi0/0 <-> R2 Gi0/0", "R1 Gi0/1 <-> R2 Gi0/1"], configs) as lab:
        for _ in range(8):
            for command in chance.sample(CONFIGURING, 15):
                update(lab, paragraph(command, chance, extreme), chance.choice(["R1", "R1", "R2"]))
            for command in chance.sample(SHOWING, 10):
                lab.call("execute_validation", device="R1", command=sentence(command, chance, extreme))
        assert lab.score().solved in (True, False)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in range(2, 40))])
def test_lines_with_extreme_values_always_end_in_a_score(seed):
    type_extremes(seed)
