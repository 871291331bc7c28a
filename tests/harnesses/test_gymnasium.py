import json
import re

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import netconfbench.gymnasium  # noqa: F401
from orchestrator import api
from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, descendants, kill_lab, labs, task
from tests.support import ROOT

WRITE = json.dumps({"method": "update-cfg", "params": {"device": "R1", "commands": [ROUTE]}})
SUBMIT = json.dumps({"method": "submit"})


@pytest.fixture
def path(tmp_path):
    (tmp_path / "static.json").write_text(json.dumps(task(startup_configs=without_ospf())))
    return tmp_path / "static.json"


def without_ospf():
    return {name: f"{config}no router ospf 1\n" for name, config in task()["startup_configs"].items()}


def test_the_documented_episode_runs(capsys):
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/harnesses.md").read_text(), re.DOTALL)[-1], {})
    assert capsys.readouterr().out == "0.0 True False\n"


def test_it_passes_gymnasiums_own_check(path):
    with gymnasium.make("NetConfBench-v0", tasks=path, seeds=range(5)) as env:
        check_env(env.unwrapped, skip_render_check=True)


def test_an_episode_ends_by_submitting_or_by_its_budget_and_can_be_recorded(path, tmp_path):
    with gymnasium.make("NetConfBench-v0", tasks=path, steps=2, out=tmp_path / "run") as env:
        observation, info = env.reset()
        assert (json.loads(observation)["intents"], info) == (
            task()["intents"],
            {"task": "static", "seed": 0},
        )
        assert "there is no method" in env.step("[not a request")[0]
        assert env.step(WRITE)[1:4] == (1, False, True)
        env.reset()
        assert env.step(SUBMIT)[1:] == (
            0,
            True,
            False,
            {"testcase": 0, "solved": False, "stop_reason": "submitted"},
        )
    assert [trial.solved for trial in open_run(tmp_path / "run").results.trials] == [True, False]


def test_a_fault_of_the_lab_is_no_reward(path):
    others = set(descendants())
    with gymnasium.make("NetConfBench-v0", tasks=path) as env:
        env.reset()
        kill_lab(others)
        with pytest.raises(api.LabError):
            env.step(WRITE)
        env.reset()
        assert "success" in env.step(WRITE)[0]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_it_runs_vectorised(path, mode):
    others = set(descendants())
    envs = gymnasium.make_vec("NetConfBench-v0", 2, mode, tasks=path)
    try:
        first, _ = envs.reset(seed=1)
        observations, *_ = envs.step((WRITE, json.dumps({"method": "get-topology"})))
        assert [next(iter(json.loads(each))) for each in (*first, *observations)] == [
            *["intents"] * 2,
            "results",
            "topology",
        ]
        _, rewards, terminated, _, _ = envs.step((SUBMIT, SUBMIT))
        assert (rewards.tolist(), terminated.all()) == ([1, 0], True)
        assert envs.step((SUBMIT, SUBMIT))[0] == first
    finally:
        envs.close()
    assert not labs(others)
