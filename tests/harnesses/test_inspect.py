import json
import math
import subprocess
import sys

import inspect_ai
import pytest
from inspect_ai.agent import react
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import basic_agent, generate

from netconfbench.inspect import bench, tools
from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, descendants, kill_lab, labs, task
from tests.support import ROOT

WRITE = ("update_config", {"device": "R1", "commands": [ROUTE]})


def model(*steps):
    """A step is a call, a text, or a function that gives one."""
    remaining = iter(steps)

    def reply(*_):
        step = next(remaining)
        step = step() if callable(step) else step
        make = ModelOutput.from_content if isinstance(step, str) else ModelOutput.for_tool_call
        output = make("mock", *([step] if isinstance(step, str) else step))
        output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return output

    return get_model("mockllm/model", custom_outputs=reply, memoize=False)


@pytest.fixture
def sample(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    others = set(descendants())

    def sample(model, data=None, steps=None, **options):
        (tmp_path / "static.json").write_text(json.dumps(data or task()))
        made = bench(str(tmp_path / "static.json"), steps=steps, out=str(tmp_path / "run"))
        [log] = inspect_ai.eval(made, model=model, log_dir=str(tmp_path / "logs"), display="none", **options)
        assert not labs(others)
        return log.samples[0]

    return sample


def test_the_command_line_finds_the_task_by_name(tmp_path):
    command = [sys.executable, "-P", ROOT / "tests/harnesses/by_name.py", ROOT / "examples/task.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_seeds_may_come_as_the_command_line_gives_them():
    samples = bench("routing/static-backup", seeds=["0", "2"]).dataset
    assert [each.id for each in samples] == ["routing/static-backup", "routing/static-backup#2"]


@pytest.mark.parametrize(
    ("solver", "last"),
    [
        (lambda: None, ("submit", {"reasoning": "A route."})),
        (generate, "Done."),
        (basic_agent, ("submit", {"answer": "Done."})),
        (lambda: react(tools=tools()), ("submit", {"answer": "Done."})),
    ],
)
def test_any_solver_can_solve_it(sample, solver, last):
    done = sample(model(("get_running_config", {"device": "R9"}), WRITE, last), solver=solver())
    assert {name: score.value for name, score in done.scores.items()} == {
        "reward": 1,
        "testcase": 1,
        "solved": 1,
    }
    assert next(iter(done.scores)) == "reward"
    assert "no device 'R9'" in next(each for each in done.messages if each.role == "tool").error.message


def test_the_budget_ends_it_and_the_episode_is_recorded(sample, tmp_path):
    score = sample(model(*[("get_topology", {})] * 2), steps=2).scores["reward"]
    assert (score.value, score.metadata["stop_reason"]) == (0, "step_limit")
    assert "R1 has the route" in score.explanation
    [trial] = open_run(tmp_path / "run").results.trials
    assert (trial.agent, trial.solved, trial.efficiency.calls) == ("mockllm/model", False, 2)


def test_a_fault_of_the_lab_is_unscored(sample):
    others = set(descendants())
    assert math.isnan(sample(model(lambda: kill_lab(others) or WRITE)).scores["reward"].value)
    score = sample(model(), task(startup_configs={"R1": "router eigrp 1"})).scores["reward"]
    assert math.isnan(score.value) and "eigrp" in score.explanation


def test_a_model_that_fails_leaves_no_lab_and_no_score(sample, tmp_path):
    assert "ZeroDivisionError" in sample(model(WRITE, lambda: 1 / 0)).error.traceback
    assert [trial.status for trial in open_run(tmp_path / "run").results.trials] == ["error"]
