import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.ani.approval import Approval, ask_at_terminal, question
from orchestrator.ani.watch import WatchedTerminal
from tests.ani.support import ROUTE

UNATTENDED = Approval(writes="high-impact", unattended=True)


def update(ani, *commands):
    return ani.call("update-cfg", {"device": "R1", "commands": list(commands)})["results"]


@pytest.mark.parametrize(
    "line",
    [
        *("reload", "do rel in 5", "do-exec reload", "wr er", "erase startup-config", " SHUT", "sh"),
        *("no router ospf 1", "no  router\tbgp 1", "neigh 10.0.0.2 shut", "no int lo0", "no ip routing"),
        *("user a secret b", "no username a", "ena sec x", "password x", "copy flash:x run"),
        f"{ROUTE}\nno router rip",
    ],
)
def test_high_impact_lines_are_held_however_they_are_typed(bench, line):
    results = update(bench.ani(approval=UNATTENDED), ROUTE, line)
    assert [result["error"] for result in results] == ["refused", "refused"]
    assert [entry.text for entry in bench.entries("approval")] == ["refused: unattended"]
    assert ROUTE not in bench.lab.running_config("R1")


@pytest.mark.parametrize(
    "line",
    ["no shutdown", "router ospf 1", "no route-map X", "do sh ip route", "description reload", "enable"],
)
def test_ordinary_lines_are_not(bench, line):
    assert bench.ani(approval=UNATTENDED).gate.refusal("R1", [line]) is None


@pytest.mark.parametrize(("answer", "decision"), [(True, "approved"), (False, "denied")])
def test_a_person_decides_off_the_agents_clock(bench, answer, decision):
    asked = []

    def approver(text):
        asked.append((text, ani.clock.seconds, ani.clock.seconds))
        return answer

    ani = bench.ani(approval=Approval(writes="all"), approver=approver, subject="mine on small")
    update(ani, "configure terminal", ROUTE)
    [(text, first, second)] = asked
    assert text == f"mine on small wants to send to R1:\n    configure terminal\n  ! {ROUTE}"
    assert first == second
    assert [entry.text for entry in bench.entries("approval")] == [decision]
    assert bench.solved() is answer


def test_a_pipeline_adds_rules_and_they_hold_over_ssh(bench):
    ani = bench.ani(approval=Approval(writes="high-impact", unattended=True, extra_rules=["ip route"]))
    terminal = WatchedTerminal(ani, "R1")
    terminal.send("configure terminal")
    assert terminal.send(ROUTE).error == "refused"
    assert not bench.solved()


def test_an_agent_cannot_redraw_the_question():
    assert "\x1b" not in question("a", "R1", ["reload\x1b[2K"], [])


@pytest.mark.parametrize(("typed", "answer"), [(b"y\n", True), (b"\n", False), (b"\x04", None)])
def test_the_question_is_asked_at_a_real_terminal(typed, answer):
    person, terminal = os.openpty()
    os.write(person, b"y\n")
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask_at_terminal, "reload?", os.ttyname(terminal))
        shown = b""
        while b"[y/N]" not in shown:
            shown += os.read(person, 1000)
        os.write(person, typed)
        assert asking.result() is answer
    os.close(person)
    os.close(terminal)


def test_with_no_terminal_nobody_answers(tmp_path):
    assert ask_at_terminal("reload?", str(tmp_path / "none")) is None


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("copy flash:x system:running-config", True),
        ("do copy flash:x run", True),
        ("no ipv6 router ospf 1", True),
        ("no ip routing", True),
        ("no ip route 10.0.0.0 255.0.0.0 Null0", False),
        ("no ip router isis", False),
    ],
)
def test_a_rule_goes_by_what_a_line_means(line, held):
    assert Approval(writes="high-impact").holds(line) == held
