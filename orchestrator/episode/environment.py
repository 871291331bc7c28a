"""A task's network, booted, provisioned and settled."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import structlog

from orchestrator.evaluation.interface import export_configs
from orchestrator.evaluation.origin import Origin
from orchestrator.evaluation.testcases import Evaluation, evaluate
from orchestrator.lab import requirements
from orchestrator.lab.protocol import Lab
from orchestrator.lab.provision.configs import collect, provisioned_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.catalog import Entry
from orchestrator.task.model import Task

_SHOWN_LINES = 5
# From this event on, a lab mostly waits, and so leaves the cores to others.
IDLING = "settling in real time"

log = structlog.get_logger()


@dataclass(frozen=True)
class Environment:
    task: Task
    settings: LabSettings
    lab: Lab
    # Each device's running config before the agent starts.
    initial: dict[str, str]

    def export(self) -> dict[str, str]:
        """Each device's running config, collected the way that the startup configs were pushed."""
        return collect(self.lab, self.task, self.settings)

    @cached_property
    def origin(self) -> Origin:
        return Origin(self.task, self.settings, self.initial)

    def evaluate(self, *, last_use: bool = False) -> Evaluation:
        """Run the testcases and guards. On the lab's `last_use`, nobody waits for it to recover."""
        return evaluate(self.lab, self.task, last_use=last_use, origin=self.origin)


def warn_of_dropped_lines(entry: Entry) -> None:
    """The task runs without the startup lines that the open router refuses, so say which they are."""
    refused = requirements.refused_lines(entry.task)
    for device, line in refused[:_SHOWN_LINES]:
        where = f"{device}'s startup config, line {line.number}"
        log.warning(f"{where}: left out as {line.verdict}: {line.text.strip()}", task=entry.id)
    if len(refused) > _SHOWN_LINES:
        log.warning(f"and {len(refused) - _SHOWN_LINES} more lines; `tasks check` lists them", task=entry.id)


@contextmanager
def open_environment(task: Task, settings: LabSettings) -> Iterator[Environment]:
    with provisioned_lab(task, settings) as lab:
        if lab.describe().clock == "real":
            log.info(IDLING)
        lab.settle()
        yield Environment(task, settings, lab, export_configs(lab, task))
