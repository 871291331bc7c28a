"""The ladder through the command line, the API and pipelines."""

import json

import pytest
from click.testing import CliRunner

from orchestrator import api
from orchestrator.cli.tasks import command as tasks
from orchestrator.curation.merging import merge
from orchestrator.curation.rescoring import Options, rescore
from orchestrator.episode.conditions import Conditions, open_budget
from orchestrator.errors import InputError
from orchestrator.hosting.attempts import job_for
from orchestrator.ladder import catalog, split
from orchestrator.ladder.catalog import RUNGS, Rung
from orchestrator.pipeline.climbing import Climb
from orchestrator.pipeline.model import load_pipeline
from orchestrator.pipeline.plan import Selection, make_plan
from orchestrator.results.model import Scores, Trial
from orchestrator.results.stored import open_run
from orchestrator.task.catalog import suite_ids
from tests.labs import need_lab
from tests.pipeline.support import NOOP, run, write_pipeline


@pytest.fixture
def no_generating(monkeypatch):
    monkeypatch.setattr(Rung, "generated", lambda *_: pytest.fail("a task was generated"))


def test_the_ladder_is_listed_only_by_its_name(no_generating):
    rows = json.loads(CliRunner().invoke(tasks, ["list", "ladder/*", "--json"]).output)
    assert [row["id"] for row in rows] == [rung.id for rung in RUNGS]
    assert len(rows) == 48
    assert [catalog.rungs(glob) for glob in ("*", "*/*", "*rollout*")] == [[], [], []]
    assert api.list_tasks() == suite_ids()


def test_a_wrong_name_is_explained(tmp_path):
    with pytest.raises(InputError, match="did you mean 'ladder/rollout-"):
        catalog.load("ladder/rollout-9", tmp_path)


def test_the_seed_picks_the_same_instance_for_the_api_and_an_export():
    exported = json.loads(CliRunner().invoke(tasks, ["export", "ladder/filters-2", "--seed", "7"]).output)
    first = api.load_task("ladder/filters-2")
    assert api.load_task(first, seed=7).intents == api.load_task(exported).intents != first.intents
    assert exported["intents"][0] in api.prompts(api.load_task(first, seed=7))["user"]


@pytest.mark.parametrize(
    ("name", "given", "steps"),
    [("ladder/classes-1", None, 25), ("ladder/classes-1", 7, 7), ("qos/per-site-queues", None, 10**9)],
)
def test_outside_a_pipeline_a_generated_task_brings_its_own_steps(name, given, steps):
    job = job_for(catalog.load(name), 0, "mine", Conditions(limits=open_budget(given, None)))
    assert job.conditions.limits.for_task(job.task).steps == steps


def test_the_shipped_pipeline_climbs_the_test_split_and_plans_without_generating(no_generating):
    need_lab()
    source = load_pipeline("ladder")
    assert (source.pipeline.seeds, bool(source.pipeline.climb)) == (split.SEEDS, True)
    trials = make_plan(source, Selection(agents=["ansible"])).trials
    assert len({each.key.fingerprint for each in trials if not each.skip}) == 48 * len(split.SEEDS)


@pytest.mark.parametrize(
    ("levels", "leaves"),
    [
        (["11", "00", "00"], True),
        (["00", "00", "11"], True),
        (["00", "01", "00"], False),
        (["11", "0e", "00"], False),
    ],
)
def test_an_agent_leaves_after_two_levels_in_a_row_with_nothing_solved(tmp_path, levels, leaves):
    need_lab()
    path = write_pipeline(tmp_path, tasks=["ladder/drift-[1-4]"], seeds=[0, 1], agents=[NOOP], climb=2)
    planned = make_plan(load_pipeline(str(path)), Selection()).trials
    climb = Climb(2, [each.key for each in planned], ())
    waves = [wave for wave in climb.waves(planned) if wave]
    for wave, outcomes in zip(waves, levels, strict=False):
        for each, outcome in zip(wave, outcomes, strict=True):
            scored = {"status": "scored", "solved": outcome == "1", "scores": Scores(testcase=0)}
            climb.note(Trial(**dict(each.key), **({"status": "error"} if outcome == "e" else scored)))
    assert [bool(climb.forfeit(each)) for each in waves[3]] == [leaves] * 2


def test_a_run_that_climbs_resumes_merges_and_is_rescored(tmp_path, monkeypatch):
    need_lab()
    keys = {"tasks": ["ladder/rollout-[1-3]"], "seeds": [3], "agents": [NOOP], "metrics": ["testcase"]}
    path = write_pipeline(tmp_path, climb=1, **keys)
    first = run(path, tmp_path / "run")
    assert [(t.status, t.forfeited) for t in first.trials] == [("scored", False), *[("skipped", True)] * 2]
    assert (first.manifest.suite.version, first.manifest.suite.ladder) == (None, split.VERSION)
    stored = open_run(tmp_path / "run")
    assert stored.artefacts(first.trials[0]).task == Rung("rollout", 1).at(3).to_data()
    assert run(path, tmp_path / "run").trials == first.trials
    assert merge([stored, stored], tmp_path / "merged").trials == first.trials
    again = rescore(stored, tmp_path / "again", Options(current_tasks=True))
    assert [trial.scores for trial in again.trials] == [trial.scores for trial in first.trials]
    monkeypatch.setattr(split, "VERSION", "later")
    assert rescore(stored, tmp_path / "later", Options()).manifest.suite == first.manifest.suite
