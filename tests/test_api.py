import re

import pytest

from orchestrator import api
from tests.pipeline.support import ROUTE, all_end, descendants, task
from tests.support import ROOT


def test_the_documented_loop_runs(capsys):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out == "seed 0: reward 0.0\nseed 1: reward 0.0\n"


def test_every_public_name_is_documented():
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in api.__all__ if f"`{name}" not in page] == []


def test_an_episode_from_first_step_to_reset():
    others = set(descendants())
    with api.open_lab(api.load_task(task()), steps=2) as lab:
        assert "no device 'R9'" in lab.call("get-running-cfg", device="R9")["error"]["message"]
        assert lab.call("update-cfg", device="R1", commands=[ROUTE])["results"][0]["status"] == "success"
        score = lab.score()
        assert (score.testcase, score.solved, score.testcases[0].passed) == (1, True, True)
        assert "budget" in lab.call("get-topology")["error"]["message"] and lab.done

        assert lab.reset()["intents"] == task()["intents"]
        assert (lab.done, lab.score().testcase) == (False, 0)

        family = set(descendants()) - others
        next(process for process in family if process.name() == "unshare").kill()
        all_end(family)
        with pytest.raises(api.LabError):
            lab.call("get-running-cfg", device="R1")
        with pytest.raises(api.LabError):
            lab.score()


def test_a_task_shows_no_solution():
    assert "ip route" not in repr(api.load_task(task()))
    assert "routing/static-backup" in api.list_tasks()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.load_task("routing/static-bakup"), "did you mean"),
        (lambda: api.load_task(task(testcases=[])), "testcases"),
        (lambda: api.load_task(task(), seed=-1), "seed"),
        (lambda: api.open_lab(api.load_task(task()), steps=0), "steps"),
        (lambda: api.open_lab(api.load_task(task()), clock="slow"), "clock"),
        (lambda: api.open_lab(api.load_task(task(startup_configs={"R1": "router eigrp 1"}))), "eigrp"),
    ],
)
def test_bad_input_is_an_input_error(call, message):
    with pytest.raises(api.InputError, match=message):
        call()
