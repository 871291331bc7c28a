"""Invariants and events, on real labs."""

import json

import pytest
from click.testing import CliRunner

from orchestrator import api
from orchestrator.ani.watch import WatchedTerminal
from orchestrator.cli.shell import command as shell
from orchestrator.curation.rescoring import Options, rescore
from orchestrator.episode import conduct
from orchestrator.episode.judging import Judgement
from orchestrator.errors import InputError, LabError
from orchestrator.evaluation.testcases import Evaluation
from orchestrator.lab.settings import LabSettings
from orchestrator.results.model import Changes
from orchestrator.results.stored import open_run
from orchestrator.task.model import Task
from tests.labs import need_lab
from tests.live import BY_R2, DIRECT, FLOW, MOVE, ONWARD, PREPARE, WATCHED, live_data, played, write
from tests.pipeline.support import REFERENCE, run, scripted, write_pipeline

FAILURE = {"name": "The fibre is cut", "after_write": 2, "links_down": "R1 Gi0/1"}


def broken(trial):
    return [(each.step, each.write, each.event) for each in trial.invariants if each.status == "fail"]


def test_the_order_decides_in_a_run_and_again_on_rescoring(tmp_path):
    need_lab()
    hasty = [("update-cfg", {"device": device, "commands": lines}) for device, lines in (MOVE, PREPARE)]
    agents = [REFERENCE, scripted("hasty", ("get-task", {}), *hasty)]
    data = live_data(limits={"steps": 7, "tokens": 900})
    path = write_pipeline(tmp_path, data, agents=agents, limits={"tokens": 500}, metrics=["testcase"])
    right, wrong = run(path, tmp_path / "run").trials
    assert (right.solved, right.scores.safe, broken(right)) == (True, 1, [])
    assert (wrong.solved, wrong.scores.testcase, wrong.scores.safe, wrong.damaged) == (False, 1, 0, True)
    assert (
        broken(wrong) == [(2, 1, None)] and "as far as R1 GigabitEthernet0/2 > R2" in wrong.invariants[0].seen
    )
    assert [(each.device, each.text, each.broke) for each in wrong.timeline] == [
        ("R1", f"{BY_R2}\nno {DIRECT}", (WATCHED,)),
        ("R2", ONWARD, ()),
    ]
    assert right.limits == {"steps": 7, "tokens": 500}
    again = rescore(open_run(tmp_path / "run"), tmp_path / "again", Options(replay=True, jobs=1)).trials
    assert [(t.scores, t.invariants, t.timeline) for t in again] == [
        (t.scores, t.invariants, t.timeline) for t in (right, wrong)
    ]


def test_sessions_side_by_side_do_not_change_two_devices_as_one(monkeypatch):
    def act(ani):
        terminals = {device: WatchedTerminal(ani, device) for device in ("R1", "R2")}
        for device, lines in (PREPARE, MOVE):
            for line in ("configure terminal", *lines):
                terminals[device].send(line)
        terminals["R1"].send("end")

    faults, monitor = [LabError("broken")], conduct.monitor

    def failing_once(*arguments):
        if faults:
            raise faults.pop()
        return monitor(*arguments)

    monkeypatch.setattr(conduct, "monitor", failing_once)
    trial = played(live_data(), act)
    assert (trial.scores.testcase, broken(trial)) == (1, [(0, 1, None)])
    assert [mark.kind for mark in trial.marks] == ["retried"]


def test_a_file_that_is_loaded_and_rolled_back_is_seen():
    def act(ani):
        ani.writes.put_file("R1", "bad", f"no {DIRECT}\nend\n".encode())
        undone = [
            "copy run flash:good",
            "copy flash:bad running-config",
            "configure replace flash:good force",
        ]
        write(ani, *PREPARE)
        write(ani, "R1", ["end", *undone, "configure terminal", *MOVE[1]])

    trial = played(live_data(), act)
    assert (trial.scores.testcase, broken(trial), len(trial.timeline)) == (1, [(2, 2, None)], 4)


def test_a_record_with_changes_but_no_writes_is_not_passed_as_safe():
    judgement = Judgement(Evaluation((), (), True), {}, {}, None, ())
    old = Changes(applied={"R2": [ONWARD]})
    with pytest.raises(InputError, match="where each write ends"):
        conduct.with_conduct(judgement, Task.model_validate(live_data()), LabSettings(), old)


def test_a_write_that_tells_packets_apart_anew_gets_new_packets():
    def act(ani):
        write(ani, *PREPARE)
        write(ani, "R3", ["ip access-list extended IN", "5 deny udp any host 10.3.0.99 eq 4242"])

    trial = played(live_data(), act)
    assert broken(trial) == [(2, 2, None)] and "10.3.0.99 port 4242" in trial.invariants[0].seen


def test_the_agent_finds_no_trace_of_the_checks():
    need_lab()
    with api.open_lab(api.load_task(live_data())) as lab:
        assert "after every write" in lab.briefing["rules"][-1]
        lab.call("update-cfg", device="R2", commands=[ONWARD])
        lab.call("update-cfg", device="R1", commands=["interface Gi0/1", "shutdown", "no shutdown"])
        score = lab.score()
        counted = lab.call("execute_validation", device="R3", command="show access-lists")["output"]
    assert "permit ip any any" in counted and "match" not in counted
    assert [(each.passed, each.step, each.write) for each in score.invariants] == [(False, 2, 2)]


def test_the_shell_is_held_to_them(tmp_path):
    need_lab()
    (tmp_path / "task.json").write_text(json.dumps(live_data()))
    typed = "\n".join(["configure terminal", *MOVE[1], ":R2", "configure terminal", ONWARD, ":score\n"])
    shown = CliRunner().invoke(shell, [str(tmp_path / "task.json")], input=typed).stdout
    assert "broken by: write 1" in shown and "Testcase score 1.00, not solved" in shown


def test_a_link_fails_after_its_write_and_stays_down_through_the_checks():
    up = []

    def act(ani):
        for step in (PREPARE, MOVE):
            write(ani, *step)
            status = ani.call("check-device-status", {"device_ip": "R3", "metrics": ["interface"]})
            up.append(status["interface"]["GigabitEthernet0/1"]["protocol"])

    gone = {"device": "R1", "never": "10.0.13.0/24", "each_link_down": ["R1 Gi0/1", "R2 Gi0/2"]}
    data = live_data(events=[FAILURE])
    data["testcases"].append({"routes": [gone]})
    trial = played(data, act)
    assert (up, trial.solved) == (["up", "down"], True)
    assert [(each.kind, each.write) for each in trial.timeline] == [("write", 1), ("write", 2), ("event", 2)]


def test_stopping_early_is_no_way_round_an_event():
    trial = played(live_data(events=[FAILURE]), lambda ani: write(ani, *PREPARE))
    assert broken(trial) == [(1, 1, "The fibre is cut")]
    assert [each.broke for each in trial.timeline] == [(), (WATCHED,)]


def test_another_partys_change_is_the_same_on_a_copy_and_is_not_the_agents():
    need_lab()
    event = {"after_write": 1, "configs": {"R2": [ONWARD]}}
    unchanged = {"name": "R2 is reached", "traffic": [FLOW | {"to": "10.0.12.2", "expect": "unchanged"}]}
    solutions = [{"solution_id": "s", "configs": {"R1": MOVE[1]}}]
    data = live_data(events=[event], invariants=[unchanged], ground_truth_configs=solutions)
    data["topology"]["closed"] = ["R2"]
    with api.open_lab(api.load_task(data)) as lab:
        lab.call("update-cfg", device="R1", commands=MOVE[1])
        assert ONWARD in lab.call("get-running-cfg", device="R2")["running_config"]
        copy, own = lab.score(), lab.finish(diagnostics=True)
    assert (copy.solved, own.solved, own.command) == (True, True, 1)
