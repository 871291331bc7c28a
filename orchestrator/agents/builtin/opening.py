"""How `react` opens its dialogue, for the agents of other harnesses to open theirs alike."""

from pathlib import Path

from orchestrator.agents.builtin import prompts
from orchestrator.agents.builtin.job import Job
from orchestrator.agents.specs import ModelSpec, ReactSpec
from orchestrator.ani.operations import Json


def opening(task: Json) -> dict[str, str]:
    """The `system` and `user` prompts. `task` is as `get-task` gives it."""
    templates = prompts.load(ReactSpec(name="react", kind="react", model=ModelSpec(name="")), Path())
    job = Job(kind="react", provider="", text_protocol=False, templates=templates, passages=[], task=task)
    return {"system": job.prompt("react"), "user": job.prompt("task", topology=None, configs={}, manual="")}
