"""Broad blocks in a packet filter, which the exceptions above them undo piece by piece for the site LANs.

No other list shows what such a one should be, so only adding the pieces up tells whether one is missing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from ipaddress import IPv4Network

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.network import wildcarded

_SPLITS = 9
# Below the clients' ports, so that no entry meets an answer. Each block has a hundred to itself.
_FIRST_PORTS = range(200, 1000, 100)

Lans = Sequence[IPv4Network]


@dataclass(frozen=True)
class Piece:
    protocol: str
    source: IPv4Network
    target: IPv4Network
    ports: range

    def line(self, action: str) -> str:
        first, last = self.ports[0], self.ports[-1]
        test = f"eq {first}" if first == last else f"range {first} {last}"
        return f"{action} {self.protocol} {wildcarded(self.source)} {wildcarded(self.target)} {test}"

    def meets(self, sources: Lans, targets: Lans) -> bool:
        return any(map(self.source.overlaps, sources)) and any(map(self.target.overlaps, targets))

    def halves(self) -> Iterator[tuple["Piece", ...]]:
        """By either address, down to whole LANs."""
        if self.source.prefixlen < 24:
            yield tuple(replace(self, source=half) for half in self.source.subnets())
        if self.target.prefixlen < 24:
            yield tuple(replace(self, target=half) for half in self.target.subnets())

    def parted_at(self, index: int) -> tuple["Piece", ...]:
        return replace(self, ports=self.ports[:index]), replace(self, ports=self.ports[index:])


@dataclass(frozen=True)
class Block:
    denied: Piece
    # No two overlap.
    exceptions: list[Piece]


def blocks(draw: Draw, count: int, sources: Lans, targets: Lans) -> list[Block]:
    """None stops anything from these LANs to those."""
    return [_block(draw, first, sources, targets) for first in draw.some(_FIRST_PORTS, count)]


def _block(draw: Draw, first: int, sources: Lans, targets: Lans) -> Block:
    first += draw.below(40)
    denied = Piece(
        draw.pick(["tcp", "udp"]),
        draw.pick(sources).supernet(new_prefix=draw.between(17, 18)),
        draw.pick(targets).supernet(new_prefix=draw.between(20, 21)),
        range(first, first + draw.between(12, 50)),
    )
    # Every further port at which pieces part would mean more packets to send.
    port, pieces = draw.pick(denied.ports[2:-2]), [denied]
    for _ in range(_SPLITS):
        piece = pieces.pop(draw.below(len(pieces)))
        ways = [*piece.halves(), *[piece.parted_at(port - first)] * (piece.ports == denied.ports)]
        pieces += [each for each in draw.pick(ways or [(piece,)]) if each.meets(sources, targets)]
    return Block(denied, [_tightened(draw, piece, sources, targets) for piece in pieces])


def _tightened(draw: Draw, piece: Piece, sources: Lans, targets: Lans) -> Piece:
    """Or the pieces would tile the block, and a gap would show without a look at the LANs."""
    for halves in draw.shuffled(piece.halves()):
        used = [half for half in halves if half.meets(sources, targets)]
        if len(used) == 1 and not draw.one_in(4):
            return _tightened(draw, used[0], sources, targets)
    return piece


def narrowed(draw: Draw, piece: Piece, sources: Lans, targets: Lans) -> tuple[Piece, Piece]:
    """What is left of an exception, and what it no longer covers. Both have traffic between the LANs."""
    ways = [draw.shuffled(pair) for pair in piece.halves() if all(e.meets(sources, targets) for e in pair)]
    by_port = draw.pick([piece.parted_at(-1), piece.parted_at(1)[::-1]])
    left, lost = draw.pick([*ways, *ways, by_port])
    return left, lost
