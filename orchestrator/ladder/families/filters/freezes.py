"""Standing orders that each overlap a request. Only today's lists tell whether the two conflict.

Where they do not, the claims on the requests and on all other traffic imply the order.
"""

from dataclasses import dataclass
from itertools import product

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.families.filters.lists import Box, Entry, Space, Span

_COUNT = 2


@dataclass(frozen=True)
class Freeze:
    # Whether it forbids opening, or else closing.
    against_opening: bool
    box: Box
    # The requests, by index.
    broken_by: tuple[int, ...]

    def __str__(self) -> str:
        today, then = (
            ("is dropped", "get through") if self.against_opening else ("gets through", "be dropped")
        )
        ends = f"from {self.box.source.text} to {self.box.target.text.removesuffix('/32')}"
        return f"Standing order, which no request overrides: nothing {ends} that {today} today may {then}."


def draw_for(
    draw: Draw, space: Space, sources: list[Span], allowed: int, requests: list[Entry], declined: bool
) -> list[Freeze]:
    """Each is about another request. If `declined`, exactly one is broken, and by one request."""
    ends = [[span for span in spans if span.is_within_a_lan] for spans in (sources, space.targets)]
    boxes = [Box(source, target, space.services[-1]) for source, target in product(*ends)]
    changes = [box.cells & (~allowed if opens else allowed) for opens, box in requests]
    found = []
    for index, (opens, asked) in draw.shuffled(enumerate(requests)):
        alike = [n for n, (other, _) in enumerate(requests) if other == opens]
        overlapping = [
            Freeze(opens, box, tuple(n for n in alike if changes[n] & box.cells))
            for box in boxes
            if box.cells & asked.cells
        ]
        kept, broken = ([each for each in overlapping if each.broken_by == by] for by in ((), (index,)))
        # Of the same widths as one that is kept, or its size would give it away.
        like = draw.pick(kept) if kept else None
        if like and (twins := [each for each in broken if _widths(each) == _widths(like)]):
            found.append((like, draw.pick(twins)))
        if len(found) == _COUNT:
            return draw.shuffled(pair[declined and not n] for n, pair in enumerate(found))
    raise Unfit


def _widths(freeze: Freeze) -> tuple[int, int]:
    return freeze.box.source.atoms.bit_count(), freeze.box.target.atoms.bit_count()
