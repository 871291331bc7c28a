"""One trial of a pipeline, as a worker runs it."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from orchestrator.agents.create import create
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import AgentSpec
from orchestrator.ani.approval import Approver, ask_at_terminal
from orchestrator.episode import events
from orchestrator.episode.episode import Episode
from orchestrator.episode.job import Completed, Job
from orchestrator.pipeline.executors.protocol import Emit


@dataclass(frozen=True)
class Contestant:
    """A pipeline's agent, as a worker needs it."""

    spec: AgentSpec
    folder: Path
    # For a worker on another machine: the files of that folder which the agent reads, with their modes.
    files: Mapping[str, tuple[int, bytes]] | None = field(default=None, repr=False)
    # Where a person answers requests for approval.
    terminal: str | None = None


def run_in_worker(job: Job, contestant: Contestant, emit: Emit) -> Completed:
    """`emit` gets all that the episode tells, and events."""

    def act(assignment: Assignment) -> Outcome:
        with _folder(contestant) as folder:
            return create(contestant.spec, folder, job.entry, job.key.seed).run(assignment)

    terminal = contestant.terminal
    approver: Approver = partial(ask_at_terminal, terminal=terminal) if terminal else lambda _: None
    with events.sent_to(emit):
        return Episode(job, emit, approver).play(act)


@contextmanager
def _folder(contestant: Contestant) -> Iterator[Path]:
    if contestant.files is None:
        yield contestant.folder
        return
    with tempfile.TemporaryDirectory() as name:
        for relative, (mode, content) in contestant.files.items():
            path = Path(name, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(mode)
        yield Path(name)
