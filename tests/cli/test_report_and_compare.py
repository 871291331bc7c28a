import json
from pathlib import Path

import pyrage
import pytest
from click.testing import CliRunner

from orchestrator.cli.main import netconfbench
from orchestrator.errors import InputError, NetConfBenchError
from orchestrator.results.model import LabInfo, Suite
from tests.results.sample import MANIFEST, results, store, trial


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
    [("a.csv", "task,agent"), ("a.md", "# NetConf"), ("a.xml", "<?xml"), ("a.html", "<!doctype")],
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
