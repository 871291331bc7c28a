import json

import pytest

from tests.pipeline.support import NOOP, netconfbench, task, write_pipeline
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
