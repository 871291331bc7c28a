"""A task: section 4.1 of the draft, with our optional keys."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from orchestrator.task.lines import LinePatterns
from orchestrator.task.rules import RULES, standing_guards
from orchestrator.task.strict import Problem, Sentence, Strict, Text, listed, suggestion
from orchestrator.task.testcase import Testcase, invisible_hops
from orchestrator.task.topology import Link, NodeName, Topology, unknown_node

__all__ = ["FORMAT", "HARVESTED", "Link", "Solution", "Task", "Testcase", "Topology"]

FORMAT = 2
HARVESTED = "harvested-from-validated-run"

Difficulty = Literal["easy", "medium", "hard"]


def _joined(value: object) -> object:
    if not isinstance(value, list | tuple):
        return "" if value is None else value
    for index, line in enumerate(value):
        if not isinstance(line, str):
            raise Problem(f"{line!r} is not a line of text; put it in quotes", index)
    return "\n".join(line.rstrip("\r\n") for line in value)


def _plain_line_ends(text: str) -> str:
    text = re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff")).rstrip("\n")
    return text and f"{text}\n"


def _lines(value: object) -> object:
    text = _joined(value)
    return _plain_line_ends(text).split("\n")[:-1] if isinstance(text, str) else text


def _readable(version: int) -> int:
    if version > FORMAT:
        raise ValueError(
            f"format {version} is newer than this version reads ({FORMAT}); upgrade netconfbench"
        )
    return version


# Either may be written as one string or as a list of lines.
ConfigText = Annotated[
    str, BeforeValidator(_joined, json_schema_input_type=str | list[str]), AfterValidator(_plain_line_ends)
]
Commands = Annotated[tuple[str, ...], BeforeValidator(_lines, json_schema_input_type=str | list[str])]


class Solution(Strict):
    solution_id: Sentence
    configs: dict[NodeName, Commands] = Field(min_length=1)
    reasoning: str = ""
    provenance: str = ""
    redundant: dict[str, Sentence] = Field(
        default_factory=dict, description="Lines that no testcase needs, each with the reason for keeping it."
    )
    harmless: dict[str, Sentence] = Field(
        default_factory=dict,
        description="Neighbours, by the audit's names, that meet the ticket too, each with the reason.",
    )
    origin: dict[str, Text] = Field(default_factory=dict, description="Where a harvested solution came from.")

    @model_validator(mode="after")
    def _redundant_lines_exist(self) -> Self:
        lines = [line.strip() for commands in self.configs.values() for line in commands]
        for line in self.redundant:
            if line.strip() not in lines:
                raise Problem(f"the solution has no such line; {suggestion(line, lines)}", "redundant", line)
        return self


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
    testcases: tuple[Testcase, ...] = Field(min_length=1)
    guards: tuple[Testcase, ...] = ()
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
            self._check_nodes(solution.configs, "ground_truth_configs", index, "configs")
            if solution.solution_id in seen:
                message = f"the id {solution.solution_id!r} is used twice; give each solution its own"
                raise Problem(message, "ground_truth_configs", index, "solution_id")
            seen.add(solution.solution_id)
        for index, kept in enumerate(self.variation.keep):
            if not re.fullmatch(r"[\da-fA-F.:]+/\d+", kept) and kept not in self.topology.nodes:
                message = f"not a prefix, and {unknown_node(kept, self.topology.nodes)}"
                raise Problem(message, "variation", "keep", index)
        for key, testcases in (("testcases", self.testcases), ("guards", self.guards)):
            for index, testcase in enumerate(testcases):
                testcase.check_against(self.topology, key, index)
                # A stored task of format 1 must still open; `tasks check` reports its hops.
                for place, reason in invisible_hops(testcase, self.topology) if self.format > 1 else ():
                    raise Problem(reason, key, index, *place)
        return self

    def _check_nodes(self, names: Iterable[str], *at: str | int) -> None:
        for name in names:
            if name not in self.topology.nodes:
                raise Problem(unknown_node(name, self.topology.nodes), *at, name)

    @property
    def rules(self) -> tuple[str, ...]:
        """What goes without saying in a ticket. Every agent is told, and every trial is held to it."""
        return RULES if self.format > 1 else ()

    @property
    def all_guards(self) -> tuple[Testcase, ...]:
        """Its own, and those of the standing rules."""
        routers = {node: self.startup_config(node) for node in self.topology.writable}
        return self.guards + (standing_guards(routers, self.exempt) if self.rules and routers else ())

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
