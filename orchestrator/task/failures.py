"""The links that are down while something is checked."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from orchestrator.task.probe import Texts
from orchestrator.task.strict import Strict, listed
from orchestrator.task.topology import Link, Topology

Outage = tuple[Link, ...]

_EVERY = "all"
_Together = Annotated[Texts, PlainSerializer(lambda links: links[0] if len(links) == 1 else list(links))]
InTurn = Annotated[
    tuple[_Together, ...],
    Field(max_length=128),
    BeforeValidator(listed, json_schema_input_type=Literal["all"] | list[str | list[str]]),
]


class Failures(Strict):
    links_down: Texts = ()
    each_link_down: InTurn = Field(
        default=(),
        description="Each entry in turn: a link, links that fail together, [] for none, or `all`.",
    )

    def outages(self, topology: Topology) -> list[Outage]:
        """Raises ValueError for a link that the topology lacks."""
        return outages(topology, self.links_down, self.each_link_down)


def outages(topology: Topology, always: Texts, in_turn: InTurn) -> list[Outage]:
    base = [topology.link(name) for name in always]
    return [tuple(sorted({*base, *links})) for entry in in_turn or [()] for links in _named(topology, entry)]


def _named(topology: Topology, entry: Texts) -> Iterator[list[Link]]:
    if entry != (_EVERY,):
        yield [topology.link(name) for name in entry]
        return
    for link in topology.links:
        if all(topology.kind(end.node) != "host" for end in link.ends):
            yield [link]
