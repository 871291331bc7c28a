"""A small real network, and an ANI on it."""

import contextlib

from orchestrator.ani.briefing import Briefing
from orchestrator.ani.session import Ani
from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.results.model import Entry
from tests.labs import make_task, need_lab, pings

MARKER = "GROUND-TRUTH-MARKER"
ROUTE = "ip route 192.0.2.2 255.255.255.255 10.0.0.2"
LINKS = ["R1 Gi0/0 <-> R2 Gi0/0", "R2 Gi0/1 <-> SW1 Gi0/0", "SW1 Gi0/1 <-> H1 Gi0/0"]
CONFIGS = {
    "R1": "interface Gi0/0\n ip address 10.0.0.1 255.255.255.252",
    "R2": """
        interface Gi0/0
         ip address 10.0.0.2 255.255.255.252
        interface Gi0/1
         ip address 10.1.0.1 255.255.255.0
        interface Loopback0
         ip address 192.0.2.2 255.255.255.255
    """,
    "H1": "interface Gi0/0\n ip address 10.1.0.9 255.255.255.0",
}


def small_task():
    return make_task(
        LINKS,
        CONFIGS,
        {"SW1": "switch", "H1": "host"},
        intents=["R1 must reach R2's Loopback0 by a static route."],
        hints={"model": "IOSv"},
        ground_truth_configs=[{"solution_id": "one", "configs": {"R1": [ROUTE]}, "reasoning": MARKER}],
        testcases=[
            {"name": MARKER, "device": "R1", "commands": ["show ip route"], "expected_output": MARKER}
        ],
    )


class Bench:
    """One lab for many short trials. `ani()` starts the next."""

    def __init__(self, lab, task):
        self.lab = lab
        self.task = task
        self.transcript = []

    def ani(self, limits=None, approval=None, **options):
        entries = self.transcript = []
        with contextlib.closing(self.lab.terminal("R1")) as terminal:
            for line in ("configure terminal", f"no {ROUTE}", "end"):
                terminal.send(line)
        return Ani(
            self.lab,
            Briefing.of(self.task),
            limits,
            approval,
            lambda entry: entries.append(Entry.model_validate(entry)),
            **options,
        )

    def entries(self, kind):
        return [entry for entry in self.transcript if entry.kind == kind]

    def stored(self):
        return "\n".join(entry.model_dump_json() for entry in self.transcript)

    def solved(self):
        return ROUTE in self.lab.running_config("R1") and pings(self.lab, "R1", "192.0.2.2")


@contextlib.contextmanager
def open_bench():
    need_lab()
    task = small_task()
    with open_lab(task, LabSettings()) as lab:
        lab.settle()
        yield Bench(lab, task)
