import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import InputError
from orchestrator.evaluation import harvest
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task import catalog
from orchestrator.task.document import write_document
from orchestrator.task.variants import substitution
from tests.labs import need_lab
from tests.task.samples import sample_task, task_data

TASK = sample_task()
BY_INTERFACE = "ip route 10.1.9.0 255.255.255.0 GigabitEthernet0/0"


def found(*lines):
    return harvest.candidate(TASK, 0, {"R1": lines}, "Why.", {"agent": "mine"})


@pytest.fixture
def entry(tmp_path):
    write_document(tmp_path / "t.json", task_data())
    return catalog.load_file(tmp_path / "t.json")


def test_a_known_solution_in_other_words_or_no_change_is_no_candidate():
    assert found("conf t", "ip route 10.1.9.0  255.255.255.0 10.1.2.2 1", "end") is None
    assert found("ip route nonsense") is None


def test_a_variants_names_and_addresses_do_not_reach_the_task():
    change = substitution(TASK, 5)
    applied = change.data({"R1": ["ip route 10.1.9.0 24", BY_INTERFACE]})
    assert "10.1.9" not in str(applied)
    solution = harvest.candidate(TASK, 5, applied, change.text("R1 reaches 10.1.9.1."), {}).solution
    assert (solution.configs, solution.reasoning) == ({"R1": (BY_INTERFACE,)}, "R1 reaches 10.1.9.1.")


@pytest.mark.parametrize(
    ("line", "solves"), [(BY_INTERFACE, True), ("ip route 10.1.9.0 255.255.255.0 Null0", False)]
)
def test_a_candidate_must_solve_the_task_again(line, solves):
    need_lab()
    with open_lab(TASK, LabSettings()) as lab:
        assert harvest.replays(found(line), TASK, lab) == solves


def test_concurrent_stores_lose_nothing_and_add_no_duplicate(entry, tmp_path):
    candidates = [found(BY_INTERFACE), found("ip route 0.0.0.0 0.0.0.0 10.1.2.2")] * 3
    with ThreadPoolExecutor(6) as pool:
        stored = list(pool.map(lambda each: harvest.store(entry, each, tmp_path / "copies"), candidates))
    assert sorted(filter(None, stored)) == [("harvested-0001", entry.path), ("harvested-0002", entry.path)]
    data = json.loads(entry.path.read_text())
    assert data | {"ground_truth_configs": data["ground_truth_configs"][:1]} == task_data()
    added = data["ground_truth_configs"][2]
    assert (added["provenance"], added["origin"]) == ("harvested-from-validated-run", {"agent": "mine"})


def test_an_installed_task_is_not_edited(entry, tmp_path, monkeypatch):
    monkeypatch.setattr(harvest, "is_installed", lambda: True)
    shipped = catalog.Entry("routing/t", entry.task, entry.path, shipped=True)
    _, path = harvest.store(shipped, found(BY_INTERFACE), tmp_path / "copies")
    assert path == tmp_path / "copies/routing/t.json"
    assert len(catalog.load_file(path).task.ground_truth_configs) == 2
    assert catalog.load_file(entry.path).task == TASK


def test_a_task_that_was_edited_since_is_left_alone(entry, tmp_path):
    write_document(entry.path, task_data(intents=["Something else."]))
    with pytest.raises(InputError, match="has changed since the run"):
        harvest.store(entry, found(BY_INTERFACE), tmp_path)
