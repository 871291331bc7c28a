"""How long the embedded lab takes to boot, settle and fail over, and the memory that it needs.

    python benchmarks/lab.py [PROTOCOL:ROUTERS]...

Each network is a ring with default timers. CPU time and memory (proportional set size) are those of all the
lab's processes.
"""

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from orchestrator.lab.launch import open_lab
from orchestrator.lab.settings import LabSettings
from tests.lab.embedded.inside import processes
from tests.lab.networks import ring
from tests.labs import make_task

NETWORKS = ["static:4", "ospf:4", "ebgp:4", "ibgp:4", "rip:4", "isis:4", "ospf:10", "ospf:100"]
COLUMNS = ["boot s", "settle s", "lab s", "failover s", "CPU s", "MB/router"]


def timed(action, *arguments):
    start = time.perf_counter()
    return action(*arguments), time.perf_counter() - start


def measure(protocol, routers):
    task = make_task(*ring(routers, protocol))
    lab, boot = timed(open_lab, task, LabSettings())
    with lab:
        converged, settle = timed(lab.settle)
        lab_seconds = lab.now()
        memory = sum(process.memory_full_info().pss for process in processes(lab))
        lab.set_link(task.topology.links[0], False)
        recovered, failover = timed(lab.settle)
        if not (converged and recovered):
            sys.exit(f"{protocol}:{routers} did not settle")
        cpu = sum(sum(process.cpu_times()[:4]) for process in processes(lab))
    return boot, settle, lab_seconds, failover, cpu, memory / routers / 1e6


def main():
    print(f"{'median':12}" + "".join(f"{column:>12}" for column in COLUMNS))
    for network in sys.argv[1:] or NETWORKS:
        protocol, routers = network.split(":")
        runs = [measure(protocol, int(routers)) for _ in range(5 if int(routers) <= 10 else 1)]
        medians = map(statistics.median, zip(*runs, strict=True))
        print(f"{network:12}" + "".join(f"{figure:12.2f}" for figure in medians), flush=True)


if __name__ == "__main__":
    main()
