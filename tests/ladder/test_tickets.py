"""That a ticket does not give its answer away, and that the configs are held to the limits that it states."""

import re
from itertools import combinations

import pytest

from orchestrator.evaluation.claims.config import check
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.ladder.catalog import Rung
from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families import capacity, classes, filters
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
        (carrier,), conflicts = ticket.network.closed, []
        for line in (cable for cable in ticket.network.cables if cable.a.router is carrier):
            site, policy = line.b.router.name, line.a.lines[-1].split()[-1]
            kbps = int(carrier.blocks[f"policy-map {policy}"][-1].split()[-1]) // 1000
            asked = {
                number: int(match[1])
                for number, intent in enumerate(ticket.intents, 1)
                if (match := re.match(rf"{site}: guarantee (\d+)", intent))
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
