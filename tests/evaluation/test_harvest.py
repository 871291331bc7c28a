import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import InputError
from orchestrator.evaluation import harvest
from orchestrator.evaluation.commands import configs_after
from orchestrator.task import catalog
from orchestrator.task.document import write_document
from orchestrator.task.variants import substitution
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


def test_only_the_lines_that_matter_are_kept():
    timer = "ip ospf hello-interval 3"
    needed = ("interface GigabitEthernet0/0", "ip ospf cost 7")
    configs = {
        "R1": (
            *("username backdoor privilege 15 secret x", "ip access-list standard ANY", "permit any"),
            *(needed[0], "description mine", "ip access-group ANY in", timer, "shutdown", "no shutdown"),
            *(needed[1], "interface Loopback9", "description spare", BY_INTERFACE, "end", "write memory"),
        ),
        "R2": ("interface GigabitEthernet0/1", timer),
    }

    def solves(tried):
        r1, r2 = (configs_after(TASK, tried)[name] for name in ("R1", "R2"))
        consistent = (timer in r1) == (timer in r2) and ("access-group" not in r1 or "permit any" in r1)
        return consistent and BY_INTERFACE in r1 and "cost 7" in r1 and "\n shutdown" not in r1

    whole = harvest.candidate(TASK, 0, configs, None, {})
    assert harvest.essential(whole, TASK, solves).solution.configs == {"R1": (*needed, BY_INTERFACE)}
    assert harvest.essential(whole, TASK, lambda _: False) is None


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
