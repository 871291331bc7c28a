"""A guess at how long a task's trial takes, good enough to start the longest first."""

from orchestrator.task.model import Task
from orchestrator.task.probe import Load

# Sending flows takes about as long as settling this many routers.
_LOAD = 20


def effort(task: Task) -> int:
    """Routers settle at boot, after the change, and twice for each outage."""
    checks = (*task.testcases, *task.guards)
    outages = {outage for check in checks for outage in check.all_outages(task.topology) if outage}
    loads = sum(isinstance(probe, Load) for check in checks for probe in check.probes)
    loads += sum(len(check.outages(task.topology, claim)) for check in checks for claim in check.rates)
    return len(task.topology.of_kind("router")) * 2 * (1 + len(outages)) + _LOAD * loads
