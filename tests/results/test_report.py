"""The report in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from orchestrator.results.model import (
    Artefacts,
    Command,
    CommandDiff,
    Entry,
    Manifest,
    Reasoning,
    RefusedLine,
    Verdict,
)
from tests.results.sample import outcomes, store, trial


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return store(tmp_path_factory.mktemp("run"), outcomes(tasks=3, repeats=3))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1360, 375])
def test_from_the_leaderboard_to_a_failed_testcase(visit, run, width):
    with visit(run, width) as page:
        board = page.locator("#leaderboard")
        expect(board.locator("tbody button")).to_have_text(["playbooks", "strong", "weak", "nothing"])
        expect(board).to_contain_text("not the IETF draft's own suite")
        expect(board).to_contain_text("scripted per task: a ceiling")
        expect(page.locator("#by_difficulty .bar")).to_have_count(4)
        expect(page.locator("#by_cost circle")).to_have_count(2)
        assert fits(page)

        board.get_by_role("button", name="weak").click()
        expect(page.locator("#grid .cell")).to_have_count(3)
        page.get_by_title("weak on security/task-1").click()
        expect(page.locator("#verdict")).to_contain_text("0 of 4 testcases passed. It broke 1 guard")
        failed = page.locator(".testcase.fail").last
        expect(failed.get_by_text("icmp from H1 to 203.0.113.1 is delivered")).to_be_visible()
        expect(failed.get_by_text("dropped at Edge")).to_be_visible()
        expect(page.locator("#commands .missing")).to_contain_text("192.0.2.2")
        changes = ["interface GigabitEthernet0/2", "+ shutdown", re.compile(r"\+ ip route .* 192.0.2.9")]
        expect(page.locator("#configs .listing div")).to_have_text(changes)
        expect(page.locator(".topology .cable")).to_have_count(7)
        expect(page.locator(".topology .changed text")).to_have_text("Edge")
        page.get_by_role("button", name="Errors (1)").click()
        expect(page.locator(".transcript li")).to_contain_text("% Invalid input detected")
        assert fits(page)

        page.reload()
        page.get_by_role("link", name="playbooks").first.click()
        expect(page.locator("#verdict h2")).to_have_text("Solved")
        page.keyboard.press("Escape")
        expect(board).to_be_visible()


def test_the_grid_filters(visit, run):
    with visit(run) as page:
        page.get_by_placeholder("Filter tasks").fill("QOS")
        page.locator("#grid").get_by_role("button", name="Command").click()
        expect(page.locator("#grid .cell").first).to_have_text("0.80")
        expect(page.locator("#grid tbody tr")).to_have_count(1)
        page.get_by_label("Agent", exact=True).select_option("playbooks")
        page.get_by_label("Unsolved only").check()
        expect(page.locator("#grid")).to_contain_text("No task matches")


def test_the_figures_show_without_scripts(visit, run):
    with visit(run, java_script_enabled=False) as page:
        assert page.locator("#leaderboard td").all_inner_texts()[:2] == ["playbooks", "1.00"]


def test_whatever_an_agent_wrote_stays_text(visit, tmp_path):
    odd = "</script></noscript><!--<img src=x onerror=alert(1)>{{7*7}}\"'" + "w" * 150
    shapes = [
        odd,
        [odd],
        {"constructor": odd, "device": {"onclick": odd}},
        {"results": [None, 1]},
        float("nan"),
    ]
    done = trial(
        odd,
        odd,
        0,
        category=odd,
        difficulty="__proto__",
        stop_reason=odd,
        reason=odd,
        testcases=[Verdict(name=odd, status="fail", expected=odd, seen=odd)],
        invalid=[RefusedLine(text=odd)],
        reasoning=Reasoning(text=odd + "\ud800"),
        commands=CommandDiff(extra=[Command(device=odd, parents=[odd], text=odd)]),
    )
    transcript = [Entry(kind="call", method=odd, params=shape, result=shape) for shape in shapes]
    task = {"task_name": odd, "intents": [odd], "topology": {"nodes": [odd], "links": []}}
    left = Artefacts(task=task, transcript=transcript, initial={odd: ""}, final={odd: odd}, logs={odd: odd})
    with visit(store(tmp_path, [(done, left)], Manifest(name=odd, notes=[odd])), 375) as page:
        expect(page.locator("#leaderboard tbody button")).to_have_text(odd)
        assert fits(page)
        page.locator(".cell").click()
        for part in (
            "verdict",
            "testcases",
            "commands",
            "configs",
            "refused",
            "task",
            "reasoning",
            "transcript",
        ):
            expect(page.locator(f"#{part}")).to_contain_text(odd)
        expect(page.locator("img")).to_have_count(0)
        assert fits(page)


def test_a_run_with_no_score_says_why(visit, tmp_path):
    unscored = [
        trial(score="error", reason="ospfd died"),
        trial(agent="b", score="skipped", reason="no model"),
    ]
    with visit(store(tmp_path, [(done, None) for done in unscored])) as page:
        expect(page.get_by_text("No trial was scored.")).to_be_visible()
        page.get_by_role("link", name="error").click()
        expect(page.locator("#verdict")).to_contain_text("ospfd died")


def test_a_flood_is_cut_and_the_report_says_so(visit, tmp_path):
    flood = [Entry(kind="model", text="x" * 100_000)] + [Entry(kind="note", text="again")] * 1500
    with visit(store(tmp_path, [(trial(), Artefacts(transcript=flood))])) as page:
        page.locator(".cell").click()
        expect(page.locator("#transcript")).to_contain_text("The first 1,000 of 1,501 entries")
        page.get_by_role("button", name="Show all").click()
        expect(page.locator(".transcript li").first).to_contain_text("80,000 characters are left out")


def test_writes_are_found_however_they_came(visit, tmp_path):
    batch = {
        "devices": {"R2": {"results": [{"command": "ip rout", "status": "error", "message": "% Incomplete"}]}}
    }
    transcript = [
        Entry(kind="call", method="ssh", params={"device": "R1", "command": "show version"}),
        Entry(kind="call", method="ssh", params={"device": "R1", "command": "shutdown"}),
        Entry(kind="call", method="batch_configure_devices", params={"commands": ["ip rout"]}, result=batch),
    ]
    with visit(store(tmp_path, [(trial(), Artefacts(transcript=transcript))])) as page:
        page.locator(".cell").click()
        page.get_by_role("button", name="Writes").click()
        expect(page.locator(".transcript li")).to_have_text(
            [re.compile("shutdown"), re.compile("% Incomplete")]
        )
        expect(page.locator(".transcript .wrong")).to_have_count(1)
