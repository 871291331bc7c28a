"""Tries many small changes to one solution, on one lab: booting a lab for each would take hours."""

import contextlib
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from orchestrator.audit.sameness import Sameness, routes_of
from orchestrator.evaluation.applying import apply
from orchestrator.evaluation.claims.config import check
from orchestrator.evaluation.origin import Origin
from orchestrator.evaluation.testcases import first_failure
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.lab.launch import open_lab
from orchestrator.lab.layout import ports
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.failures import Outage
from orchestrator.task.model import Solution, Task

Commands = Mapping[str, Sequence[str]]

_FILE = "audit.cfg"


@dataclass(frozen=True)
class Slip:
    commands: Commands
    # The running configs that they give.
    configs: Mapping[str, str]
    # What is wrong if it is solved.
    problem: str
    # Whether it may be solved if it behaves as the solution does.
    may_be_same: bool


class Slips:
    """Those of one task."""

    def __init__(self, task: Task, origin: Origin) -> None:
        self._task, self._origin = task, origin
        self._claims = [claim for each in (*task.testcases, *task.all_guards) for claim in each.config]
        # Slips tend to show in the same few outages.
        self._likeliest: list[Outage] = []
        self._lock = threading.Lock()

    def configs(self, commands: Commands, *, strict: bool = False) -> dict[str, str] | None:
        """If `strict`, None where a line is refused."""
        configs = dict(self._origin.configs)
        for device, lines in commands.items():
            config = load_config(configs[device], ports(self._task, device)).config
            before = config.render()
            if any(line.failed for line in apply_commands(config, lines)) and strict:
                return None
            configs[device] = configs[device] if (after := config.render()) == before else after
        return configs

    def run(self, solution: Solution, sameness: Sameness, slips: Sequence[Slip]) -> list[str]:
        slips = [slip for slip in slips if not self._breaks_a_config_claim(slip.configs)]
        if not slips:
            return []
        with self._lab(solution.configs) as lab:
            solved = held = self.configs(solution.configs) or {}
            suspects = []
            for slip in slips:
                is_taken = _replace(lab, held, slip.configs)
                held = {device: lab.running_config(device) for device in held}
                suspects += [slip] * (not is_taken or bool(self._problems(lab, sameness, slip)))
            # Had the lab's history broken something, each slip would have failed for that reason alone.
            is_sound = _replace(lab, held, solved) and routes_of(lab, self._task) == sameness.routes
        found = []
        for slip in suspects if is_sound else slips:
            with self._lab(slip.commands) as lab:
                found += self._problems(lab, sameness, slip)
        return found

    def _breaks_a_config_claim(self, configs: Mapping[str, str]) -> bool:
        return any(
            fault
            for claim in self._claims
            for device in claim.device or self._task.topology.writable
            for _, fault in check(claim, self._origin.configs[device], configs[device])
        )

    def _lab(self, commands: Commands) -> Lab:
        lab = open_lab(self._task, LabSettings())
        with contextlib.ExitStack() as stack:
            stack.enter_context(lab)
            apply(lab, commands)
            stack.pop_all()
        return lab

    def _problems(self, lab: Lab, sameness: Sameness, slip: Slip) -> list[str]:
        if not slip.may_be_same:
            return [] if self._fails(lab) else [slip.problem]
        if sameness.routes_alike(lab, slip.configs, self._likeliest) or self._fails(lab, glancing=True):
            return []
        # One that behaves alike would pass every testcase, at great length.
        if not (difference := sameness.difference(lab, slip.configs, self._likeliest)):
            return []
        seen, outage = difference
        self._prefer(outage)
        if self._fails(lab):
            return []
        if outage and sameness.routes_alike(lab, slip.configs, [outage], racing=True):
            return []
        return [f"{slip.problem}\nit differs: {seen}"]

    def _fails(self, lab: Lab, *, glancing: bool = False) -> bool:
        if failure := first_failure(lab, self._task, self._origin, self._likeliest, glancing=glancing):
            self._prefer(failure[1])
        return bool(failure)

    def _prefer(self, outage: Outage) -> None:
        with self._lock:
            self._likeliest = [each for each in dict.fromkeys([outage, *self._likeliest]) if each]


def _replace(lab: Lab, held: Mapping[str, str], wanted: Mapping[str, str]) -> bool:
    """False if a router would not take its config whole."""
    for device, config in wanted.items():
        if held[device] != config:
            lab.put_file(device, _FILE, config.encode())
            with contextlib.closing(lab.terminal(device)) as terminal:
                if terminal.send(f"configure replace flash:{_FILE} force").error:
                    return False
    return True
