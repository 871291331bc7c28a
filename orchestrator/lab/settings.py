"""The `lab` section of a pipeline."""

from typing import Literal

from orchestrator.task.strict import Strict


class LabSettings(Strict):
    backend: Literal["embedded", "gns3"] = "embedded"
    provision: Literal["boot", "napalm", "ansible"] = "boot"
    clock: Literal["fast", "real"] = "fast"
