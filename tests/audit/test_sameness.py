"""When equal routing tables show that a neighbour behaves as its solution does."""

import pytest

from orchestrator.audit.sameness import Sameness, _is_routing_alone, routes_of
from orchestrator.evaluation.applying import apply
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task import catalog
from tests.labs import need_lab


def configs_of(lab, task):
    return {node: lab.running_config(node) for node in task.topology.nodes}


MAP = "route-map M permit 10\n match ip address 24\n"


@pytest.mark.parametrize(
    ("users", "alone"),
    [
        ("router rip\n distribute-list 24 in", True),
        (MAP + "router rip\n redistribute static route-map M", True),
        (MAP + "interface Gi0/0\n ip policy route-map M", False),
        ("router rip\n distribute-list 24 in\ninterface Gi0/0\n ip access-group 24 in", False),
        ("line vty 0 4\n access-class 24 in", False),
        ("ip nat inside source list 24 interface Gi0/0 overload", False),
        ("class-map match-all C\n match access-group 24", False),
    ],
)
def test_a_list_is_routing_alone_unless_packets_meet_it(users, alone):
    first, second = (f"access-list 24 permit 10.0.0.0 0.0.{n}.255\n{users}\n" for n in (0, 1))
    assert _is_routing_alone(first, second) == alone


@pytest.mark.long
def test_a_race_is_no_difference_and_a_change_that_shows_in_an_outage_is():
    need_lab()
    task = catalog.load("routing/merger-second-border").task
    with open_lab(task, LabSettings()) as lab:
        apply(lab, task.ground_truth_configs[0].configs)
        sameness = Sameness(task, configs_of(lab, task), routes_of(lab, task))
        apply(lab, {"B1": ["access-list 24 permit 192.168.76.0 0.0.1.255"]})
        assert all(sameness.routes_alike(lab, configs_of(lab, task), [], racing=True) for _ in range(3))
        apply(lab, {"B1": ["route-map TO-RIP permit 20", "set metric 6"]})
        assert routes_of(lab, task) == sameness.routes
        assert not sameness.routes_alike(lab, configs_of(lab, task), [], racing=True)
