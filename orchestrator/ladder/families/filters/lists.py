"""Access lists as sets of cells, by source, target and service. A set is the bits of a number."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Network
from itertools import product
from math import prod

from orchestrator.ladder.draw import Draw, Unfit
from orchestrator.ladder.network import wildcarded

SERVERS_FROM = 16

_PORTS = {
    "tcp": (25, 80, 389, 443, 445, 636, 1433, 1521, 3306, 5432, 6379, 9100),
    "udp": (53, 123, 161, 514, 1812, 5060),
}


@dataclass(frozen=True)
class Span:
    """What one field of an entry can name."""

    # A prefix, a protocol, or a protocol and its ports.
    text: str
    # The positions on its axis, as bits, and all the cells that have one of them.
    atoms: int
    cells: int

    @property
    def is_within_a_lan(self) -> bool:
        return self.text != "any" and IPv4Network(self.text).prefixlen >= 24


@dataclass(frozen=True)
class Box:
    source: Span
    target: Span
    service: Span

    @cached_property
    def cells(self) -> int:
        return self.source.cells & self.target.cells & self.service.cells

    def line(self, permits: bool) -> str:
        protocol, _, ports = self.service.text.partition(" ")
        ends = (
            "any" if e.text == "any" else wildcarded(IPv4Network(e.text)) for e in (self.source, self.target)
        )
        test = f" range {ports.replace('-', ' ')}" if "-" in ports else f" eq {ports}" * bool(ports)
        return f"{'permit' if permits else 'deny'} {protocol} {' '.join(ends)}{test}"


Entry = tuple[bool, Box]


class Space:
    def __init__(
        self, draw: Draw, lans: int, parts: int, servers: list[IPv4Network], hosts: int, ports: int
    ) -> None:
        """Each of the users' LANs has so many `parts`, and each of the servers' so many `hosts`."""
        self._parts = parts
        services = _services(draw, ports)
        self._sizes = (lans * parts, len(servers) * (hosts + 1), 1 + max(max(a) for a in services.values()))
        self.everything = (1 << prod(self._sizes)) - 1
        self.targets = self._spans(1, _targets(servers, hosts))
        self.services = self._spans(2, services)

    def sources(self, lans: Sequence[IPv4Network]) -> list[Span]:
        """By the addresses that the users' LANs have at some place. NAT changes which share a prefix."""
        deeper = (self._parts - 1).bit_length()
        parts = [part for lan in lans for part in lan.subnets(deeper)]
        return self._spans(0, _prefixes(parts))

    def narrowest(self, sources: list[Span]) -> list[Box]:
        """For each cell, the least that an entry can name of it."""
        axes = [
            [next(span for span in spans if span.atoms >> atom & 1) for atom in range(size)]
            for spans, size in zip((sources, self.targets, self.services), self._sizes, strict=True)
        ]
        return [Box(*spans) for spans in product(*axes)]

    def box(self, draw: Draw, sources: list[Span]) -> Box:
        """Of any width, each about as likely as another."""

        def pick(spans: list[Span]) -> Span:
            width = draw.pick(sorted({span.atoms.bit_count() for span in spans}))
            return draw.pick([span for span in spans if span.atoms.bit_count() == width])

        return Box(
            pick(sources), pick(self.targets), draw.pick([pick(self.services), draw.pick(self.services)])
        )

    def _spans(self, axis: int, named: dict[str, list[int]]) -> list[Span]:
        """The narrowest first."""
        run, size = prod(self._sizes[axis + 1 :]), self._sizes[axis]
        first = sum(((1 << run) - 1) << start for start in range(0, prod(self._sizes), run * size))
        spans = [
            Span(text, sum(1 << atom for atom in atoms), sum(first << atom * run for atom in atoms))
            for text, atoms in named.items()
        ]
        return sorted(spans, key=lambda span: span.atoms.bit_count())


def permitted(entries: Sequence[Entry]) -> int:
    cells = 0
    for permits, box in reversed(entries):
        cells = cells | box.cells if permits else cells & ~box.cells
    return cells


def pruned(entries: Sequence[Entry]) -> list[Entry]:
    """With the same effect, and no entry that could go."""
    above = [0]
    for _, box in entries:
        above.append(above[-1] | box.cells)
    kept, below = [], 0
    for (permits, box), decided in zip(reversed(entries), reversed(above[:-1]), strict=True):
        if box.cells & ~decided & (~below if permits else below):
            kept.append((permits, box))
            below = below | box.cells if permits else below & ~box.cells
    return kept[::-1]


def compact(draw: Draw, space: Space, sources: list[Span], length: int) -> list[Entry]:
    """A short list, made of exceptions to exceptions."""
    entries: list[Entry] = []
    total = space.everything.bit_count()
    for _ in range(200 * length):
        box, allowed = space.box(draw, sources), permitted(entries)
        size, inside = box.cells.bit_count(), (box.cells & allowed).bit_count()
        # The broad ones come first, and end up lowest.
        if total // (30 + 6 * len(entries)) <= size <= total // (2 + len(entries) // 3):
            entries = pruned([(inside * 3 < size, box), *entries])
        if len(entries) == length:
            return entries
    raise Unfit


def sprawling(draw: Draw, space: Space, sources: list[Span], cells: int) -> list[Entry]:
    """A long list that permits just these cells, as if it had grown by one request at a time."""
    axes = (sources, space.targets, space.services)
    wider = {
        (axis, span.text): [each for each in spans if each is not span and not span.atoms & ~each.atoms]
        for axis, spans in enumerate(axes)
        for span in spans
    }
    entries, left = [], space.everything
    boxes = draw.shuffled(enumerate(space.narrowest(sources)))
    # What else lies in a cell's narrowest box has a narrower one, and so is decided by then.
    for cell, box in sorted(
        boxes, key=lambda each: each[1].target.atoms.bit_count() * each[1].service.atoms.bit_count()
    ):
        if not left >> cell & 1:
            continue
        permits = bool(cells >> cell & 1)
        wrong, spans = left & (~cells if permits else cells), [box.source, box.target, box.service]
        for axis in draw.shuffled([0, 1, 2] * 2):
            for span in wider[axis, spans[axis].text][:2]:
                grown = [*spans[:axis], span, *spans[axis + 1 :]]
                spans = spans if Box(*grown).cells & wrong else grown
        entries.append((permits, Box(*spans)))
        left &= ~entries[-1][1].cells
    return pruned(entries)


def _prefixes(atoms: Iterable[IPv4Network]) -> dict[str, list[int]]:
    """Each prefix that is the longest to hold some set of the atoms."""
    held: dict[IPv4Network, list[int]] = {}
    everything = list(enumerate(atoms))
    for atom, network in everything:
        for length in range(network.prefixlen, 15, -1):
            held.setdefault(network.supernet(new_prefix=length), []).append(atom)
    named: dict[tuple[int, ...], str] = {}
    for network in sorted(held, key=lambda each: (-each.prefixlen, each)):
        named.setdefault(
            tuple(held[network]), "any" if len(held[network]) == len(everything) else str(network)
        )
    return {text: list(found) for found, text in named.items()}


def _targets(lans: list[IPv4Network], hosts: int) -> dict[str, list[int]]:
    """The last atom of each LAN is all its other addresses."""
    return _prefixes(
        each for lan in lans for each in (*(IPv4Network(lan[SERVERS_FROM + n]) for n in range(hosts)), lan)
    )


def _services(draw: Draw, count: int) -> dict[str, list[int]]:
    """Some ports stand alone, and others in a row. Each protocol also has an atom for all its other ports."""
    row = min(count // 3, 4) * (count >= 6)
    start = draw.between(8100, 8900, 10)
    alone = draw.some((f"{name} {port}" for name, ports in _PORTS.items() for port in ports), count - row)
    singles = [*(f"tcp {start + n}" for n in range(row)), *alone]
    named = {text: [atom] for atom, text in enumerate(singles)}
    named |= {
        f"tcp {start + a}-{start + b}": list(range(a, b + 1)) for a in range(row) for b in range(a + 1, row)
    }
    for atom, protocol in enumerate(("tcp", "udp", "icmp"), count):
        named[protocol] = [*(n for n, text in enumerate(singles) if text.startswith(protocol)), atom]
    return named | {"ip": list(range(count + 4))}
