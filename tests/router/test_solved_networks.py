"""The shipped routing tasks, solved: their routes owe nothing to history or to chance."""

import contextlib

import pytest

from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task import catalog
from tests.labs import need_lab
from tests.router.histories import differences, enter
from tests.support import shared

ROUTING = [name for name in catalog.shipped_paths() if name.startswith("routing/")]
# IOS too depends on history here: each border prefers RIP's route to the kiln, so the first to redistribute
# the spare one from OSPF turns the other. Every way that it can end meets the ticket.
RACES = {("routing/merger-second-border", "FORGE", "GigabitEthernet0/2")}


@contextlib.contextmanager
def solved(name):
    need_lab()
    task = catalog.load(name).task
    with open_lab(task, LabSettings()) as lab:
        assert lab.settle()
        for device, lines in (each for own in task.ground_truth_configs[:1] for each in own.configs.items()):
            enter(lab, [device], lines)
        yield lab, task
        assert not lab.restarts()


@pytest.mark.parametrize(
    "name", [pytest.param(each, marks=[] if "isis-new" in each else pytest.mark.long) for each in ROUTING]
)
def test_a_port_that_is_shut_leaves_the_routes_of_a_fresh_boot(name):
    with solved(name) as (lab, task):
        routers = task.topology.of_kind("router")
        for end in (each.a for each in task.topology.links if {each.a.node, each.b.node} <= set(routers)):
            assert lab.settle()
            enter(lab, [end.node], [f"interface {end.interface}", "shutdown"])
            assert (name, end.node, end.interface) in RACES or not differences(lab, task), end
            enter(lab, [end.node], [f"interface {end.interface}", "no shutdown"])


@pytest.mark.parametrize("boots", [pytest.param(n, marks=pytest.mark.long, id=f"{n} boots") for n in (1, 20)])
@pytest.mark.parametrize("name", ROUTING)
def test_every_boot_gives_the_routes_that_typing_the_solution_gave(name, boots):
    with solved(name) as (lab, task):
        for _ in range(boots):
            assert not differences(lab, task)


@pytest.mark.long
def test_twenty_boots_of_each_known_case_give_the_same_routes():
    cases = sorted(shared("cases/router").glob("*.yaml"))
    assert cases
    for case in cases:
        with solved(str(case)) as (lab, task):
            for _ in range(20):
                assert not differences(lab, task), case.name
