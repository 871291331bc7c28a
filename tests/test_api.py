import asyncio
import re

import pytest

from orchestrator import api
from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, descendants, filtered_task, kill_lab, labs, task
from tests.support import ROOT


def test_the_documented_loop_runs(capsys):
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out == "seed 0: reward 0.0\nseed 1: reward 0.0\n[0.0, 0.0]\n"


def test_a_program_for_the_first_release_still_runs():
    assert "routing/static-backup" in api.list_tasks()
    loaded = api.load_task(task(), seed=0)
    lab = api.open_lab(loaded, clock="fast", steps=20, seconds=600)
    try:
        assert lab.reset(loaded)["intents"] == list(loaded.intents)
        rewards = []
        for method, params in [("update-cfg", {"device": "R1", "commands": [ROUTE]}), ("submit", {})]:
            assert not lab.done and "error" not in lab.call(method, **params)
            rewards.append(lab.score().testcase)
        [verdict] = lab.score().testcases
        assert (lab.done, rewards, lab.score().solved, lab.score().guards) == (True, [1, 1], True, ())
        assert verdict.passed and verdict.name and verdict.expected and verdict.seen
    finally:
        lab.close()


def test_every_public_name_is_documented():
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in api.__all__ if f"`{name}" not in page] == []


def test_an_episode_from_first_step_to_reset():
    others = set(descendants())
    with api.open_lab(api.load_task(task()), steps=2) as lab:
        assert "no device 'R9'" in lab.call("get-running-cfg", device="R9")["error"]["message"]
        assert lab.call("update-cfg", device="R1", commands=[ROUTE])["results"][0]["status"] == "success"
        assert (lab.done, lab.stop_reason) == (True, "step_limit")
        score = lab.score()
        assert (score.testcase, score.solved, score.testcases[0].passed) == (1, True, True)
        assert "budget" in lab.call("get-topology")["error"]["message"]

        assert lab.reset()["intents"] == task()["intents"]
        assert (lab.done, lab.score().testcase) == (False, 0)

        kill_lab(others)
        with pytest.raises(api.LabError):
            lab.call("get-running-cfg", device="R1")
        with pytest.raises(api.LabError):
            lab.score()


def test_a_score_leaves_no_trace_and_a_broken_guard_costs_the_reward():
    with api.open_lab(api.load_task(filtered_task())) as lab:

        def counters():
            return lab.call("execute_validation", device="R2", command="show access-lists")["output"]

        before = counters()
        assert (lab.score().reward, counters()) == (1, before)
        lab.call("execute_validation", device="R1", command="ping 192.0.2.2")
        assert counters() != before
        lab.call("update-cfg", device="R1", commands=["no ip route 198.51.100.0 255.255.255.0 Null0"])
        score = lab.score()
        assert (score.testcase, score.reward, score.solved) == (1, 0, False)
        assert lab.finish() == score


def test_dropped_startup_lines_are_named():
    data = task(startup_configs={"R1": "interface Gi0/0\n ip adress 1\n bandwidth 12000000\n"})
    with pytest.warns(UserWarning) as warned, api.open_lab(api.load_task(data)):
        assert [str(each.message).rpartition(": ")[2] for each in warned] == [
            "ip adress 1",
            "bandwidth 12000000",
        ]


def test_a_harness_gets_the_tools_the_prompts_and_every_score():
    loaded = api.load_task(task(category="routing", difficulty="easy", limits={"steps": 7}))
    assert (loaded.category, loaded.difficulty, loaded.steps) == ("routing", "easy", 7)
    assert loaded.intents[0] in api.prompts(loaded)["user"] and "7" in "".join(api.prompts(loaded).values())
    [update] = [tool for tool in api.tools() if tool["name"] == "update_config"]
    assert update["input_schema"]["required"] == ["device", "commands"]
    with api.open_lab(loaded) as lab:
        lab.call(update["name"], device="R1", commands=[ROUTE])
        lab.call("submit", reasoning="R1 needs a static route to R2's loopback network.")
        score = lab.score(diagnostics=True)
    assert (score.reward, score.command, lab.stop_reason) == (1, 1, "submitted") and score.reasoning > 0.5
    assert [entry["method"] for entry in lab.transcript] == ["update-cfg", "submit"]


def test_episodes_side_by_side_are_recorded_into_one_run(tmp_path):
    async def attempt(commands, fault=None):
        async with api.open_async_lab(api.load_task(task()), out=tmp_path, agent="mine") as lab:
            if commands:
                await lab.call("update-cfg", device="R1", commands=commands)
            if fault:
                raise fault

    async def together():
        attempts = [
            attempt([ROUTE]),
            attempt(["hostname X"]),
            attempt([]),
            attempt([ROUTE], KeyError("mine")),
        ]
        return await asyncio.gather(*attempts, return_exceptions=True)

    assert [type(each) for each in asyncio.run(together())] == [type(None)] * 3 + [KeyError]
    run = open_run(tmp_path)
    assert {trial.repeat for trial in run.results.trials} == {0, 1, 2}
    assert {(trial.status, trial.solved) for trial in run.results.trials} == {
        ("scored", True),
        ("scored", False),
        ("error", None),
    }
    assert all(len(run.artefacts(trial).transcript) == 1 for trial in run.results.trials)
    assert (tmp_path / "report.html").exists() and not run.results.manifest.notes


def test_a_lab_that_is_cancelled_while_booting_is_removed():
    others = set(descendants())

    async def hold():
        async with api.open_async_lab(api.load_task(task())):
            await asyncio.Event().wait()

    async def cancel():
        holding = asyncio.create_task(hold())
        while not (labs(others) or holding.done()):
            await asyncio.sleep(0.01)
        holding.cancel()
        with pytest.raises(asyncio.CancelledError):
            await holding

    asyncio.run(cancel())
    assert not labs(others)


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
