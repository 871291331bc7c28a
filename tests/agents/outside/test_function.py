import pytest

from orchestrator.errors import InputError
from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, run, write_pipeline

MODULE = f"""
import time

async def awaits(episode):
    assert episode.briefing["intents"][0] in episode.prompts["user"] and not hasattr(episode, "score")
    [update] = [tool["name"] for tool in episode.tools if "update" in tool["name"]]
    while not episode.done:
        await episode.call(update, device="R1", commands=[{ROUTE!r}])

def raises(episode):
    assert "no device" in episode.call("get-running-cfg", device="R9")["error"]["message"]
    raise KeyError("mine")

def hangs(episode):
    while "error" not in episode.call("get-topology"):
        pass
    time.sleep(600)

def takes_nothing():
    pass
"""


def pipeline(folder, *names):
    (folder / "mine.py").write_text(MODULE)
    agents = [{"name": name, "kind": "python", "function": name} for name in names]
    return write_pipeline(folder, agents=agents, limits={"steps": 2})


def test_a_function_is_scored_however_it_ends(tmp_path):
    path = pipeline(tmp_path, "mine:awaits", "mine:raises", "mine:hangs")
    trials = run(path, tmp_path / "run").trials
    assert [(trial.solved, trial.stop_reason, trial.efficiency.calls) for trial in trials] == [
        (True, "submitted", 2),
        (False, "crashed", 1),
        (False, "step_limit", 2),
    ]
    assert "KeyError: 'mine'" in open_run(tmp_path / "run").artefacts(trials[1]).logs["stderr"]
    (tmp_path / "mine.py").write_text(MODULE + "# edited")
    with pytest.raises(InputError, match="files of the agent"):
        run(path, tmp_path / "run")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("mine:absent", "no attribute 'absent'"),
        ("absent:solve", "No module named 'absent'"),
        ("mine:takes_nothing", "too many positional arguments"),
        ("mine.py:raises", "write it as module:name"),
    ],
)
def test_one_that_cannot_be_called_is_refused_before_any_trial(tmp_path, function, message):
    with pytest.raises(InputError, match=message):
        run(pipeline(tmp_path, function), tmp_path / "run")
