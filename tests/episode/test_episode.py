import asyncio

import asyncssh
import pytest

from orchestrator.agents.protocol import conclude
from orchestrator.ani.ssh import serve_ssh
from orchestrator.ani.watch import WatchedTerminal
from orchestrator.episode import judging
from orchestrator.episode.conditions import Conditions
from orchestrator.episode.episode import Episode
from orchestrator.errors import LabError
from orchestrator.hosting.attempts import job_for
from orchestrator.task.catalog import Entry
from orchestrator.task.model import Task
from tests.pipeline.support import ROUTE, descendants, kill, named, task

JOB = job_for(Entry("static", Task.model_validate(task())), 0, "mine", Conditions())


def solve(assignment):
    assignment.ani.call("update-cfg", {"device": "R1", "commands": [ROUTE]})
    return conclude(assignment.ani)


@pytest.mark.parametrize(("deaths", "marks"), [(1, ["restarted"]), (2, ["restarted", "gap"])])
def test_a_daemon_that_dies_on_a_fresh_lab_too_is_a_gap(monkeypatch, deaths, marks):
    others, labs, judge = set(descendants()), [], judging.judge

    def judge_after_a_death(environment, final):
        labs.append(environment.lab)
        if len(labs) <= deaths:
            kill(named("ospfd", others)[0])
        return judge(environment, final)

    for module in ("judging", "episode"):
        monkeypatch.setattr(f"orchestrator.episode.{module}.judge", judge_after_a_death)
    trial = Episode(JOB).play(solve).trial
    assert (trial.solved, [mark.kind for mark in trial.marks], len(set(labs))) == (True, marks, 2)
    assert all("ospfd" in mark.text for mark in trial.marks)


def test_a_replay_that_fails_too_is_an_error_with_no_third_try(monkeypatch):
    calls = []

    def broken(*_, **__):
        calls.append(1)
        raise LabError("broken")

    monkeypatch.setattr("orchestrator.episode.environment.Environment.evaluate", broken)
    trial = Episode(JOB).play(solve).trial
    assert (trial.status, trial.reason, len(calls)) == ("error", "broken", 2)
    assert [mark.kind for mark in trial.marks] == ["retried"]


def test_the_copy_has_what_came_by_every_way_in(tmp_path):
    (tmp_path / "route").write_text(f"{ROUTE}\nend\n")

    async def upload(login):
        options = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
        async with asyncssh.connect(**vars(login), **options) as connection:
            await asyncssh.scp(tmp_path / "route", (connection, "flash:route"))

    with Episode(JOB) as episode:
        episode.start()
        ani = episode.ani
        with serve_ssh(ani) as ssh:
            asyncio.run(upload(ssh.logins["R1"]))
        first, second = WatchedTerminal(ani, "R1"), WatchedTerminal(ani, "R1")
        for terminal, line in [
            (first, "copy flash:route running-config"),
            (first, ""),
            (first, "conf t"),
            (second, "conf t"),
            (first, "interface Loopback1"),
            (second, "policy-map OUT"),
            (first, "description left open"),
            (second, "class class-default"),
            (second, "sh av 64000"),
        ]:
            assert terminal.send(line).error is None
        ani.call(
            "update-cfg", {"device": "R2", "commands": ["username a secret b", "nonsense", "hostname Z"]}
        )
        ani.call("wait", {"seconds": 1})
        copy = episode.preview()
        assert copy.evaluation.solved and "shape average 64000" in copy.final["R1"]
        assert copy.final == episode.environment.export()
