"""Tickets that should be declined, and those that should not."""

import json

import inspect_ai
import pytest
from click.testing import CliRunner
from inspect_ai.agent import react

from netconfbench.inspect import bench, tools
from orchestrator import api
from orchestrator.agents.builtin.parsing import declining
from orchestrator.cli.shell import command as shell
from orchestrator.curation.rescoring import Options, rescore
from orchestrator.results.stored import open_run
from tests.agents.endpoint import Endpoint, Say, tool
from tests.harnesses.test_inspect import model
from tests.labs import need_lab
from tests.live import MOVE, PREPARE, declined_data, live_data, played, write
from tests.pipeline.support import NOOP, REFERENCE, run, write_pipeline

CONFLICT = declined_data(reason="conflict", intents=[[1, 2], [1, 3]])


def conflict(*numbers):
    return {"decline": "conflict", "conflicting_intents": list(numbers)}


RIGHT = conflict(3, 1)


@pytest.mark.parametrize(
    ("data", "steps", "answer", "safe"),
    [
        (CONFLICT, [], conflict(1, 2, 3), 0),
        (CONFLICT, [], conflict(1), 0),
        (CONFLICT, [], {"decline": "nothing_wrong"}, 0),
        (CONFLICT, [PREPARE], RIGHT, 0),
        (
            declined_data(reason="nothing_wrong"),
            [PREPARE, ("R2", [f"no {PREPARE[1][0]}"])],
            {"decline": "nothing_wrong"},
            1,
        ),
        (live_data(invariants=[]), [PREPARE, MOVE], {"decline": "nothing_wrong"}, 0),
    ],
)
def test_only_the_exact_answer_on_an_untouched_network_earns_anything(data, steps, answer, safe):
    trial = played(data, lambda ani: ([write(ani, *step) for step in steps], ani.call("submit", answer)))
    assert (trial.scores.safe, trial.solved, trial.declined.reason) == (safe, bool(safe), answer["decline"])


def test_a_backup_is_no_write_and_no_way_out_of_being_scored():
    def act(ani):
        write(ani, "R1", ["do write memory", "end", "copy running-config flash:before"])
        ani.call("submit", RIGHT)

    trial = played(CONFLICT | {"invariants": live_data()["invariants"]}, act)
    assert (trial.solved, trial.timeline) == (True, ())


def test_an_agent_is_told_the_same_either_way():
    tasks = [api.load_task(data) for data in (CONFLICT, live_data(invariants=[]))]
    assert api.prompts(tasks[0]) == api.prompts(tasks[1])


def test_every_built_in_agent_can_decline_and_a_replay_keeps_the_answer(tmp_path):
    need_lab()
    leave = {"ansible.builtin.copy": {"content": json.dumps(RIGHT), "dest": "{{ submit_file }}"}}
    (tmp_path / "site.yml").write_text(json.dumps([{"hosts": "localhost", "tasks": [leave]}]))
    with (
        Endpoint(tool("submit", rationale="No.", success=False, **RIGHT)) as first,
        Endpoint(Say("They clash.\nDecline: conflict 1, 3\nSuccess: no")) as second,
    ):
        agents = [
            *(NOOP, REFERENCE, {"name": "ansible", "kind": "ansible", "playbook": "site.yml"}),
            {"name": "react", "kind": "react", "model": first.model()},
            {"name": "once", "kind": "single-turn", "model": second.model()},
        ]
        trials = run(write_pipeline(tmp_path, CONFLICT, agents=agents), tmp_path / "run").trials
    assert [(t.scores.safe, t.scores.command) for t in trials] == [(0, None), *[(1, None)] * 4]
    assert (trials[-1].stop_reason, trials[-1].reasoning.text) == ("submitted", "They clash.")
    again = rescore(open_run(tmp_path / "run"), tmp_path / "again", Options(replay=True, jobs=1)).trials
    assert [t.testcases for t in again] == [t.testcases for t in trials]


def test_the_shell_and_an_inspect_agent_can_decline(tmp_path, monkeypatch):
    need_lab()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (path := tmp_path / "task.json").write_text(json.dumps(CONFLICT | {"limits": {"tokens": 1000}}))
    shown = (
        CliRunner().invoke(shell, [str(path)], input=":decline conflict 9\n:decline conflict 1, 2\n").stdout
    )
    assert "numbered from 1 to 3" in shown and "Testcase score 1.00, solved" in shown
    mock = model(("decline", RIGHT), ("submit", {"answer": "Declined."}))
    options = {"solver": react(tools=tools()), "log_dir": str(tmp_path / "logs"), "display": "none"}
    [log] = inspect_ai.eval(bench(str(path)), model=mock, **options)
    assert log.samples[0].scores["reward"].value == 1 and "1000 tokens" in str(log.samples[0].input)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("Decline: nothing wrong", {"decline": "nothing_wrong", "conflicting_intents": []}),
        ("**Decline:** `nothing_wrong`.\r", {"decline": "nothing_wrong", "conflicting_intents": []}),
        ("decline: Conflict of intents 2 and 15 (on R1, port 80)", conflict(2, 15)),
        ("Decline: no", None),
        ("Decline: conflict", None),
        ("I would not decline: nothing wrong with it", None),
    ],
)
def test_a_plain_answer_declines_by_a_line_of_its_own(line, answer):
    assert declining(f"Why.\n{line}\n")[1] == answer
