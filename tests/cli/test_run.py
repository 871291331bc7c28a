import json
import os
import select
import signal

import pytest

from tests.agents.endpoint import HANG, Endpoint
from tests.pipeline.support import (
    NOOP,
    QUIET,
    REFERENCE,
    events,
    eventually,
    netconfbench,
    started,
    task,
    write_pipeline,
)
from tests.support import shared


def test_the_drafts_example_scores_as_stated(tmp_path):
    done = netconfbench("run", shared("examples/pipeline.yaml"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    [out] = (tmp_path / "runs").iterdir()
    scores = {
        trial["agent"]: trial["scores"] for trial in json.loads((out / "results.json").read_text())["trials"]
    }
    assert {agent: each["testcase"] for agent, each in scores.items()} == {
        "next-hop": 1,
        "exit-interface": 1,
        "nothing": 0,
    }
    assert scores["exit-interface"]["command"] == 1
    assert scores["exit-interface"]["reasoning"] == pytest.approx(1, abs=1e-4)
    assert scores["nothing"]["reasoning"] is None
    assert "exit-interface" in done.stdout and "[3/3]" in done.stderr

    gated = netconfbench("run", shared("examples/pipeline.yaml"), "--out", out, "--fail-under", 0.5)
    assert gated.returncode == 1
    assert [line for line in gated.stderr.splitlines() if line.startswith("error") and "nothing" in line]


def test_bad_input_exits_with_2_and_makes_nothing(tmp_path):
    done = netconfbench("run", write_pipeline(tmp_path, repeat=2), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "did you mean 'repeats'" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "runs").exists()


def test_a_run_that_scores_nothing_exits_with_1(tmp_path):
    lacking = task(task_name="../<b>\x1b[2J", startup_configs={"R1": "router eigrp 1"})
    done = netconfbench("run", write_pipeline(tmp_path, tasks=[lacking], agents=[NOOP]), cwd=tmp_path)
    assert done.returncode == 1
    assert "no trial was scored" in done.stderr and "router eigrp 1" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_a_worker_asks_for_approval_at_the_terminal_that_started_the_run(tmp_path):
    path = write_pipeline(tmp_path, agents=[REFERENCE], approval={"writes": "all"}, metrics=["testcase"])
    person, terminal = os.openpty()
    arguments = ["run", path, "--out", tmp_path / "run", "--fail-under", 1]
    with started(*arguments, scratch=tmp_path / "tmp", stdin=terminal, **QUIET) as process:
        shown = b""
        while b"Approve?" not in shown:
            assert select.select([person], [], [], 120)[0], shown
            shown += os.read(person, 1000)
        os.write(person, b"y\n")
        assert process.wait(120) == 0
    os.close(person)
    os.close(terminal)
    assert b"reference on static wants to send to R1" in shown


@pytest.mark.long
def test_thirty_two_trials_wait_on_a_slow_model_within_its_cap(tmp_path):
    out = tmp_path / "run"
    with Endpoint(HANG) as endpoint:
        model = endpoint.model(max_concurrent=8)
        path = write_pipeline(tmp_path, agents=[{"name": "a", "kind": "react", "model": model}], repeats=32)
        with started("run", path, "--out", out, "--jobs", 32, scratch=tmp_path / "tmp", **QUIET) as process:
            eventually(lambda: len(list(out.rglob("transcript.jsonl"))) == 32, "32 prompts", 600)
            eventually(lambda: len(endpoint.requests) >= 8, "8 requests")
            assert (len(endpoint.requests), events(out, "trial ended")) == (8, [])
            assert process.signal(signal.SIGTERM) == 130
    assert json.loads((out / "results.json").read_text())["pending"] == 32
