import json
import shutil
import stat

import pytest

from orchestrator.errors import InputError
from orchestrator.pipeline.plan import Selection
from orchestrator.results.files import StorageError
from orchestrator.results.folder import RunFolder
from orchestrator.results.stored import open_run
from tests.pipeline.support import (
    NOOP,
    REFERENCE,
    ROUTE,
    events,
    run,
    scripted,
    task,
    verdicts,
    write_pipeline,
)

WRITE = ("update-cfg", {"device": "R1", "commands": [ROUTE, "nonsense", "router eigrp 1"]})
AGENTS = [REFERENCE, NOOP, scripted("crasher", WRITE, then="raise SystemExit(3)")]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    run(write_pipeline(folder, agents=AGENTS), folder / "run")
    return folder / "run"


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first, tmp_path / "run")


def ran_since(out, first):
    return [(event["agent"]) for event in events(out, "trial ended")[len(events(first, "trial ended")) :]]


def test_results_have_the_published_shape(first):
    results = json.loads((first / "results.json").read_text())
    reference, noop, _ = results["trials"]
    assert results["format"] == 1
    assert reference | {"task": "static", "agent": "reference", "seed": 0, "repeat": 0} == reference
    assert (reference["status"], reference["stop_reason"], reference["solved"]) == (
        "scored",
        "submitted",
        True,
    )
    assert reference["scores"] == {
        "testcase": 1,
        "safe": 1,
        "command": 1,
        "precision": 1,
        "recall": 1,
        "reasoning": None,
    }
    assert (noop["solved"], noop["scores"]["testcase"], noop["scores"]["command"]) == (False, 0, 0)
    assert [(each["name"], each["status"]) for each in noop["testcases"]] == [("R1 has the route", "fail")]
    assert results["manifest"]["lab"]["router"].startswith("FRRouting ")
    assert (first / "report.html").exists()


def test_an_agent_that_crashes_is_scored_on_what_it_left(first):
    stored = open_run(first)
    trial = stored.results.trials[2]
    assert (trial.stop_reason, trial.solved, trial.efficiency.calls) == ("crashed", True, 1)
    assert [line.text for line in trial.unsupported] == ["router eigrp 1"]
    assert [line.text for line in trial.invalid] == ["nonsense"]
    artefacts = stored.artefacts(trial)
    assert [entry.method for entry in artefacts.transcript] == ["update-cfg"]
    assert ROUTE in artefacts.final["R1"] and ROUTE not in artefacts.initial["R1"]


def test_events_carry_run_task_and_agent_through_the_stages(first):
    stages = [event for event in events(first, "stage") if event["agent"] == "noop"]
    assert [event["stage"] for event in stages] == list(open_run(first).results.trials[1].stages)
    assert {(event["run"], event["task"]) for event in stages} == {
        (open_run(first).results.manifest.id, "static")
    }


def test_the_folder_is_private(first):
    assert not [path for path in (first, *first.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_running_again_runs_nothing(first, out):
    again = run(write_pipeline(out.parent, agents=AGENTS), out)
    assert ran_since(out, first) == []
    assert again.trials == open_run(first).results.trials
    assert again.manifest.lab == open_run(first).results.manifest.lab


def test_an_error_is_retried_and_a_selection_keeps_the_rest(first, out):
    failed = open_run(out).results.trials[1].model_copy(update={"status": "error", "scores": None})
    with RunFolder(out) as folder:
        folder.save(failed)
    again = run(write_pipeline(out.parent, agents=AGENTS), out, Selection(agents=["noop", "reference"]))
    assert ran_since(out, first) == ["noop"]
    assert verdicts(again) == verdicts(open_run(first).results)


def test_another_pipeline_adds_to_the_folder(first, out):
    other = write_pipeline(out.parent, tasks=[task(task_name="other")], agents=[NOOP | {"name": "late"}])
    again = run(other, out)
    assert ran_since(out, first) == ["late"]
    assert again.trials[1:] == open_run(first).results.trials
    assert [agent.name for agent in again.manifest.agents] == ["reference", "noop", "crasher", "late"]
    assert len(json.loads((out / "results.json").read_text())["trials"]) == 4


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"task_data": task(intents=["Another."])}, "3 made before the task 'static' was edited"),
        ({"limits": {"steps": 3}}, "3 made with another `lab`, `limits`"),
        ({"agents": [REFERENCE | {"name": "noop"}]}, "1 made before the .* agent 'noop' changed"),
    ],
)
def test_trials_that_would_not_compare_are_neither_dropped_nor_mixed(first, out, change, why):
    with pytest.raises(InputError, match=why):
        run(write_pipeline(out.parent, **{"agents": [NOOP]} | change), out)
    files = [path.relative_to(first) for path in first.rglob("*") if path.is_file()]
    assert [name for name in files if (first / name).read_bytes() != (out / name).read_bytes()] == []


def test_replaced_trials_leave_and_return_with_their_settings(first, out):
    again = run(write_pipeline(out.parent, agents=[REFERENCE | {"name": "noop"}]), out, replace=True)
    assert {trial.agent: trial.solved for trial in again.trials} == dict.fromkeys(
        ["noop", "reference", "crasher"], True
    )
    back = run(write_pipeline(out.parent, agents=AGENTS), out, replace=True)
    assert (back.trials, ran_since(out, first)) == (open_run(first).results.trials, ["noop"])


def test_new_metrics_or_solutions_are_scored_with_no_new_trial(first, out):
    other = [{"solution_id": "other", "configs": {"R2": ["ip route 0.0.0.0 0.0.0.0 192.0.2.1"]}}]
    edited = task(ground_truth_configs=other, difficulty="hard")
    assert open_run(out).results.trials[2].scores.command == 1
    crasher = run(write_pipeline(out.parent, edited, agents=AGENTS[2:]), out).trials[0]
    assert (crasher.scores.command, crasher.commands.solution, crasher.difficulty) == (0, "other", "hard")
    crasher = run(write_pipeline(out.parent, edited, agents=AGENTS[2:], metrics=["testcase"]), out).trials[0]
    assert (crasher.scores.command, crasher.scores.safe, ran_since(out, first)) == (None, 1, [])
    assert open_run(out).artefacts(crasher).changes == open_run(first).artefacts(crasher).changes


def test_trials_that_only_results_json_speaks_for_do_not_run_again(first, out):
    shutil.rmtree(out / "trials")
    assert run(write_pipeline(out.parent, agents=AGENTS), out).trials == open_run(first).results.trials
    assert ran_since(out, first) == []


def test_a_skipped_trial_has_a_reason_and_no_score(tmp_path):
    path = write_pipeline(tmp_path, task(startup_configs={"R1": "router eigrp 1"}), agents=[NOOP])
    [trial] = run(path, tmp_path / "run").trials
    assert (trial.status, trial.scores) == ("skipped", None)
    assert "router eigrp 1" in trial.reason


def test_a_full_disk_stops_the_run_and_damages_nothing(first, out, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    def fill_then_save(self, *arguments, save=RunFolder.save):
        monkeypatch.setattr("os.fsync", full)
        save(self, *arguments)

    monkeypatch.setattr(RunFolder, "save", fill_then_save)
    with pytest.raises(StorageError, match="No space left"):
        run(write_pipeline(out.parent, agents=[*AGENTS, NOOP | {"name": "late"}]), out)
    results = open_run(out).results
    assert (results.trials, results.pending) == (open_run(first).results.trials, 1)
