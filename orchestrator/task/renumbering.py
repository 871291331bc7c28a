"""Moves a task's addresses, and keeps every relation among them.

An address is cut into fields wherever an octet, or any prefix or wildcard in the task, ends. Each field is
shifted on its own, and zero stays zero. So a network address stays one, and what a prefix or a wildcard
covered it still covers, whatever text an address stands in. Class, host part and order stay too.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from itertools import pairwise, permutations

from orchestrator.task.addresses import IpAddress

IpNetwork = IPv4Network | IPv6Network
# Picks a number below its second argument. The first names the choice.
Pick = Callable[[str, int], int]

# A dot may be escaped, as in a regular expression.
IPV4 = r"(?<![\d.])\d{1,3}(?:\\?\.\d{1,3}){3}(?!\d|\.\d)"
IPV6 = r"(?i:(?<![\w:])(?:[\da-f]{1,4}:){1,7}(?:(?::[\da-f]{1,4}){1,6}|:|[\da-f]{1,4})(?!\w))"

_BLOCKS = (
    "10.0.0.0/8",
    "100.64.0.0/10",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "2001:db8::/32",
    "fd00::/8",
)
# Too small to move within, so they trade places.
_DOCUMENTATION = ("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24")
# A narrower field holds the few subnets of one summary, which must stay as they lie.
_NARROWEST_FIELD = 3
_MENTION = re.compile(rf"({IPV4}|{IPV6})(?:/(\d{{1,3}})|\s+(?:(?:net)?mask\s+)?(?=({IPV4})))?")


@dataclass(frozen=True)
class _Shift:
    """Rotates a field's values, but for all zeros and all ones."""

    block: IpNetwork
    lowest_bit: int
    width: int
    by: int

    def apply(self, number: int) -> int:
        ones = (1 << self.width) - 1
        value = number >> self.lowest_bit & ones
        moved = value if value in (0, ones) else (value - 1 + self.by) % (ones - 1) + 1
        return number + (moved - value << self.lowest_bit)


@dataclass(frozen=True)
class Renumbering:
    shifts: tuple[_Shift, ...] = ()
    trades: tuple[tuple[IpNetwork, IpNetwork], ...] = ()

    def __call__(self, address: IpAddress) -> IpAddress:
        number = int(address)
        for shift in self.shifts:
            if address in shift.block:
                number = shift.apply(number)
        for old, new in self.trades:
            if address in old:
                number += int(new.network_address) - int(old.network_address)
        return type(address)(number)

    def inverse(self) -> "Renumbering":
        shifts = tuple(replace(shift, by=-shift.by) for shift in self.shifts)
        return Renumbering(shifts, tuple((new, old) for old, new in self.trades))


def read_address(text: str) -> IpAddress | None:
    with contextlib.suppress(ValueError):
        return ip_address(text.replace("\\", ""))
    return None


def renumbering(text: str, kept: list[IpNetwork], pick: Pick) -> Renumbering:
    """For the addresses in `text`. A block that overlaps a `kept` prefix stays as it is."""
    mentions = list(_mentions(text))

    def free(names: tuple[str, ...]) -> list[IpNetwork]:
        return [block for block in map(ip_network, names) if not any(block.overlaps(each) for each in kept)]

    shifts = [shift for block in free(_BLOCKS) for shift in _shifts(block, mentions, pick)]
    tradable = [block for block in free(_DOCUMENTATION) if not _is_part_of_more(block, mentions)]
    orders = list(permutations(tradable))
    order = orders[1 + pick("documentation", len(orders) - 1)] if len(orders) > 1 else tradable
    return Renumbering(tuple(shifts), tuple(zip(tradable, order, strict=True)))


def _mentions(text: str) -> Iterator[tuple[IpAddress, set[int]]]:
    """Each address, with the bit positions at which its length, mask or wildcard changes."""
    for match in _MENTION.finditer(text):
        if not (address := read_address(match[1])):
            continue
        cuts = {int(match[2])} if match[2] else set()
        mask = read_address(match[3] or "")
        # What follows an address may also be a next hop, which starts with neither kind of octet.
        if mask and mask.packed[0] in (0, 255):
            bits = f"{int(mask):032b}"
            cuts = {position for position in range(1, 32) if bits[position] != bits[position - 1]}
        yield address, cuts


def _shifts(block: IpNetwork, mentions: list[tuple[IpAddress, set[int]]], pick: Pick) -> Iterator[_Shift]:
    inside = [(address, cuts) for address, cuts in mentions if address in block]
    step, end = (8, 24) if block.version == 4 else (16, 64)
    cuts = {block.prefixlen, *range(step, end + 1, step), *(cut for _, found in inside for cut in found)}
    for start, stop in pairwise(sorted(cut for cut in cuts if block.prefixlen <= cut <= end)):
        lowest_bit, ones = block.max_prefixlen - stop, (1 << stop - start) - 1
        used = {int(address) >> lowest_bit & ones for address, _ in inside} - {0, ones}
        if stop - start < _NARROWEST_FIELD or not used or (block.version == 6 and stop <= step):
            continue
        # No value that is in use wraps around, so their order stays.
        down, up = min(used) - 1, ones - 1 - max(used)
        if down + up:
            by = pick(f"{block} {start}", down + up) - down
            yield _Shift(block, lowest_bit, stop - start, by + (by >= 0))


def _is_part_of_more(block: IpNetwork, mentions: list[tuple[IpAddress, set[int]]]) -> bool:
    return any(
        block.overlaps(ip_network((address, min(cuts)), strict=False))
        for address, cuts in mentions
        if address.version == block.version and cuts and 0 < min(cuts) < block.prefixlen
    )
