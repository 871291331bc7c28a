from pathlib import Path

from pydantic import TypeAdapter

from orchestrator.agents.create import create
from orchestrator.agents.preflight import preflight
from orchestrator.agents.protocol import Assignment
from orchestrator.agents.specs import AgentSpec
from orchestrator.ani.limits import Limits
from orchestrator.task.catalog import Entry
from tests.agents.endpoint import tool
from tests.ani.support import ROUTE

FIX = tool("update_config", "R1 needs a route through R2.", device="R1", commands=[ROUTE])
RATIONALE = "R1 lacked a route to the loopback, so it gets a static one through R2."
SUBMIT = tool("submit", rationale=RATIONALE, success=True)
KEY = "sk-test-0123456789abcdef"

_SPECS = TypeAdapter(AgentSpec)


def spec(kind, **keys):
    return _SPECS.validate_python({"name": "tested", "kind": kind, **keys})


def run(bench, kind, limits=None, folder=Path(), **keys):
    """One trial's agent on the bench. Its logs are left in `bench.logs`."""
    described = spec(kind, **keys)
    assert preflight(described, folder) is None
    assignment = Assignment(bench.ani(Limits(**(limits or {}))))
    bench.logs = assignment.logs
    return create(described, folder, Entry("small", bench.task)).run(assignment)
