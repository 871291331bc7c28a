from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.audit.checks import audit
from orchestrator.audit.neighbours import neighbours
from tests.labs import make_task, need_lab

ALLOWED = "switchport trunk allowed vlan"


def solved_by(*lines):
    return [{"solution_id": "s", "configs": {"SW": list(lines)}}]


@pytest.mark.parametrize(
    ("line", "slips"),
    [
        (f"{ALLOWED} add 30", {f"{ALLOWED} all", f"{ALLOWED} 30"}),
        (f"{ALLOWED} 10-12", {f"{ALLOWED} {each}" for each in ("all", "11,12", "10,12", "10,11")}),
        ("switchport access vlan 10", {"switchport access vlan 11"}),
        ("switchport trunk native vlan 99", {"switchport trunk native vlan 100"}),
        ("channel-group 1 mode active", {"channel-group 1 mode passive"}),
        ("ip dhcp excluded-address 10.0.1.1 10.0.1.49", {"ip dhcp excluded-address 10.0.1.1 10.0.1.48"}),
        (
            "network 10.0.1.0 255.255.255.0",
            {"network 10.0.0.0 255.255.254.0", "network 10.0.1.0 255.255.255.128"},
        ),
    ],
)
def test_the_slips_of_a_line(line, slips):
    task = make_task(["SW Gi0/1 <-> R Gi0/1"], ground_truth_configs=solved_by(line))
    assert {each.configs["SW"][0] for each in neighbours(task, task.ground_truth_configs[0])} == slips


@pytest.mark.long
def test_an_exclusion_that_nothing_tests_is_caught():
    need_lab()
    switch = "interface Gi0/1\n ip address 10.0.1.1 255.255.255.0\nip dhcp pool LAN\n network 10.0.1.0 /24"

    def findings(**more):
        task = make_task(
            ["SW Gi0/1 <-> PC Et0"],
            {"SW": switch, "PC": "interface Et0\n ip address dhcp"},
            {"PC": "host"},
            ground_truth_configs=solved_by("ip dhcp excluded-address 10.0.1.1 10.0.1.49"),
            testcases=[{"traffic": [{"source": "PC", "to": "SW", "protocol": "icmp", **more}]}],
        )
        with ThreadPoolExecutor(2) as pool:
            return [problem for result in audit(task, pool, ["neighbours"]) for problem in result.problems]

    (found,) = findings()
    assert "10.0.1.48" in found and "SW lends other addresses" in found
    assert findings(source_seen="10.0.1.50-10.0.1.254") == []
