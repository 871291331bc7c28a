"""A task: section 4.1 of the draft, with our optional keys."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from orchestrator.task.commands import ConfigText
from orchestrator.task.declining import Decline, untouched_guard
from orchestrator.task.events import Event, check_events, links_left_down
from orchestrator.task.lines import LinePatterns
from orchestrator.task.rules import MONITORING, RULES, standing_guards
from orchestrator.task.solution import HARVESTED, Solution
from orchestrator.task.strict import Problem, Sentence, Strict, Text, listed
from orchestrator.task.testcase import Testcase, invisible_hops
from orchestrator.task.topology import Link, NodeName, Topology, unknown_node

__all__ = ["FORMAT", "HARVESTED", "Link", "Solution", "Task", "Testcase", "Topology"]

FORMAT = 2

Difficulty = Literal["easy", "medium", "hard"]

_CHECKS = ("testcases", "guards", "invariants")


def _readable(version: int) -> int:
    if version > FORMAT:
        raise ValueError(
            f"format {version} is newer than this version reads ({FORMAT}); upgrade netconfbench"
        )
    return version


class VariedNumber(Strict):
    value: int = Field(ge=0)
    min: int = Field(ge=0)
    max: int = Field(ge=0)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min >= self.max:
            raise ValueError("min must be below max")
        return self


class Variation(Strict):
    """What a seed changes beyond node names and addresses, and what it leaves alone."""

    numbers: tuple[VariedNumber, ...] = ()
    keep: tuple[Text, ...] = Field(default=(), description="Node names and prefixes that stay as written.")


class Budget(Strict):
    """What an agent may spend on a task, unless the pipeline says otherwise."""

    steps: int | None = Field(default=None, gt=0, strict=True, description="ANI requests")
    tokens: int | None = Field(default=None, gt=0, strict=True, description="Prompt and completion tokens")


class Task(Strict):
    model_config = ConfigDict(
        json_schema_extra={
            "anyOf": [{"required": ["decline"]}, {"properties": {"testcases": {"minItems": 1}}}]
        }
    )

    format: Annotated[int, Field(ge=1), AfterValidator(_readable)] = Field(
        default=1, description="From format 2 on, the standing rules apply."
    )
    task_name: Text = ""
    category: Text | None = None
    difficulty: Difficulty | None = None
    intents: Annotated[
        tuple[Sentence, ...],
        Field(min_length=1),
        BeforeValidator(listed, json_schema_input_type=str | list[str]),
    ]
    hints: dict[str, Text] = Field(default_factory=dict, description="Such as the device model and version.")
    limits: Budget = Field(default_factory=Budget)
    topology: Topology
    startup_configs: dict[NodeName, ConfigText] = Field(default_factory=dict)
    drop_unsupported: bool = Field(
        default=False, description="Run without the startup lines that the lab lacks."
    )
    ground_truth_configs: tuple[Solution, ...] = ()
    testcases: tuple[Testcase, ...] = Field(description="At least one; but none if the task has `decline`.")
    guards: tuple[Testcase, ...] = ()
    invariants: tuple[Testcase, ...] = Field(
        default=(), description="Testcases that must hold once the lab has settled after every write."
    )
    events: tuple[Event, ...] = Field(default=(), max_length=64)
    decline: Decline | None = Field(default=None, description="Why the ticket should not be carried out.")
    exempt: dict[NodeName, LinePatterns] = Field(
        default_factory=dict,
        description="Lines that the ticket is about, which the standing rules leave free.",
    )
    variation: Variation = Field(default_factory=Variation)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self._check_nodes(self.startup_configs, "startup_configs")
        self._check_nodes(self.exempt, "exempt")
        seen: set[str] = set()
        for index, solution in enumerate(self.ground_truth_configs):
            self._check_solution(solution, "ground_truth_configs", index)
            if solution.solution_id in seen:
                message = f"the id {solution.solution_id!r} is used twice; give each solution its own"
                raise Problem(message, "ground_truth_configs", index, "solution_id")
            seen.add(solution.solution_id)
        for index, kept in enumerate(self.variation.keep):
            if not re.fullmatch(r"[\da-fA-F.:]+/\d+", kept) and kept not in self.topology.nodes:
                message = f"not a prefix, and {unknown_node(kept, self.topology.nodes)}"
                raise Problem(message, "variation", "keep", index)
        self._check_answer()
        check_events(self.topology, self.events, "events")
        for key in _CHECKS:
            for index, testcase in enumerate(getattr(self, key)):
                testcase.check_against(self.topology, key, index)
                # A stored task of format 1 must still open; `tasks check` reports its hops.
                for place, reason in invisible_hops(testcase, self.topology) if self.format > 1 else ():
                    raise Problem(reason, key, index, *place)
        return self

    def _check_answer(self) -> None:
        if not self.decline:
            if not self.testcases:
                raise Problem("this is empty; add at least one testcase", "testcases")
            return
        self.decline.check_against(len(self.intents), "decline")
        if self.testcases:
            cure = "write `testcases: []`, and put what holds in `guards`"
            raise Problem(f"a task to decline is scored on the answer alone; {cure}", "testcases")

    def _check_solution(self, solution: Solution, *at: str | int) -> None:
        for index, write in enumerate(solution.writes):
            if write.device not in self.topology.nodes:
                raise Problem(unknown_node(write.device, self.topology.nodes), *at, "writes", index, "device")
        self._check_nodes(solution.configs, *at, "configs")
        if self.decline and solution.configs:
            raise Problem("the solution of a task to decline has only its reasoning", *at)
        if not (self.decline or solution.configs):
            raise Problem("add `configs` or `writes`, with the commands of at least one device", *at)

    def _check_nodes(self, names: Iterable[str], *at: str | int) -> None:
        for name in names:
            if name not in self.topology.nodes:
                raise Problem(unknown_node(name, self.topology.nodes), *at, name)

    @property
    def rules(self) -> tuple[str, ...]:
        """What goes without saying in a ticket. Every agent is told, and every trial is held to it."""
        return RULES * (self.format > 1) + (MONITORING,) * bool(self.invariants)

    @property
    def all_guards(self) -> tuple[Testcase, ...]:
        """Its own, those of the standing rules, and that of a ticket to decline."""
        routers = {node: self.startup_config(node) for node in self.topology.writable}
        hosts = [self.startup_config(node) for node in self.topology.of_kind("host")]
        standing = standing_guards(routers, hosts, self.exempt) if self.format > 1 and routers else ()
        return self.guards + standing + ((untouched_guard(),) if self.decline else ())

    @property
    def checks(self) -> tuple[Testcase, ...]:
        """Its own testcases, guards and invariants."""
        return (*self.testcases, *self.guards, *self.invariants)

    @property
    def is_live(self) -> bool:
        """Whether it matters how an agent gets there, and not only where it ends."""
        return bool(self.invariants or self.events)

    def after(self, events: Sequence[Event]) -> Self:
        """The task with no events, whose network and checks are as these of its events leave them."""
        down = tuple(map(str, links_left_down(self.topology, events)))
        configs = dict(self.startup_configs)
        for device, lines in (each for event in events for each in event.configs.items()):
            configs[device] = "\n".join([configs.get(device, ""), "end", "configure terminal", *lines, ""])
        checks = {
            key: tuple(
                each.model_copy(update={"links_down": (*each.links_down, *down)})
                for each in getattr(self, key)
            )
            for key in _CHECKS
        }
        return self.model_copy(update={"events": (), "startup_configs": configs, **checks})

    def startup_config(self, node: str) -> str:
        return self.startup_configs.get(node, "")

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data in the draft's shape, which loads as an equal task."""
        data = self.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        data["topology"].setdefault("links", [])
        return data

    def digest(self) -> str:
        """A hash of the content, however the file spelt it. Harvested solutions are left out."""
        data = self.to_data()
        data["ground_truth_configs"] = [
            solution
            for solution in data.get("ground_truth_configs", [])
            if solution.get("provenance") != HARVESTED
        ]
        return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
