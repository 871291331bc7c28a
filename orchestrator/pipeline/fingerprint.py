"""What decides whether a stored trial still answers for a planned one."""

import hashlib
import json
from collections.abc import Mapping

from orchestrator import __version__
from orchestrator.agents.specs import AgentSpec
from orchestrator.episode.conditions import Conditions
from orchestrator.task.model import Task

# These change how patiently an endpoint is asked, never what it answers.
_OPERATIONAL = {"api_key_env", "timeout", "retries", "max_concurrent"}


def setting_mark(task: Task, conditions: Conditions) -> str:
    """The first half of a trial's fingerprint: what its agent was put to."""
    return _mark(__version__, task.digest(), conditions.model_dump(mode="json"))


def agent_mark(spec: AgentSpec, inputs: Mapping[str, str]) -> str:
    """The second half."""
    return _mark(
        spec.model_dump(mode="json", exclude={"model": _OPERATIONAL, "summariser": _OPERATIONAL}), inputs
    )


def _mark(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
