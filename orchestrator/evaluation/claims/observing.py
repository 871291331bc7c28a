"""Sends the packet of each class, and more of that class where routers share it among several paths."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from ipaddress import ip_address
from itertools import count, islice
from typing import Any

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims.choosing import Choice
from orchestrator.evaluation.claims.leases import read_leases
from orchestrator.evaluation.exchange import Fate, send
from orchestrator.evaluation.packet import FRAGMENTED_SIZE, Packet
from orchestrator.evaluation.paths import Path
from orchestrator.task.addresses import IpAddress
from orchestrator.task.sets import IpNetwork

# A path that takes a quarter of the traffic is missed once in a thousand times, and then in every run.
_COPIES = 24

Fates = list[Fate]


def observe(
    bench: Bench, choices: Iterable[Choice], awaited: Callable[[Choice], bool]
) -> dict[Choice, Fates]:
    choices = list(choices)
    leases = read_leases(bench, (client for choice in choices for _, client in choice.lent))

    def here(choice: Choice, packet: Packet) -> Packet:
        """In the network as it was, a client may have another address."""
        ends: dict[str, Any] = {key: leases[client] for key, client in choice.lent if leases[client]}
        return replace(packet, **ends) if ends else packet

    seen = {choice: [Fate(here(choice, choice.packet), awaited(choice), traced=True)] for choice in choices}
    send(bench, [first for first, *_ in seen.values()])
    for choice, fates in seen.items():
        # One that was waited for in vain has failed already.
        if _is_shared(bench, first := fates[0]) and (first.delivered or not first.awaited):
            # A class with too few packets sends them again, hashed otherwise.
            copies = [here(choice, each) for each in _copies(choice)]
            turns = islice(((turn, each) for turn in count(1) for each in copies), _COPIES)
            fates += [Fate(each, first.awaited, traced=True, spread=True, shuffle=n) for n, each in turns]
    send(bench, [copy for _, *copies in seen.values() for copy in copies])
    return seen


def _copies(choice: Choice) -> list[Packet]:
    """Those that routers can hash apart. Fragments go by their addresses alone."""
    copies = filter(None, map(choice.copy, range(1, _COPIES + 1)))
    distinct = {(each.source, each.to) if each.size >= FRAGMENTED_SIZE else each: each for each in copies}
    return list(distinct.values()) or [choice.packet]


def _is_shared(bench: Bench, fate: Fate) -> bool:
    multipath = bench.prepare().multipath
    targets = {fate.packet.to, *(ip_address(each.destination) for each in fate.arrivals)}
    if _shares(multipath, _nodes(fate.ways), targets):
        return True
    sources = {*filter(None, [fate.packet.source]), *(ip_address(each.source) for each in fate.arrivals)}
    back = _nodes(fate.ways_back) or set(multipath)
    return bool(fate.two_way and fate.arrivals) and _shares(multipath, back, sources)


def _nodes(paths: Iterable[Path]) -> set[str]:
    return {hop for path in paths for hop in path.hops if isinstance(hop, str)}


def _shares(multipath: Mapping[str, Iterable[IpNetwork]], nodes: set[str], addresses: set[IpAddress]) -> bool:
    return any(address in prefix for node in nodes for prefix in multipath[node] for address in addresses)
