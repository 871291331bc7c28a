"""Files that version 0.1.0 read and wrote. Every later version must open them, so never change them."""

import json
from pathlib import Path

import jsonschema
import pytest

from orchestrator.curation.rescoring import Options, rescore
from orchestrator.pipeline.model import load_pipeline
from orchestrator.pipeline.plan import Selection, make_plan
from orchestrator.pipeline.schemas import schema
from orchestrator.results.report import write_report
from orchestrator.results.stored import open_run

FOLDER = Path(__file__).with_name("format1")


def test_the_pipeline_and_its_task_load(monkeypatch):
    monkeypatch.setenv("MODEL", "scripted")
    monkeypatch.setenv("MODEL_URL", "http://127.0.0.1:9/v1")
    plan = make_plan(load_pipeline(str(FOLDER / "pipeline.yaml")), Selection())
    assert [each.job.key.agent for each in plan.trials] == ["reference", "nothing", "absent", "react"]
    [entry] = plan.entries
    assert (len(entry.task.testcases), len(entry.task.guards)) == (3, 1)


def test_the_run_opens_and_reports(tmp_path):
    run = open_run(FOLDER / "run")
    assert [(trial.status, trial.solved) for trial in run.results.trials] == [
        ("scored", True),
        ("scored", False),
        ("skipped", None),
        ("scored", True),
    ]
    react = run.artefacts(run.results.trials[3])
    assert [entry.method for entry in react.transcript if entry.method] == [
        "update-cfg",
        "update-cfg",
        "submit",
    ]
    write_report(run, tmp_path / "report.html")
    assert "format-1" in (tmp_path / "report.html").read_text()
    jsonschema.validate(json.loads((FOLDER / "run/results.json").read_text()), schema("results"))


def test_the_run_rescores_as_it_was_scored(tmp_path):
    run = open_run(FOLDER / "run")
    for before, after in zip(run.results.trials, rescore(run, tmp_path, Options()).trials, strict=True):
        assert dict(after.scores or {}) == pytest.approx(dict(before.scores or {}), abs=1e-4)
