import json
from pathlib import Path

import pyrage
import pytest
from click.testing import CliRunner

from orchestrator.cli.main import netconfbench
from orchestrator.errors import InputError, NetConfBenchError
from orchestrator.results.model import Efficiency, LabInfo, Suite, Verdict
from tests.results.sample import MANIFEST, results, store, trial, troubled


def call(line):
    return CliRunner().invoke(netconfbench, line.split(), catch_exceptions=False).stdout


def make(name, manifest=MANIFEST, **scores):
    return store(Path(name), [(done, None) for done in results(**scores).trials], manifest)


def differences(line):
    return json.loads(call(f"compare --json {line}"))["differences"]


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make("run", good=[1] * 8, close=[1] * 6 + [0, 0], bad=[0, 0.5] * 4)


def test_report_prints_the_tables_and_writes_the_page():
    assert "Leaderboard" in call("report run")
    assert Path("run/report.html").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.csv", "task,agent"),
        ("a.md", "# NetConf"),
        ("a.xml", "<?xml"),
        ("a.html", "<!doctype"),
        ("a.tex", "% Needs"),
        ("a.svg", "<?xml"),
    ],
)
def test_the_ending_chooses_the_export(name, start):
    call(f"report run --out {name}")
    assert Path(name).read_text().startswith(start)


def test_the_gate_fails_after_the_export_is_written():
    call("report run --fail-under 0.25")
    with pytest.raises(NetConfBenchError, match=r"^bad: the solved rate 0 is under 0.25$"):
        call("report run --out a.xml --fail-under 0.25 --fail-on solved")
    assert Path("a.xml").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report absent", "no run at absent"),
        ("report .", "not a run"),
        ("report run --out a.pdf", "add --format"),
        ("compare run --agent goood", "'bad', 'close', 'good'"),
        ("report run --solved-only", "for --format chat or atif"),
        ("report run --format chat", "no scored trial of run has a transcript"),
        ("report run --format atif --out run", "not empty"),
        ("report run --format csv --out run", "is a folder"),
        ("report run --why goood", "'bad', 'close', 'good'"),
        ("compare run:good", "nothing to compare"),
        ("compare run --metric reasoning", "reasoning score on both sides"),
    ],
)
def test_bad_input_is_named(line, message):
    with pytest.raises(InputError, match=message):
        call(line)


def test_compare_tells_real_differences_from_chance():
    found = {(d["first"], d["second"]): (d["difference"], d["distinguishable"]) for d in differences("run")}
    assert found == {
        ("good", "close"): (0.25, False),
        ("good", "bad"): (0.75, True),
        ("close", "bad"): (0.5, False),
    }
    assert "yes, B is better" in call("compare run:bad run:good")


@pytest.mark.parametrize(("tasks", "verdict"), [(1, False), (5, False), (6, True)])
def test_a_few_tasks_that_agree_are_not_enough(tasks, verdict):
    make("few", a=[1] * tasks, b=[0] * tasks, c=[1] * tasks)
    assert [d["distinguishable"] for d in differences("few")] == [verdict, False, verdict]


@pytest.mark.parametrize("tasks", [2, 5, 6, 40])
@pytest.mark.parametrize("gap", [0, 0.05, 0.5, 1])
def test_tasks_that_agree_leave_an_interval_that_bears_out_the_verdict(tasks, gap):
    make("same", a=[gap] * tasks, b=[0] * tasks)
    (pair,) = differences("same")
    unseen = 1 - 0.025 ** (1 / tasks)
    assert (pair["low"], pair["high"]) == pytest.approx((gap - (1 + gap) * unseen, gap + (1 - gap) * unseen))
    assert pair["distinguishable"] == (pair["low"] > 0)


def test_no_lead_is_won_by_erring_where_it_would_be_lost():
    make("dodged", dodger=[1] * 8 + ["error"] * 8, steady=[0] * 8 + [1] * 8)
    (pair,) = differences("dodged")
    assert (pair["difference"], pair["allowed"], pair["distinguishable"]) == (1, [0, 0.5], False)
    assert "+0.00 to +0.50" in call("compare dodged")
    make("clear", strong=[1] * 15 + ["error"], weak=[0] * 16)
    assert differences("clear")[0]["distinguishable"]


def test_ranking_comparing_and_gating_go_by_either_score():
    outage = {"solved": False, "guards": [Verdict(name="g", status="fail")]}
    trials = [trial("t", "reckless", 1, **outage), trial("t", "careful", 0.5)]
    store(Path("outage"), [(done, None) for done in trials])

    def first(options):
        return call(f"report outage {options}").partition("Leaderboard")[2].splitlines()[3].split()[0]

    assert (first(""), first("--rank-by testcase")) == ("careful", "reckless")
    assert [differences(f"outage {how}")[0]["difference"] for how in ("", "--metric testcase")] == [-0.5, 0.5]
    call("report outage --fail-under 0.5 --fail-on testcase")
    with pytest.raises(NetConfBenchError, match=r"^reckless: the safe score 0 is under 0.5$"):
        call("report outage --fail-under 0.5")


@pytest.mark.parametrize(("metric", "gap"), [("calls", -25), ("tokens", -25_000), ("cost", -2.5)])
def test_effort_is_compared_too(metric, gap):
    def spending(agent, size):
        used = Efficiency(calls=size, prompt_tokens=size * 1000, cost=size / 10)
        return [(trial(f"t{n}", agent, efficiency=used, stop_reason="step_limit"), None) for n in range(10)]

    store(Path("effort"), spending("lean", 5) + spending("lavish", 30))
    (pair,) = differences(f"effort --metric {metric}")
    assert pair["low"] < pair["difference"] == pytest.approx(gap)
    assert pair["difference"] < pair["high"] < 0
    text = call(f"compare effort --metric {metric}")
    assert "yes, A uses less" in text
    assert "lean, 10 at the step limit" in text


def test_costs_in_two_currencies_are_not_compared():
    make("euro", MANIFEST.model_copy(update={"currency": "EUR"}), good=[1])
    with pytest.raises(InputError, match="costs in EUR and USD do not compare"):
        call("compare run euro --metric cost")


def test_why_an_agent_fails_leads_to_its_trials():
    store(Path("troubled"), troubled())
    lines = [" ".join(line.split()) for line in call("report troubled --why weak").splitlines()]
    address = "report.html#trial?task={}&agent=weak&seed={}&repeat=0"
    assert f"Core2 stays reachable 1 {address.format('security/edge-filter', 0)}" in lines
    assert f"token limit 1 {address.format('qos/voice', 1)}" in lines
    assert "weak left 5 of 6 scored trials unsolved." in lines


def test_trajectories_go_to_a_file_or_a_folder_and_can_be_the_solved_alone():
    store(Path("troubled"), troubled())
    call("report troubled --out all.jsonl")
    call("report troubled --format atif --out solved --solved-only")
    lines = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    assert (len(lines), sum(line["solved"] for line in lines), len(list(Path("solved").iterdir()))) == (
        23,
        10,
        10,
    )
    # The ANI's names for its tools, which differ from its methods'.
    called = {call["function"]["name"] for m in lines[0]["messages"] for call in m.get("tool_calls", [])}
    assert (
        called == {"execute_validation", "update_config"} < {t["function"]["name"] for t in lines[0]["tools"]}
    )
    with pytest.raises(InputError, match="give a folder as --out"):
        call("report troubled --format atif")
    Path("troubled/results.json").rename("alone.json")
    with pytest.raises(InputError, match="give the whole run folder"):
        call("report alone.json --format chat")


def test_runs_pair_by_agent_and_warn_of_what_differs():
    changes = {"suite": Suite(version="2.0"), "lab": LabInfo(backend="gns3"), "metrics": ("testcase",)}
    make("later:1", MANIFEST.model_copy(update=changes), good=[0.5] * 7 + ["error"], other=[1] * 8)
    (pair,) = differences("run later:1")
    assert (pair["first"], pair["second"], pair["tasks"], pair["difference"]) == (
        "run:good",
        "later:1:good",
        7,
        0.5,
    )
    text = call("compare run later:1")
    for words in ("suites differ", "labs differ", "metrics differ", "one side only"):
        assert words in text
    assert "warning" not in call("compare run run")


def test_other_weights_under_one_name_are_warned_of():
    for name, weights in (("one", "1"), ("two", "2"), ("unknown", None)):
        make(name, MANIFEST.model_copy(update={"embedding_hash": weights}), good=[1] * 8)
    assert "their files differ" in call("compare one two")
    assert "warning" not in call("compare one unknown")


def test_an_edited_task_is_named():
    for name in "ab":
        store(Path(name), [(trial("mine", task_hash=name), None)])
    assert "edited between the trials compared: mine" in call("compare a b")


def test_a_sealed_run_is_used_as_it_is(tmp_path, monkeypatch):
    identity = pyrage.x25519.Identity.generate()
    Path("key").write_text(str(identity))
    monkeypatch.setenv("NETCONFBENCH_IDENTITY", "key")
    call(f"seal run -r {identity.to_public()}")
    before = set(tmp_path.rglob("*"))
    assert call("report run.age --format html") == call("report run --format html")
    assert "Leaderboard" in call("report run.age")
    assert differences("run.age") == differences("run")
    assert set(tmp_path.rglob("*")) == before

    with pytest.raises(InputError, match="not an empty folder"):
        call("unseal run.age")
    call("unseal run.age --out back")
    assert call("report back --format csv") == call("report run --format csv")
