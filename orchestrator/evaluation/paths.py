"""The way that a packet took, from what the taps on all devices saw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from orchestrator.router.traffic.watching import Sighting
from orchestrator.task.topology import Link

Hop = str | Link


@dataclass(frozen=True)
class Path:
    """Nodes and links, in the order met."""

    hops: tuple[Hop, ...]
    # The DSCP that the packet had on each link.
    marks: Mapping[Link, int] = field(default_factory=dict, compare=False)
    loops: bool = field(default=False, compare=False)

    def passes(self, wanted: Iterable[Hop]) -> bool:
        remaining = iter(self.hops)
        return all(hop in remaining for hop in wanted)

    def __str__(self) -> str:
        """Each node, with the port by which the packet left it."""
        steps = []
        for hop, following in zip(self.hops, (*self.hops[1:], None), strict=False):
            if isinstance(hop, str):
                ends = following.ends if isinstance(following, Link) else ()
                steps.append(next((str(end) for end in ends if end.node == hop), hop))
        return " > ".join(steps) + ", and round a loop" * self.loops


def trace(sightings: Mapping[str, Sequence[Sighting]], links: Mapping[str, Mapping[str, Link]]) -> Path:
    """`sightings` are of one packet, by node; `links` gives each node's links by its ports' Linux names."""
    events: list[tuple[int, int, Hop]] = []
    marks: dict[Link, int] = {}
    for node, seen in sightings.items():
        # A node that only had frames flooded to it is not on the way.
        if all(sighting.direction == "by" for sighting in seen):
            continue
        for sighting in seen:
            leaving = sighting.direction == "out"
            # The time to live falls between coming in and going out, which orders all sightings.
            events.append((-sighting.ttl, 0 if leaving else 3, node))
            if link := links[node].get(sighting.interface):
                events.append((-sighting.ttl, 1 if leaving else 2, link))
                marks[link] = sighting.dscp
    # A packet that loops meets a hop more than once.
    hops = tuple(dict.fromkeys(hop for *_, hop in sorted(events, key=lambda event: event[:2])))
    return Path(hops, marks, loops=any(ttl == -1 for ttl, *_ in events))
