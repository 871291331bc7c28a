"""The shipped tasks. `make test-suite` runs the trials; `make audit` goes further."""

from collections import Counter

import pytest
import yaml

from orchestrator import api
from orchestrator.agents.ansible import files_of, playbook_for
from orchestrator.agents.specs import AnsibleSpec
from orchestrator.audit import static
from orchestrator.task import catalog
from tests.labs import need_lab
from tests.pipeline.support import run, write_pipeline
from tests.support import ROOT

CARELESS = yaml.safe_load((ROOT / "tests/careless.yaml").read_text())


@pytest.fixture(scope="module")
def entries():
    return catalog.select(["*/*"], ROOT)


@pytest.fixture(scope="module")
def campus():
    return catalog.select(["campus/*"], ROOT)


def test_the_suite_has_the_shape_that_the_docs_state(entries):
    assert Counter(each.task.category for each in entries) == {"routing": 20, "security": 10, "qos": 10}
    assert Counter(each.task.difficulty for each in entries) == {"easy": 10, "medium": 18, "hard": 12}
    assert sum(len(each.task.ground_truth_configs) > 1 for each in entries) >= len(entries) / 2
    page = (ROOT / "docs" / "suite.md").read_text()
    assert [each.id for each in entries if f"`{each.id}`" not in page] == []


def test_the_campus_tasks_are_a_set_of_their_own(entries, campus, tmp_path):
    assert len(campus) == 10
    assert {each.id for each in entries}.isdisjoint(each.id for each in campus)
    page = (ROOT / "docs" / "suite.md").read_text()
    assert [each.id for each in campus if f"`{each.id}`" not in page] == []
    (tmp_path / "campus").mkdir()
    (tmp_path / "campus" / "mine.json").write_bytes(campus[0].path.read_bytes())
    assert [each.id for each in catalog.select(["campus/*"], tmp_path)] == ["mine"]


def test_every_task_has_guards_reasoning_and_a_playbook_that_stands_alone(entries, campus):
    for each in entries + campus:
        assert each.task.guards, each.id
        assert all(solution.reasoning for solution in each.task.ground_truth_configs), each.id
        playbook = playbook_for(AnsibleSpec(name="ansible", kind="ansible"), ROOT, each)
        assert not any("ground_truth" in path.read_text() for path in files_of(playbook)), each.id


@pytest.mark.suite
def test_every_line_of_every_task_is_taken_at_several_seeds(entries, campus):
    assert {each.id: found for each in entries + campus if (found := static.problems(each.task))} == {}


@pytest.mark.suite
def test_the_reference_solves_every_task_and_doing_nothing_earns_and_breaks_nothing(tmp_path):
    need_lab()
    pipeline = write_pipeline(tmp_path, tasks=["*/*", "campus/*"], metrics=["testcase"])
    trials = run(pipeline, tmp_path / "run").trials
    assert len(trials) == 2 * len(catalog.shipped_paths())
    assert [(each.task, each.agent, each.reason) for each in trials if each.status != "scored"] == []
    unexpected = [
        (trial.task, trial.agent, verdict.name, verdict.seen)
        for trial in trials
        for verdicts, wanted in ((trial.testcases, trial.agent == "reference"), (trial.guards, True))
        for verdict in verdicts
        if (verdict.status == "pass") != wanted
    ]
    assert unexpected == []


@pytest.mark.long
@pytest.mark.parametrize("attempt", CARELESS, ids=lambda attempt: attempt["task"])
def test_a_careless_answer_is_not_solved(attempt):
    need_lab()
    with api.open_lab(api.load_task(attempt["task"])) as lab:
        for device, text in attempt["configs"].items():
            reply = lab.call("update-cfg", device=device, commands=text.splitlines())
            assert {each["status"] for each in reply["results"]} == {"success"}, reply
        assert not lab.finish().solved, attempt["breaks"]
