"""Where one write ends and the next begins."""

import pytest

from orchestrator.ani.watch import WatchedTerminal
from orchestrator.ios.reply import Reply
from orchestrator.rpc.messages import RpcError
from tests.ani.support import ROUTE

UNDO = f"no {ROUTE}"


def marked(ani):
    return [(each["device"], each["step"]) for each in ani.journal.history() if each["kind"] == "write"]


@pytest.mark.parametrize(
    ("commands", "count"),
    [
        ([ROUTE, UNDO], 1),
        ([ROUTE, "end", "write memory", "copy running-config flash:a", "delete flash:a"], 1),
        (["do show ip route", "end", "show version"], 0),
        ([ROUTE, "end", "configure terminal", UNDO], 2),
        ([ROUTE, "exit", "conf t", UNDO], 2),
        ([f"{ROUTE}\nconf t\n{UNDO}"], 2),
        ([ROUTE, "do sh ip route", UNDO], 2),
        ([ROUTE, "do write", UNDO], 2),
        (["interface Gi0/0", "shut", "no shut"], 2),
        (["interface Gi0/0", "description shut", "no description"], 1),
        (["banner motd #", "shutdown", "end", "#", "no banner motd"], 1),
        (["do copy run flash:b", ROUTE, "do configure replace flash:b force", "do copy flash:b run"], 3),
    ],
)
def test_a_call_is_as_many_writes_as_take_effect_in_turn(bench, commands, count):
    ani = bench.ani()
    ani.call("get-task", {})
    results = ani.call("update-cfg", {"device": "R1", "commands": commands})["results"]
    assert {result["status"] for result in results} == {"success"}
    assert marked(ani) == [("R1", 2)] * count and not ani.journal.open_writes


def test_a_batch_is_a_write_to_each_device_in_turn(bench):
    ani = bench.ani()
    ani.call("batch-configure-devices", {"device_ips": ["R2", "H1", "R1"], "commands": ["no banner motd"]})
    assert marked(ani) == [("R2", 1), ("R1", 1)]


@pytest.mark.parametrize(
    "look",
    [
        lambda ani: ani.call("wait", {"seconds": 0}),
        lambda ani: ani.call("execute_validation", {"device": "R2", "command": "show version"}),
        lambda ani: WatchedTerminal(ani, "R1").send("show ip route"),
    ],
)
def test_open_lines_are_a_write_once_anything_makes_them_take_effect(bench, look):
    ani = bench.ani()
    terminal = WatchedTerminal(ani, "R1")
    for line in ("configure terminal", ROUTE):
        terminal.send(line)
    look(ani)
    terminal.send(UNDO)
    assert [device for device, _ in marked(ani)] == ["R1", "R1"]


def typed(ani, device, *lines):
    terminal = WatchedTerminal(ani, device)
    for line in lines:
        terminal.send(line)
    return terminal


def test_hanging_up_ends_a_write_before_the_next_begins(bench):
    ani = bench.ani()
    typed(ani, "R1", "configure terminal", ROUTE).close()
    ani.call("update-cfg", {"device": "R2", "commands": ["no banner motd"]})
    assert [device for device, _ in marked(ani)] == ["R1", "R2"]


def test_hanging_up_does_not_cut_another_sessions_write_in_two(bench):
    ani = bench.ani()
    earlier = typed(ani, "R1", "configure terminal", "no banner motd", "end")
    later = typed(ani, "R1", "configure terminal", ROUTE)
    earlier.close()
    later.send(UNDO)
    assert len(marked(ani)) == 2


class Asking:
    """A vendor's command line, which asks where a copy is to go."""

    prompt = "R1#"

    def send(self, line):
        self.prompt = "Destination filename [startup-config]? " if line.startswith("copy") else "R1#"
        return Reply("", self.prompt)


@pytest.mark.parametrize(
    ("command", "answer", "count"),
    [("copy run start", "", 0), ("copy start run", "", 1), ("copy flash:a start", "running-config", 1)],
)
def test_saving_is_no_write_where_the_device_asks_first(bench, monkeypatch, command, answer, count):
    ani = bench.ani()
    monkeypatch.setattr(bench.lab, "terminal", lambda _: Asking())
    typed(ani, "R1", command, answer)
    assert len(marked(ani)) == count


@pytest.mark.parametrize(
    "answer",
    [
        {"decline": "conflict"},
        {"decline": "conflict", "conflicting_intents": [2]},
        {"decline": "nothing_wrong", "conflicting_intents": [1]},
        {"conflicting_intents": [1]},
        {"decline": "maybe"},
    ],
)
def test_an_answer_that_makes_no_sense_does_not_end_the_turn(bench, answer):
    ani = bench.ani()
    with pytest.raises(RpcError):
        ani.call("submit", answer)
    assert not ani.is_over()
    ani.call("submit", {"decline": "no", "conflicting_intents": []})
    assert ani.journal.declined is None


def test_an_answer_found_after_the_time_is_up_does_not_count(bench):
    ani = bench.ani()
    ani.stop("time_limit")
    ani.call("submit", {"decline": "nothing_wrong"})
    assert ani.journal.declined is None
