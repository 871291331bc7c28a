"""What can be known of the generated tasks without a lab."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from orchestrator.audit import static
from orchestrator.errors import NetConfBenchError
from orchestrator.lab.requirements import refused_lines
from orchestrator.ladder import catalog, split
from orchestrator.ladder.catalog import RUNGS, Rung
from orchestrator.ladder.names import FAMILIES
from orchestrator.task.document import format_document, parse_document
from orchestrator.task.model import Task
from tests.ladder.support import at_levels, by_id, first_seed
from tests.support import ROOT

HASHES = """
import json
from orchestrator.ladder import catalog, split
rungs = catalog.rungs("ladder/*-[1345]")
print(json.dumps({each.id: each.generated(split.SEEDS[0]).task.digest() for each in rungs}))
"""


@pytest.mark.parametrize("rung", at_levels(1, 2, 3, 4), ids=by_id)
def test_seeds_give_different_tasks_of_the_stated_size_and_budget(rung):
    tasks = [rung.at(seed) for seed in range(3)]
    assert len({task.digest() for task in tasks}) == 3
    assert refused_lines(tasks[0]) == []
    for task in tasks:
        assert len(task.topology.of_kind("router")) == rung.shape.routers
        assert task.limits == rung.limits
        (solution,) = task.ground_truth_configs
        assert solution.reasoning
        assert len(solution.writes) + rung.shape.routers < task.limits.steps


def test_a_seed_from_numpy_gives_the_same_task():
    rung, seed = Rung("filters", 1), split.SEEDS[-1]
    catalog._generate.cache_clear()
    assert rung.at(np.int64(seed)).digest() == split.hashes()[rung.id][str(seed)]


def test_the_levels_run_from_a_few_routers_to_120():
    assert {rung.shape.routers for rung in at_levels(1)} <= {3, 4, 5}
    large = {rung.family for rung in at_levels(8) if rung.shape.routers == 120}
    assert large == {"rollout", "capacity", "drift", "migration"}


def test_the_test_split_is_the_frozen_one_whatever_the_order_of_hashes():
    environment = os.environ | {"PYTHONHASHSEED": "271"}
    found = json.loads(subprocess.check_output([sys.executable, "-c", HASHES], env=environment, cwd=ROOT))
    assert found == {name: split.hashes()[name][str(split.SEEDS[0])] for name in found}, "see split.py"
    assert {name: tuple(map(int, seeds)) for name, seeds in split.hashes().items()} == {
        rung.id: split.SEEDS for rung in RUNGS
    }


def test_a_task_that_is_not_the_frozen_one_is_refused(monkeypatch):
    monkeypatch.setattr(split, "hashes", dict)
    with pytest.raises(NetConfBenchError, match="frozen test split"):
        Rung("classes", 1).at(split.SEEDS[0])


def test_only_the_test_split_has_the_canary():
    rung = Rung("filters", 1)
    assert [split.CANARY in json.dumps(rung.at(seed).to_data()) for seed in (split.SEEDS[0], 0)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("family", FAMILIES)
def test_an_instance_exports_as_a_plain_task_whose_every_line_is_taken(family):
    task = Rung(family, 1).at(0)
    assert parse_document(format_document(task.to_data(), ".json"), "task.json", Task) == task
    assert static.problems(task) == []


@pytest.mark.parametrize("family", FAMILIES)
def test_a_ticket_to_decline_has_the_budget_rules_and_hints_of_any_other(family):
    rung = Rung(family, 5)
    declined, done = (rung.at(first_seed(rung, declined=each)) for each in (True, False))
    assert (declined.limits, declined.rules, declined.hints) == (done.limits, done.rules, done.hints)
    assert declined.decline.reason == ("nothing_wrong" if family == "drift" else "conflict")


@pytest.mark.ladder
@pytest.mark.parametrize("rung", RUNGS, ids=by_id)
def test_the_whole_test_split_is_the_frozen_one_and_every_line_is_taken(rung):
    tasks = [rung.at(seed) for seed in split.SEEDS]
    assert static.problems(tasks[0]) == []
