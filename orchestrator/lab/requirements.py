"""What a lab needs of the machine and of a task, said before any lab boots."""

import re
from collections.abc import Callable, Iterable

from orchestrator.errors import LabError
from orchestrator.ios.text import Line, load_config
from orchestrator.lab.embedded import machine
from orchestrator.lab.finding import Finding
from orchestrator.lab.gns3 import checks as gns3
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task

# The checks of each backend.
CHECKS: dict[str, Callable[[LabSettings], Iterable[Finding]]] = {
    "embedded": lambda _: machine.findings(),
    "gns3": lambda settings: gns3.findings(settings.gns3),
}


def require(settings: LabSettings) -> None:
    """Raise LabError, with the cure, if this machine cannot run the lab at all."""
    if problems := [f"\n  {finding}" for finding in CHECKS[settings.backend](settings) if finding.blocks]:
        raise LabError(f"this machine cannot run the {settings.backend} lab:{''.join(problems)}")


def lacking(task: Task, settings: LabSettings) -> str | None:
    """Why this lab cannot run the task, or None if it can."""
    unsupported = [
        (node, line)
        for node, line in refused_lines(task)
        if line.verdict == "unsupported" and settings.is_open_router(node)
    ]
    if unsupported and not task.drop_unsupported:
        node, line = unsupported[0]
        more = f" and {len(unsupported) - 1} more" if len(unsupported) > 1 else ""
        return (
            f"the open router does not support `{line.text.strip()}` (line {line.number} of {node}'s startup "
            f"config){more}; set `drop_unsupported: true` in the task to run it without them"
        )
    return _lacking_in_kernel(task) if settings.backend == "embedded" else gns3.lacking(task, settings.gns3)


def refused_lines(task: Task) -> list[tuple[str, Line]]:
    """The startup lines, each with its device, that the open router leaves out at boot."""
    return [
        (device, line)
        for device in task.topology.of_kind("router", "host")
        for line in load_config(task.startup_config(device)).lines
        if line.failed
    ]


def _lacking_in_kernel(task: Task) -> str | None:
    for feature in machine.missing_features():
        if any(re.match(feature.used_by, line) for line in _known_lines(task)):
            return f"the task needs {machine.kernel_finding(feature)}"
    return None


def _known_lines(task: Task) -> Iterable[str]:
    """The startup configs and the solutions, in canonical form."""
    solutions = ("\n".join(lines) for each in task.ground_truth_configs for lines in each.configs.values())
    for text in (*task.startup_configs.values(), *solutions):
        yield from (entry.text for entry in load_config(text).config.walk())
