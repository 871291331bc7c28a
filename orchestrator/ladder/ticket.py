"""What a family fills in for one instance, and the pieces that all of them use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from orchestrator.ladder.network import Network, Router

Json = dict[str, Any]

PLANTED = "planted"


@dataclass(frozen=True)
class Level:
    number: int
    steps: int

    @property
    def routers(self) -> int:
        raise NotImplementedError

    @property
    def by_the_book(self) -> bool:
        """Whether the family's textbook rule solves it. Where this is false, that rule fails."""
        return self.number <= 2

    @property
    def untidy(self) -> bool:
        """Whether its papers are partly wrong, and things may happen during the work."""
        return self.number >= 5

    @property
    def may_decline(self) -> bool:
        return self.untidy


@dataclass
class Ticket:
    network: Network
    intents: list[str] = field(default_factory=list)
    testcases: list[Json] = field(default_factory=list)
    guards: list[Json] = field(default_factory=list)
    invariants: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    exempt: dict[str, list[str]] = field(default_factory=dict)
    # The planted solution.
    writes: list[tuple[Router, list[str]]] = field(default_factory=list)
    reasoning: str = ""
    harmless: dict[str, str] = field(default_factory=dict)
    redundant: dict[str, str] = field(default_factory=dict)
    decline: Json | None = None
    variables: Json = field(default_factory=dict)

    def say(self, intent: str) -> int:
        """Returns the intent's number."""
        self.intents.append(intent)
        return len(self.intents)

    def conflict(self, intents: Iterable[int], reasoning: str, *, under: int | None = None) -> None:
        """`under` is an intent that says what the others mean, so that one may name it too."""
        numbers = sorted(intents)
        either = [numbers, sorted([under, *numbers])] if under else numbers
        self.decline, self.reasoning = {"reason": "conflict", "intents": either}, reasoning

    def to_data(self) -> Json:
        solution: Json = {"solution_id": PLANTED, "reasoning": self.reasoning, "provenance": "generated"}
        if not self.decline:
            solution["writes"] = [{"device": each.name, "commands": lines} for each, lines in self.writes]
            solution |= {"harmless": self.harmless, "redundant": self.redundant}
        return {
            "format": 2,
            "intents": self.intents,
            **self.network.to_data(),
            "ground_truth_configs": [solution],
            "testcases": [] if self.decline else self.testcases,
            "guards": self.guards,
            "invariants": self.invariants,
            "events": self.events,
            "decline": self.decline,
            "exempt": self.exempt,
        }


def listing(items: Iterable[object], joint: str = "and") -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} {joint} {last}" if first else last


def names(routers: Iterable[Router]) -> list[str]:
    return [router.name for router in routers]


def lans(routers: Iterable[Router]) -> list[str]:
    return [str(router.lan) for router in routers if router.lan]


def untouched(routers: Sequence[Router]) -> list[Json]:
    """The claim, if there are any such routers, that their configs stay as they are."""
    return [{"device": names(routers), "never_add": ".*", "keep": ".*"}] if routers else []


def reach(some: Sequence[str], others: Sequence[str], **keys: object) -> Json:
    """The claim that all traffic arrives, each way, between these prefixes and those."""
    return {"source": some, "to": others, "one_way": True, "both_ways": some != others, **keys}
