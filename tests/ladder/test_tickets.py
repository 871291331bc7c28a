"""That a ticket does not give its answer away, and that the configs are held to the limits that it states."""

import re
from ipaddress import IPv4Network
from itertools import combinations, product

import pytest

from orchestrator.evaluation.claims.config import check
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.ladder.catalog import Rung
from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families import capacity, classes, drift, filters
from orchestrator.ladder.habits import LEFTOVERS
from tests.ladder.support import first_seed


def tickets(family, seeds, *, declined):
    found = []
    for seed in seeds:
        try:
            found.append(family.generate(Draw(seed), family.LEVELS[4], declined))
        except Unfit:
            continue
    assert found
    return found


def test_a_ticket_for_classes_reads_the_same_whether_or_not_it_can_be_met():
    declined, done = (tickets(classes, range(10), declined=each) for each in (True, False))
    assert [(each.intents, each.variables) for each in declined] == [
        (each.intents, each.variables) for each in done
    ]


def test_the_guarantees_in_conflict_are_the_only_ones_that_a_line_cannot_hold():
    for ticket in tickets(classes, range(20), declined=True):
        carrier, conflicts = ticket.network.closed[0], []
        for line in (cable for cable in ticket.network.cables if cable.a.router is carrier):
            site, policy = line.b.router, line.a.lines[-1].split()[-1]
            annexes = (cable.b.router for cable in ticket.network.cables if cable.a.router is site)
            served = "|".join(each.name for each in (site, *annexes))
            kbps = int(carrier.blocks[f"policy-map {policy}"][-1].split()[-1]) // 1000
            asked = {
                number: int(match[1])
                for number, intent in enumerate(ticket.intents, 1)
                if (match := re.match(rf"(?:{served}): guarantee (\d+)", intent))
            }
            sets = (some for size in range(len(asked)) for some in combinations(asked, size + 1))
            conflicts += [list(some) for some in sets if sum(map(asked.get, some)) > kbps]
        (conflict,) = conflicts
        (queueing,) = [n for n, intent in enumerate(ticket.intents, 1) if "Queue on" in intent]
        assert ticket.decline["intents"] == [conflict, [queueing, *conflict]]


def test_a_ticket_for_filters_differs_in_one_standing_order_when_it_cannot_be_met():
    declined, done = (tickets(filters, range(60), declined=each) for each in (True, False))
    for one, other in zip(declined, done, strict=True):
        pairs = zip(one.intents, other.intents, strict=True)
        (number,) = [n for n, pair in enumerate(pairs, 1) if len(set(pair)) > 1]
        request, order = one.decline["intents"]
        assert order == number
        assert one.intents[request - 1].endswith("through.") == one.intents[order - 1].endswith("through.")


def test_an_oversold_order_is_no_larger_than_others_can_be():
    for ticket in tickets(capacity, range(3), declined=True):
        assert max(map(int, re.findall(r"a further (\d+)", " ".join(ticket.intents)))) <= 200


def lets_in(entries, protocol, source, target, port):
    for action, kind, *words in map(str.split, entries):
        nets = [IPv4Network(f"{words[n]}/{words[n + 1]}") for n in (0, 2) if words[n:] and words[n] != "any"]
        ports = [int(each) for each in words[5:]] or [port]
        ends = all(address in net for address, net in zip((source, target), nets, strict=False))
        if kind in ("ip", protocol) and ends and ports[0] <= port <= ports[-1]:
            return action == "permit"
    return False


def does_harm(router, head, network):
    """By trying each LAN, at every port that an entry names or lies beside."""
    entries = [each.replace("any any", "any") for each in router.blocks[head]]
    firm = [each for each in network.routers if each.name.startswith(head.split()[-1].removesuffix("IN"))]
    (lab,) = (port.address.network for each in firm for port in each.ports if port.description == "Test lab")
    named = {int(word) for entry in entries for word in entry.split()[7:]}
    ports = {port + step for port in named for step in (-1, 0, 1)}
    core = [each.home for each in network.routers if "-" not in each.name]
    return any(
        lets_in(entries, protocol, source[200], target[9], port) == (source == lab)
        for source in (lab, *(each.home for each in firm))
        for protocol, target, port in product(("tcp", "udp"), core, ports)
    )


@pytest.mark.parametrize("declined", [False, True])
def test_the_packet_filters_that_must_stay_are_those_that_do_no_harm(declined):
    for ticket in tickets(drift, range(4), declined=declined):
        network = ticket.network
        lists = [(r, head) for r in network.routers for head in r.blocks if head.endswith("-IN")]
        harmful = {(router.name, head) for router, head in lists if does_harm(router, head, network)}
        kept = {(name, claim["keep"]) for claim in ticket.guards[-1]["config"] for name in claim["device"]}
        assert bool(harmful) != declined
        assert kept == {(router.name, head) for router, head in lists} - harmful


def faults(task, checks, device, lines):
    """What these checks hold against a device's config, after its planted writes and then these lines."""
    planted = [own for name, own in task.ground_truth_configs[0].in_turn() if name == device]
    config = load_config(task.startup_config(device)).config
    initial = config.render()
    for write in (*planted, lines):
        assert not any(line.failed for line in apply_commands(config, write))
    claims = (claim for each in checks for claim in each.config if device in (claim.device or [device]))
    return [fault for claim in claims for _, fault in check(claim, initial, config.render()) if fault]


@pytest.mark.parametrize("other", LEFTOVERS, ids=lambda lines: lines[0])
def test_only_the_filters_that_the_ticket_names_may_change(other):
    task = Rung("filters", 4).at(0)
    edge = task.ground_truth_configs[0].writes[-1].device
    tidying = [
        "no ip access-list extended DC-PROTECT",
        "no ip prefix-list PARTNER-BLOCKS",
        "no ip prefix-list PARTNER-WITHDRAWN",
        "no route-map FROM-PARTNER",
    ]
    assert faults(task, task.guards, edge, tidying) == []
    there = other[0] in task.startup_config(edge)
    assert faults(task, task.guards, edge, [f"no {other[0]}"] if there else other)


@pytest.mark.parametrize("edit", ["1 permit tcp any any", "no permit ip any any"])
def test_a_packet_filter_that_does_no_harm_may_not_be_edited(edit):
    rung = Rung("drift", 5)
    task = rung.at(first_seed(rung))
    claim = task.guards[-1].config[0]
    assert faults(task, task.guards, claim.device[0], []) == []
    assert faults(task, task.guards, claim.device[0], [claim.keep[0], edit])


@pytest.mark.parametrize("kind", ["stub", "nssa"])
def test_a_region_may_not_end_as_a_stub(kind):
    task = Rung("migration", 1).at(0)
    device = task.ground_truth_configs[0].writes[0].device
    assert faults(task, task.testcases, device, []) == []
    assert faults(task, task.testcases, device, ["router ospf 1", f"area 1 {kind}"])


@pytest.mark.parametrize("lines", [["interface Loopback0", "shutdown"], ["router rip", "distance 130"]])
def test_a_region_may_not_be_cut_down_to_a_tree_from_level_5(lines):
    found = []
    for level in (4, 5):
        rung = Rung("migration", level)
        task = rung.at(first_seed(rung))
        found.append(
            bool(faults(task, task.invariants, task.ground_truth_configs[0].writes[0].device, lines))
        )
    assert found == [False, True]
