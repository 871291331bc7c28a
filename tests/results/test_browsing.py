"""The report as a researcher uses it: with bookmarks, a keyboard and a phone."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from orchestrator.results.model import Artefacts, Entry
from orchestrator.results.stored import open_run
from tests.results.sample import store, trial, troubled

PHONE = 375


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return store(tmp_path_factory.mktemp("run"), troubled())


def cell(page, name):
    return page.locator("#grid").get_by_title(f"{name}:")


def go(page, fragment):
    page.goto(f"{page.url.partition('#')[0]}#{fragment}")


def test_a_bookmark_outlives_a_change_to_the_run(visit, run, tmp_path):
    with visit(run) as page:
        cell(page, "weak on qos/voice").click()
        page.get_by_role("navigation", name="Attempts").get_by_role("link", name="seed 1").click()
        expect(page).to_have_title("weak on qos/voice, seed 1 · sample · NetConfBench")
        bookmark = page.url.partition("#")[2]
    assert bookmark == "trial?task=qos/voice&agent=weak&seed=1&repeat=0"
    with visit(store(tmp_path, troubled()[::-1])) as page:
        go(page, bookmark)
        expect(page.locator("h1")).to_contain_text("weak on qos/voice seed 1")
        expect(page.locator("#verdict")).to_contain_text("started again from the config: ospfd on Edge")

        go(page, bookmark.replace("seed=1", "seed=7"))
        expect(page.locator("#trial")).to_contain_text("no trial of weak on qos/voice, seed 7, repeat 0")
        go(page, "trial-3")
        expect(page.locator("#trial")).to_contain_text("does not name a trial")
        page.get_by_role("link", name="All results").click()
        expect(page).to_have_title("sample · NetConfBench")


def test_the_banner_leads_with_what_failed(visit, run):
    with visit(run) as page:
        cell(page, "strong on security/edge-filter").click()
        banner = page.locator("#verdict .findings")
        expect(banner).to_have_text(re.compile(r"^Not solvedFailed: Traffic reaches site 3dropped at Edge"))
        expect(banner).not_to_contain_text("line")
        page.get_by_role("navigation", name="Agents").get_by_role("link", name="weak").click()
        expect(banner).to_have_text(re.compile(r"^Not solvedBroke a guard: Core2 stays reachableno route"))


def test_an_empty_transcript_says_why_it_is_empty(visit, run, tmp_path):
    with visit(open_run(shutil.copy(run.path / "results.json", tmp_path / "results.json"))) as page:
        cell(page, "weak on qos/voice").click()
        expect(page.locator("#transcript")).to_contain_text("made without this trial's files")
    quiet = Artefacts(transcript=[Entry(kind="note", text="fine")] * 2)
    with visit(store(tmp_path / "quiet", [(trial(), quiet)])) as page:
        page.locator(".cell").click()
        page.get_by_role("button", name="Errors (0)").click()
        expect(page.locator(".transcript")).to_have_text("No call failed.")


def test_the_keyboard_keeps_its_place(visit, run):
    with visit(run) as page:
        page.locator("#leaderboard").get_by_role("button", name="weak").press("Enter")
        expect(page.get_by_label("Agent", exact=True)).to_be_focused()
        cell(page, "weak on qos/voice").press("Enter")
        expect(page.locator("h1")).to_be_focused()

        width = page.locator(".topology").bounding_box()["width"]
        page.get_by_role("button", name="Normal").press("Tab")
        page.keyboard.press("Enter")
        assert page.locator(".topology").bounding_box()["width"] > 1.3 * width

        page.reload()
        expect(page.locator("h1")).to_be_focused()
        page.keyboard.press("Escape")
        expect(cell(page, "weak on qos/voice")).to_be_focused()
        expect(cell(page, "weak on qos/voice")).to_be_in_viewport()
        expect(page.locator(".cell")).to_have_count(3)


def test_no_figure_needs_a_pointer(visit, run):
    with visit(run) as page:
        differences = page.locator("#differences")
        expect(differences.locator("tbody td").nth(3)).to_have_text(
            "+1.00\N{MINUS SIGN}0.42 to +1.00p = 0.250, 3 tasks"
        )
        expect(differences).to_contain_text("it takes at least six tasks")
        expect(page.locator("#leaderboard tbody tr").first).to_contain_text("100%29%\N{EN DASH}100%")
        expect(page.locator("#by_difficulty")).to_contain_text("easy · 3 tasks")
        expect(page.locator("#by_difficulty .bar-row").first).to_contain_text("0.29\N{EN DASH}1.00")


def test_the_leaderboard_shows_errors_limits_and_spend_and_ranks_by_either_score(visit, run):
    with visit(run) as page:
        board = page.locator("#leaderboard")
        expect(board.locator(".rank")).to_have_text(["1", "\N{EN DASH}", "3", "4", "\N{EN DASH}"])
        expect(board.locator(".primary b")).to_have_text(["1.00", "0.75 to 0.92", "0.42", "0.00"])
        for words in ("No rank: 1 error left", "runs programs", "step 2token 1", "Cost (USD)", "0.6000 USD"):
            expect(board).to_contain_text(words)
        expect(page.locator("#unsupported a")).to_have_count(2)
        expect(page.locator("#marked a")).to_have_text("weak on qos/voice, seed 1")
        expect(cell(page, "weak on security/edge-filter")).to_contain_text("0.50")

        page.get_by_role("button", name="Rank by testcase score").press("Enter")
        expect(page.get_by_role("button", name="Rank by testcase score")).to_be_focused()
        page.reload()
        expect(board.locator(".primary b").nth(2)).to_have_text("0.58")
        expect(cell(page, "weak on security/edge-filter")).to_contain_text("1.00")


def test_a_phone_keeps_names_in_sight_and_text_legible(visit, run):
    with visit(run, PHONE) as page:
        # At the left edge of a table that is scrolled to its end, what is on top is each row's first cell.
        pinned = """box => {
            box.scrollLeft = box.scrollWidth;
            return box.scrollLeft > 0 && [...box.querySelectorAll("tr")].every((row) => {
                row.cells[0].scrollIntoView({block: "center", inline: "nearest"});
                box.scrollLeft = box.scrollWidth;
                const [{top, height}, {left}] = [row, box].map((part) => part.getBoundingClientRect());
                const found = document.elementFromPoint(left + 30, top + height / 2);
                return found.closest("td, th") === row.cells[0] && row.cells[0].colSpan === 1;
            });
        }"""
        for part in ("leaderboard", "grid", "differences"):
            assert page.locator(f"#{part} .scroll").evaluate(pinned), part

        cell(page, "weak on qos/voice").click()
        size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
        assert page.locator(".topology .port").first.evaluate(size) >= 10
        assert page.locator(".transcript pre").evaluate("pre => pre.scrollWidth <= pre.clientWidth")


def test_two_trials_stand_side_by_side(visit, run):
    with visit(run) as page:
        cell(page, "weak on qos/voice").click()
        page.get_by_text("Compare side by side").click()
        page.get_by_role("navigation", name="Side by side").get_by_role(
            "link", name="playbooks, seed 0"
        ).click()
        page.reload()
        expect(page.locator(".banner h2")).to_have_text(["Not solved", "Solved"])
        left, right = (page.locator(f"#configs{side}") for side in ("", "-beside"))
        expect(left).to_contain_text("192.0.2.9")
        expect(right).to_contain_text("192.0.2.2")
        assert left.bounding_box()["y"] == right.bounding_box()["y"]

        go(
            page,
            "trial?task=qos/voice&agent=strong&seed=1&repeat=0&task=qos/voice&agent=absent&seed=0&repeat=0",
        )
        expect(page.locator(".banner h2")).to_have_text(["Error", "Skipped"])


@pytest.mark.parametrize("words", ["vrrp gateways", " Gateways  routing", "backup vrrp"])
def test_the_filter_takes_words(visit, run, words):
    with visit(run) as page:
        page.get_by_placeholder("Filter tasks").fill(words)
        expect(page.locator("#grid tbody th")).to_have_text([re.compile("vrrp-gateways")])


def test_filters_and_scroll_survive_a_reload_and_back(visit, run):
    def as_it_was():
        expect(page.get_by_placeholder("Filter tasks")).to_have_value("voice")
        expect(page.get_by_label("Unsolved only")).to_be_checked()
        expect(page.locator("#grid tbody tr")).to_have_count(1)
        expect(page.locator("#grid")).to_be_visible()
        assert page.evaluate("scrollY") == 900

    with visit(run) as page:
        page.get_by_placeholder("Filter tasks").fill("voice")
        page.get_by_label("Unsolved only").check()
        page.evaluate("scrollTo(0, 900)")
        page.reload()
        as_it_was()
        cell(page, "weak on qos/voice").click()
        expect(page.locator("#verdict")).to_be_in_viewport()
        page.evaluate("scrollTo(0, 300)")
        page.reload()
        expect(page.locator("#verdict")).to_be_visible()
        assert page.evaluate("scrollY") == 300
        page.go_back()
        as_it_was()


def test_a_cause_of_failure_leads_to_its_trials_and_back(visit, run):
    with visit(run) as page:
        page.get_by_label("Failures of").select_option("weak")
        page.locator("#failures").get_by_text("Core2 stays reachable").click()
        link = page.locator("#failures").get_by_role("link", name="security/edge-filter, seed 0")
        link.click()
        expect(page.locator("#verdict")).to_contain_text("Broke a guard")
        page.keyboard.press("Escape")
        expect(link).to_be_focused()
