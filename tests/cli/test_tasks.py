import json

import pytest
from click.testing import CliRunner

from orchestrator.cli.tasks import command
from orchestrator.errors import InputError
from orchestrator.task import catalog
from orchestrator.task.document import write_document
from orchestrator.task.variants import variant
from tests.labs import need_lab
from tests.support import shared
from tests.task.samples import task_data


def tasks(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_a_new_task_passes_the_whole_audit(tmp_path):
    need_lab()
    tasks("new", tmp_path / "mine.yaml")
    result = tasks("audit", tmp_path / "mine.yaml", "--json")
    (report,) = json.loads(result.stdout)
    assert (result.exit_code, report["sound"]) == (0, True), result.stderr
    tried = {check["check"]: check["tried"] for check in report["checks"]}
    assert list(tried) == [
        "file",
        "solutions",
        "nothing",
        "lines",
        "neighbours",
        "cheats",
        "fakes",
        "repeats",
    ]
    assert all(tried.values())


def test_new_writes_either_format_and_replaces_nothing(tmp_path):
    for name in ("a.yaml", "b.json"):
        tasks("new", tmp_path / name)
    assert len({entry.task.digest() for entry in catalog.select([str(tmp_path)])}) == 1
    for name, message in (("a.yaml", "exists"), ("a.txt", "ends in .json")):
        with pytest.raises(InputError, match=message):
            tasks("new", tmp_path / name)


def test_list_names_every_shipped_task():
    rows = json.loads(tasks("list", "--json").stdout)
    assert [row["id"] for row in rows] == catalog.suite_ids()
    assert all(row["id"].startswith(f"{row['category']}/") and row["difficulty"] for row in rows)
    assert len(tasks("list").stdout.splitlines()) == len(rows) + 1


@pytest.mark.parametrize("seed", [0, 2])
def test_every_shipped_task_exports_and_loads_equal(tmp_path, seed):
    tasks("export", "*", "--seed", seed, "--out", tmp_path)
    for entry in catalog.select(["*"]):
        assert catalog.load_file(tmp_path / f"{entry.id}.json").task == variant(entry.task, seed)


def test_a_draft_export_names_what_it_leaves_out(tmp_path):
    limited = {"name": "Only routes", "config": [{"may_change": "ip route"}]}
    write_document(tmp_path / "some.json", task_data(guards=[limited]))
    write_document(tmp_path / "none.json", task_data(testcases=[limited]))
    result = tasks("export", tmp_path, "--draft", "--out", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["some.json"]
    assert "some: left out 'Only routes'" in result.stderr
    assert "none is left out" in result.stderr
    with pytest.raises(InputError, match="without --draft"):
        tasks("export", tmp_path / "none.json", "--draft")


def test_show_keeps_solutions_back_and_text_harmless(tmp_path):
    write_document(tmp_path / "t.json", task_data(task_name="a\x1b[2Jb"))
    shown = tasks("show", tmp_path / "t.json").stdout
    assert shown.startswith("t: a\\x1b[2Jb\n")
    assert "ip route" not in shown
    assert "ip route" in tasks("show", tmp_path / "t.json", "--solutions").stdout


def test_check_exits_with_one_for_a_problem(tmp_path):
    write_document(tmp_path / "good.json", task_data())
    assert tasks("check", tmp_path).exit_code == 0
    write_document(tmp_path / "bad.json", task_data(startup_configs={"R1": "nonsense"}))
    result = tasks("check", tmp_path)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "bad: problems")


@pytest.mark.long
def test_real_configs_import_with_guards_that_hold(tmp_path):
    need_lab()
    real = json.loads(shared("real-ios/networks/ios_example_network/task.json").read_text())
    (tmp_path / "configs").mkdir()
    for name, config in real["startup_configs"].items():
        (tmp_path / "configs" / f"{name}.cfg").write_text(config)
    tasks("import", tmp_path / "configs", "--out", tmp_path / "t.yaml")
    task = catalog.load_file(tmp_path / "t.yaml").task
    between_routers = {
        frozenset(link.split(" <-> ")) for link in real["topology"]["links"] if "SW" not in link
    }
    assert between_routers <= {frozenset(map(str, link.ends)) for link in task.topology.links}
    pairs = {(claim.source[0], to) for guard in task.guards for claim in guard.traffic for to in claim.to}
    assert {("2.128.0.0/24", "2.128.1.0/24"), ("1.1.1.1", "1.10.1.1")} < pairs
    (report,) = json.loads(tasks("audit", tmp_path / "t.yaml", "--only", "nothing", "--json").stdout)
    assert report["checks"] == [{"check": "nothing", "tried": 1, "problems": []}]
