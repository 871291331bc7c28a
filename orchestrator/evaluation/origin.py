"""A task's network as it was before the agent began."""

from collections.abc import Mapping

from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task


class Origin:
    def __init__(self, task: Task, settings: LabSettings, configs: Mapping[str, str]) -> None:
        self.task, self.settings, self.configs = task, settings, configs
