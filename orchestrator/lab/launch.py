"""Starts the lab that the settings ask for."""

from orchestrator.errors import InputError
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task


def open_lab(task: Task, settings: LabSettings) -> Lab:
    """A lab with the task's startup configs in place. It has not settled yet."""
    return boot_lab(task, settings, bare=False)


def boot_lab(task: Task, settings: LabSettings, *, bare: bool) -> Lab:
    """With `bare`, routers get only their bootstrap config. Hosts always get their startup config."""
    configs = {
        device: "" if bare and task.topology.kind(device) == "router" else task.startup_config(device)
        for device in task.topology.of_kind("router", "host")
    }
    if settings.backend != "embedded":
        raise InputError(f"this version has no {settings.backend} lab")
    from orchestrator.lab.embedded.lab import EmbeddedLab

    return EmbeddedLab(task, configs, fast=settings.clock == "fast")
