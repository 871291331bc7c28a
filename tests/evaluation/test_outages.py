import pytest

from orchestrator.evaluation.testcases import run_testcases
from tests.labs import boot, make_task, show

LINKS = ["H1 Et0 <-> SW Et0", "R1 Gi0/0 <-> SW Et1", "R2 Gi0/0 <-> SW Et2"]
KINDS = {"H1": "host", "SW": "switch"}
VIRTUAL = {"from": "H1", "to": "10.0.0.254"}


def gateways(*more):
    def router(number, *lines):
        address = f" ip address 10.0.0.{number} 255.255.255.0"
        return "\n".join(["interface Gi0/0", address, " vrrp 1 ip 10.0.0.254", *lines])

    return {
        "H1": "interface Et0\n ip address 10.0.0.10 255.255.255.0",
        "R1": router(1, " vrrp 1 priority 120", *more),
        "R2": router(2),
    }


def test_one_of_two_links_comes_back_while_the_other_stays_down():
    both = {"links_restored": "R2 Gi0/0", "links_down": "R1 Gi0/0"}
    testcases = [both | {"probes": [VIRTUAL | {"receiver": router}]} for router in ("R2", "R1")]
    task = make_task(LINKS, gateways(), KINDS, testcases=testcases)
    with boot(LINKS, gateways(), KINDS) as lab:
        back, down = run_testcases(lab, task, task.testcases)
        assert "Master" in show(lab, "R1", "show vrrp brief")
    assert (back.passed, down.passed) == (True, False)
    assert "went down and only R2 GigabitEthernet0/0 <-> SW Ethernet2 came back" in down.expected


@pytest.mark.parametrize(("line", "master"), [(" vrrp 1 preempt", "R1"), (" no vrrp 1 preempt", "R2")])
def test_a_restored_link_shows_whether_traffic_comes_back(line, master):
    testcases = [
        {"links_restored": "R1 Gi0/0", "probes": [VIRTUAL | {"receiver": "R1"}]},
        {"links_down": "R1 Gi0/0", "probes": [VIRTUAL | {"receiver": "R2"}]},
        {"probes": [VIRTUAL | {"receiver": "R1"}]},
    ]
    task = make_task(LINKS, gateways(line), KINDS, testcases=testcases)
    with boot(LINKS, gateways(line), KINDS) as lab:
        after, during, before = run_testcases(lab, task, task.testcases)
        assert "Master" in show(lab, master, "show vrrp brief")
    assert (before.passed, during.passed, after.passed) == (True, True, master == "R1")
    assert after.expected.startswith("after R1 GigabitEthernet0/0 <-> SW Ethernet1 went down and came back, ")
