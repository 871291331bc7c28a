"""Finds tasks of both kinds: those that are written, and the ladder's, which a seed generates."""

import hashlib
import json
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from orchestrator.errors import InputError, NetConfBenchError
from orchestrator.ladder import split
from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.names import FAMILIES, LEVELS, PREFIX
from orchestrator.ladder.ticket import Level, Ticket
from orchestrator.task import catalog
from orchestrator.task.catalog import Entry
from orchestrator.task.model import Budget, Difficulty, Task
from orchestrator.task.strict import suggestion

_TOKENS = (300_000, 500_000, 1_000_000, 2_000_000, 4_000_000, 8_000_000, 14_000_000, 20_000_000)
_DECLINED_ONE_IN = 5
_MOST_DRAWS = 5000


@dataclass(frozen=True)
class Instance:
    task: Task
    # What the ticket says, as the variables of a playbook.
    variables: dict[str, Any]


@dataclass(frozen=True)
class Rung:
    """One level of one family."""

    family: str
    level: int
    shipped: ClassVar[bool] = True
    path: ClassVar[None] = None

    @property
    def id(self) -> str:
        return f"{PREFIX}{self.family}-{self.level}"

    @property
    def category(self) -> str:
        return self.family

    @property
    def title(self) -> str:
        return f"{_module(self.family).TITLE}, level {self.level}"

    @property
    def shape(self) -> Level:
        shape: Level = _module(self.family).LEVELS[self.level - 1]
        return shape

    @property
    def difficulty(self) -> Difficulty:
        return "easy" if self.level <= 2 else "medium" if self.level <= 4 else "hard"

    @property
    def limits(self) -> Budget:
        return Budget(steps=self.shape.steps, tokens=_TOKENS[self.level - 1])

    def digest(self) -> str:
        """It stands for the generator, since the test split's hashes change when that does."""
        parts = [self.id, split.VERSION, split.hashes().get(self.id)]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def at(self, seed: int) -> Task:
        task = self.generated(seed).task
        if seed in split.SEEDS and task.digest() != split.hashes().get(self.id, {}).get(str(seed)):
            raise NetConfBenchError(
                f"{self.id} at seed {seed} is not the task of the frozen test split, so no score on it would "
                "compare. If you have changed the generator, run `make ladder-split`"
            )
        return task

    def generated(self, seed: int) -> Instance:
        if seed < 0:
            raise InputError(f"a seed is 0 or more, not {seed}")
        # The draw goes by the seed's text, and NumPy's integers have another.
        return _generate(self, operator.index(seed))

    def row(self) -> dict[str, Any]:
        """For `tasks list`. What depends on the seed is None."""
        return {
            "id": self.id,
            "category": self.family,
            "difficulty": self.difficulty,
            "name": self.title,
            "routers": self.shape.routers,
            "testcases": None,
            "guards": None,
            "solutions": 1,
            "hash": self.digest(),
            "path": None,
            "family": self.family,
            "level": self.level,
            "limits": self.limits.model_dump(),
            "test_seeds": list(split.SEEDS),
        }


Source = Entry | Rung

RUNGS = tuple(Rung(family, level) for family in FAMILIES for level in LEVELS)


def rungs(reference: str) -> list[Rung]:
    """Only a reference that spells out `ladder/` names any, so that `*` means the written suite."""
    return [rung for rung in RUNGS if reference.startswith(PREFIX) and fnmatchcase(rung.id, reference)]


def select(references: Iterable[str], base: Path = Path()) -> list[Source]:
    """As `task.catalog.select`, with the ladder's tasks after the others."""
    named = {reference: rungs(reference) for reference in references}
    for reference, found in named.items():
        if not found and reference.startswith(PREFIX) and not (base / PREFIX).is_dir():
            cure = suggestion(reference, (rung.id for rung in RUNGS))
            raise InputError(f"the ladder has no task {reference!r}; {cure}")
    written = catalog.select([reference for reference, found in named.items() if not found], base)
    generated = dict.fromkeys(rung for found in named.values() for rung in found)
    if both := {entry.id for entry in written} & {rung.id for rung in generated}:
        raise InputError(f"a sealed pack and the ladder both give the id {min(both)!r}; leave one out")
    return [*written, *generated]


def load(reference: str, base: Path = Path()) -> Source:
    found = select([reference], base)
    if len(found) > 1:
        raise InputError(f"{reference!r} names {len(found)} tasks; name one")
    return found[0]


def _module(family: str) -> Any:
    # Late, since some load SciPy.
    return import_module(f"orchestrator.ladder.families.{family}")


@lru_cache(maxsize=32)
def _generate(rung: Rung, seed: int) -> Instance:
    # Drawn once, so that the share to decline does not depend on which draws are unfit.
    declined = rung.shape.may_decline and Draw(rung.id, seed).one_in(_DECLINED_ONE_IN)
    for attempt in range(_MOST_DRAWS):
        try:
            ticket: Ticket = _module(rung.family).generate(Draw(rung.id, seed, attempt), rung.shape, declined)
        except Unfit:
            continue
        about = {
            "task_name": rung.title,
            "category": rung.family,
            "difficulty": rung.difficulty,
            "limits": rung.limits,
            "hints": {"canary": split.CANARY} if seed in split.SEEDS else {},
        }
        return Instance(Task.model_validate(about | ticket.to_data()), ticket.variables)
    raise NetConfBenchError(f"no sound task was drawn for {rung.id} at seed {seed}; use another seed")
