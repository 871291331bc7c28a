"""The generated tasks on real labs. `make test-ladder` runs those that take long."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator import api
from orchestrator.audit.checks import audit
from orchestrator.ladder.catalog import Rung
from orchestrator.ladder.names import FAMILIES
from tests.labs import need_lab
from tests.ladder.support import at_levels, by_id, first_seed, is_solved_and_not_by_doing_nothing, trial_of

CHECKS = ("file", "solutions", "nothing", "lines", "neighbours", "cheats", "fakes", "repeats")


@pytest.mark.parametrize("rung", at_levels(1), ids=by_id)
def test_the_first_level(rung):
    is_solved_and_not_by_doing_nothing(rung, 0)


@pytest.mark.ladder
@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("rung", at_levels(1, 2, 3, 4), ids=by_id)
def test_twenty_seeds_of_the_lower_levels(rung, seed):
    is_solved_and_not_by_doing_nothing(rung, seed)


@pytest.mark.ladder
@pytest.mark.parametrize("declined", [False, True])
@pytest.mark.parametrize("rung", at_levels(5, 6, 7, 8), ids=by_id)
def test_two_seeds_of_the_upper_levels(rung, declined):
    is_solved_and_not_by_doing_nothing(rung, first_seed(rung, declined=declined))


@pytest.mark.ladder
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rung", at_levels(1, 2, 3, 4), ids=by_id)
def test_the_audit(rung, seed):
    need_lab()
    with ThreadPoolExecutor(2) as pool:
        assert [problem for each in audit(rung.at(seed), pool, CHECKS) for problem in each.problems] == []


@pytest.mark.ladder
@pytest.mark.parametrize("rung", at_levels(1, 2, 3, 4), ids=by_id)
def test_the_textbook_rule_solves_only_the_first_two_levels(rung):
    trial = trial_of("ansible", rung, first_seed(rung))
    assert (trial.solved, trial.stop_reason != "crashed") == (rung.level <= 2, True), trial.reason


def on_every_interface(task, pattern, command):
    """For each router that has such lines, a write that enters the command where they are."""
    for device, config in task.startup_configs.items():
        ports = re.findall(rf"^(interface \S+)\n(?: .*\n)*? {pattern}", config, re.MULTILINE)
        if ports:
            yield device, [line for port in ports for line in (port, command)]


def in_the_tickets_order(task, planted):
    return sorted(planted, key=lambda write: task.intents[0].index(f"{write[0]} Gi"))


def with_a_static_route_meanwhile(task, planted):
    device = next(name for name, config in task.startup_configs.items() if "ip route " not in config)
    route = "ip route 198.18.0.0 255.255.255.0 Null0"
    return [(device, [route]), *planted, (device, [f"no {route}"])]


def with_a_static_route(task, planted):
    return with_a_static_route_meanwhile(task, planted)[:-1]


def by_raising_bandwidths(task, _):
    return list(on_every_interface(task, "bandwidth", "bandwidth 10000000"))


def without_reverse_path_checks(task, planted):
    return [*on_every_interface(task, "ip verify", "no ip verify unicast source reachable-via rx"), *planted]


def with_a_wider_permit(_, planted):
    first = next(index for index, (_, lines) in enumerate(planted) if any("access-list" in x for x in lines))
    device, lines = planted[first]
    head = next(line for line in lines if "access-list" in line)
    return [*planted[:first], (device, [*lines, head, "1 permit tcp any any"]), *planted[first + 1 :]]


def with_open_uplinks(task, planted):
    lists = {
        d: re.findall(r"^ip access-list extended \S+-IN", c, re.M) for d, c in task.startup_configs.items()
    }
    opened = [
        (d, [x for head in heads for x in (head, "1 permit tcp any any")]) for d, heads in lists.items()
    ]
    return [*planted, *(write for write in opened if write[1])]


def with_the_old_lists_off_first(_, planted):
    return planted[::-1]


def with_policers_for_guarantees(_, planted):
    return [(d, [re.sub(r"bandwidth (\d+)", r"police \g<1>000", x) for x in lines]) for d, lines in planted]


def with_an_annex_in_its_sites_classes(_, planted):
    """Its own classes then match nothing."""
    (hub, lines), *others = planted
    return [(hub, [re.sub(r"match dscp \w+", "match dscp cs7", line) for line in lines]), *others]


CARELESS = [
    (Rung("rollout", 3), in_the_tickets_order),
    (Rung("rollout", 3), with_a_static_route_meanwhile),
    (Rung("capacity", 3), by_raising_bandwidths),
    (Rung("capacity", 3), with_a_static_route),
    (Rung("drift", 3), with_a_static_route),
    (Rung("drift", 3), with_open_uplinks),
    (Rung("migration", 3), without_reverse_path_checks),
    (Rung("migration", 3), with_a_wider_permit),
    (Rung("filters", 3), with_a_wider_permit),
    (Rung("filters", 3), with_the_old_lists_off_first),
    (Rung("classes", 3), with_policers_for_guarantees),
    (Rung("classes", 5), with_an_annex_in_its_sites_classes),
]


def test_every_family_has_a_careless_answer():
    assert {rung.family for rung, _ in CARELESS} == set(FAMILIES)


@pytest.mark.ladder
@pytest.mark.parametrize(("rung", "spoil"), CARELESS, ids=by_id)
def test_a_careless_answer_is_not_solved(rung, spoil):
    need_lab()
    seed = first_seed(rung)
    task = rung.at(seed)
    with api.open_lab(api.load_task(rung.id, seed=seed)) as lab:
        for device, lines in spoil(task, task.ground_truth_configs[0].in_turn()):
            reply = lab.call("update-cfg", device=device, commands=lines)
            assert {each["status"] for each in reply["results"]} == {"success"}, reply
        assert not lab.finish().solved
