"""Starts the lab that the settings ask for."""

from contextlib import AbstractContextManager, nullcontext

from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task


def open_lab(task: Task, settings: LabSettings, *, bare: bool = False) -> Lab:
    """A lab booted on the startup configs. It has not settled yet.

    With `bare`, routers get only their bootstrap config, for `provision` to push the rest.
    """
    configs = {
        device: "" if bare and task.topology.kind(device) == "router" else task.startup_config(device)
        for device in task.topology.of_kind("router", "host")
    }
    if settings.backend == "gns3":
        from orchestrator.lab.gns3.lab import Gns3Lab

        return Gns3Lab(task, configs, settings.gns3)
    from orchestrator.lab.embedded.lab import EmbeddedLab

    return EmbeddedLab(task, configs, fast=settings.clock == "fast")


def hosting_labs(settings: LabSettings) -> AbstractContextManager[None]:
    """Holds what the labs that open meanwhile can share, here or in the processes that we start."""
    if settings.backend != "gns3":
        return nullcontext()
    from orchestrator.lab.gns3.server import sharing

    return sharing(settings.gns3)


def build_images(settings: LabSettings) -> None:
    """Those that the lab runs and this machine's engine lacks."""
    if settings.backend == "gns3":
        from orchestrator.containers.images import build_missing
        from orchestrator.lab.gns3.checks import images_to_build

        build_missing(images_to_build(settings.gns3))
