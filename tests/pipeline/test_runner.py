import json
import shutil
import stat

import pytest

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


def test_the_trials_of_an_edited_task_are_not_used_again(first, out):
    edited = task(testcases=[{"name": "link", "device": "R1", "expected_result": {"prefix": "192.0.2.0/30"}}])
    again = run(write_pipeline(out.parent, edited, agents=[NOOP]), out)
    assert [(trial.agent, trial.solved) for trial in again.trials] == [("noop", True)]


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
