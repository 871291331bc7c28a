"""Cuts a set of packets into classes, within which no given test tells two packets apart."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from orchestrator.task.sets import IpNetwork, Span

Item = TypeVar("Item")

MOST_CLASSES = 2000
# Bounds the work that a config can cause: pairs of a partial class and a part of the next field.
_MOST_STEPS = 1_000_000


class Cube(NamedTuple):
    """The numbers that agree with `value` wherever `care` has a one."""

    value: int
    care: int

    def member(self, filling: int) -> int:
        return self.value | filling & ~self.care

    def meets(self, other: "Cube") -> bool:
        return not (self.value ^ other.value) & self.care & other.care


Values = tuple[Cube, ...]


class Box(NamedTuple):
    """The packets that have one of the values in each field. None is any value."""

    protocol: Values | None = None
    source: Values | None = None
    to: Values | None = None
    port: Values | None = None
    source_port: Values | None = None
    # An ICMP type times 256, plus the code.
    message: Values | None = None
    size: Values | None = None
    ttl: Values | None = None
    established: Values | None = None
    dscp: Values | None = None

    def meets(self, other: "Box") -> bool:
        return all(
            mine is None or theirs is None or any(a.meets(b) for a in mine for b in theirs)
            for mine, theirs in zip(self, other, strict=True)
        )


class Part(NamedTuple):
    """Values of one field that no test tells apart: the one to send first, and a block of others."""

    first: int
    block: Cube
    # A bit for each box that they fit.
    fits: int


@dataclass(frozen=True)
class Class:
    parts: Mapping[str, Part]
    # A bit for each cut that its packets fit.
    fits: int
    highest_dscp: int


def of_spans(spans: Iterable[Span]) -> Values:
    cubes = []
    for low, last in spans:
        while low <= last:
            size = min(low & -low or last + 1 << 1, 1 << (last - low + 1).bit_length() - 1)
            cubes.append(Cube(low, -size))
            low += size
    return tuple(cubes)


def of_numbers(*numbers: int) -> Values:
    return tuple(Cube(number, -1) for number in numbers)


def of_networks(networks: Iterable[IpNetwork]) -> Values:
    return tuple(Cube(int(each.network_address), -each.num_addresses) for each in networks)


def widths(version: int) -> dict[str, int]:
    address = 32 if version == 4 else 128
    return dict(zip(Box._fields, (8, address, address, 16, 16, 16, 16, 8, 1, 6), strict=True))


@lru_cache(maxsize=1024)
def classes(
    version: int,
    within: tuple[Box, ...],
    without: tuple[Box, ...],
    cuts: tuple[Box, ...],
    liked: Box,
    seed: str,
) -> tuple[list[Class], bool]:
    """One for each way of fitting the cuts, and whether they are a sample. `liked` values are sent first."""
    boxes = (*within, *without, *cuts)
    inside, outside = (1 << len(within)) - 1, (1 << len(without)) - 1 << len(within)
    sampler = _Sampler(seed)
    partial: dict[int, tuple[Part, ...]] = {(1 << len(boxes)) - 1: ()}
    for index, width in enumerate(widths(version).values()):
        column = [box[index] for box in boxes]
        parts = _parts(column, inside, width, liked[index] or (), sampler)
        earlier = sampler.take(list(partial.items()), _MOST_STEPS // max(len(parts), 1))
        partial = {}
        for fits, chosen in earlier:
            for part in parts:
                if fits & part.fits & inside:
                    partial.setdefault(fits & part.fits, (*chosen, part))
    marks = [_fits([box.dscp for box in boxes], dscp) for dscp in range(64)]
    found: dict[int, Class] = {}
    for fits, chosen in partial.items():
        if not fits & outside and (key := fits >> len(within) + len(without)) not in found:
            rest = -1
            for part in chosen[:-1]:
                rest &= part.fits
            highest = max(dscp for dscp, own in enumerate(marks) if own & rest == fits)
            found[key] = Class(dict(zip(Box._fields, chosen, strict=True)), key, highest)
    return sampler.take(list(found.values()), MOST_CLASSES), sampler.sampled


class _Sampler:
    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)
        self.sampled = False

    def take(self, items: list[Item], most: int) -> list[Item]:
        if len(items) <= most:
            return items
        self.sampled = True
        return [items[index] for index in sorted(self._random.sample(range(len(items)), most))]


def _fits(column: Sequence[Values | None], number: int) -> int:
    return sum(
        1 << index
        for index, values in enumerate(column)
        if values is None or any(number & care == value for value, care in values)
    )


def _parts(
    column: Sequence[Values | None], inside: int, width: int, liked: Values, sampler: _Sampler
) -> list[Part]:
    """Splits one field bit by bit, but only at the bits that some cube still in the running cares about."""
    owners: dict[Cube, int] = {}
    for index, values in enumerate(column):
        for cube in (Cube(0, 0),) if values is None else values:
            owners[cube] = owners.get(cube, 0) | 1 << index
    cubes = list(owners)
    wanted = sum(1 << index for index, cube in enumerate(cubes) if owners[cube] & inside)
    blocks = {(1 << len(cubes)) - 1: Cube(0, -1 << width)}
    for bit in (1 << place for place in reversed(range(width))):
        caring = [(1 << index, cube.value & bit) for index, cube in enumerate(cubes) if cube.care & bit]
        ones, zeros = sum(own for own, one in caring if one), sum(own for own, one in caring if not one)
        halves: dict[int, Cube] = {}
        for running, block in sampler.take(list(blocks.items()), 2 * MOST_CLASSES):
            split = [
                (running & ~ones, Cube(block.value, block.care | bit)),
                (running & ~zeros, Cube(block.value | bit, block.care | bit)),
            ]
            for left, half in split if running & (ones | zeros) else [(running, block)]:
                if left & wanted and (left not in halves or _room(half) > _room(halves[left])):
                    halves[left] = half
        blocks = halves
    largest: dict[int, Cube] = {}
    for running, block in sorted(blocks.items(), key=lambda each: -_room(each[1])):
        fits = 0
        while running:
            fits |= owners[cubes[(running & -running).bit_length() - 1]]
            running &= running - 1
        largest.setdefault(fits, block)
    parts: dict[int, Part] = {}
    for value, _ in liked:
        if (fits := _fits(column, value)) in largest:
            parts.setdefault(fits, Part(value, largest[fits], fits))
    # An address that ends like a host's.
    others = (Part(block.member(10), block, fits) for fits, block in largest.items() if fits not in parts)
    return [*parts.values(), *others]


def _room(cube: Cube) -> int:
    return (~cube.care).bit_count()
