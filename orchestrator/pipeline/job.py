"""What a worker is given for one trial, and what it gives back."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from orchestrator import __version__
from orchestrator.agents.specs import AgentSpec
from orchestrator.lab.protocol import LabDescription
from orchestrator.pipeline.model import Conditions
from orchestrator.results.model import Artefacts, Trial, TrialKey
from orchestrator.task.catalog import Entry
from orchestrator.task.model import Task

# These change how patiently an endpoint is asked, never what it answers.
_OPERATIONAL = {"api_key_env", "timeout", "retries", "max_concurrent"}


@dataclass(frozen=True)
class Job:
    key: TrialKey
    entry: Entry
    # With the seed applied.
    task: Task
    conditions: Conditions

    def blank(self, status: str, reason: str | None = None, **fields: object) -> Trial:
        """This job's trial, with what is known of it before it runs."""
        about = {"category": self.task.category, "difficulty": self.task.difficulty}
        return Trial.model_validate(
            {**dict(self.key), **about, "task_hash": task_hash(self.task), "status": status, "reason": reason}
            | fields
        )


@dataclass(frozen=True)
class Contestant:
    """A pipeline's agent, as a worker needs it."""

    spec: AgentSpec
    folder: Path
    # For a worker on another machine: the files of that folder which the agent reads, with their modes.
    files: Mapping[str, tuple[int, bytes]] | None = field(default=None, repr=False)
    # Where a person answers requests for approval.
    terminal: str | None = None


@dataclass(frozen=True)
class Completed:
    trial: Trial
    artefacts: Artefacts = field(default_factory=Artefacts)
    lab: LabDescription | None = None


def task_hash(task: Task) -> str:
    return task.model_copy(update={"ground_truth_configs": ()}).digest()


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
