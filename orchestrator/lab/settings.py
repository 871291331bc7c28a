"""The `lab` section of a pipeline."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class LabSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    backend: Literal["embedded", "gns3"] = "embedded"
    provision: Literal["boot", "napalm", "ansible"] = "boot"
    clock: Literal["fast", "real"] = "fast"
