import copy

from orchestrator.task.model import Task

_DATA = {
    "task_name": "Zürich static route",
    "intents": ["R1: reach 10.1.9.0/24 by way of R2."],
    "topology": {"nodes": ["R1", "R2"], "links": ["R1 GigabitEthernet0/0 <-> R2 GigabitEthernet0/1"]},
    "startup_configs": {
        "R1": "interface GigabitEthernet0/0\n ip address 10.1.2.1 255.255.255.0\n",
        "R2": "interface GigabitEthernet0/1\n ip address 10.1.2.2 255.255.255.0\n"
        "interface Loopback0\n ip address 10.1.9.1 255.255.255.0\n",
    },
    "ground_truth_configs": [
        {
            "solution_id": "next-hop",
            "configs": {"R1": ["ip route 10.1.9.0 255.255.255.0 10.1.2.2"]},
            "reasoning": "R2 holds the network, and is at 10.1.2.2 on the shared link.",
            "provenance": "model-authored",
        }
    ],
    "testcases": [{"name": "R1 reaches the network", "probes": [{"from": "R1", "to": "10.1.9.1"}]}],
}


def task_data(**keys):
    return copy.deepcopy(_DATA) | keys


def sample_task(**keys):
    return Task.model_validate(task_data(**keys))
