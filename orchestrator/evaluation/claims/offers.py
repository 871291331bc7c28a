"""Judges what a route filter does with prefixes that nobody announces yet, by having a neighbour do so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from ipaddress import IPv4Address, IPv4Network
from itertools import islice

from orchestrator.errors import LabError
from orchestrator.evaluation.applying import apply
from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims.routes import run_routes
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.tables import Tables
from orchestrator.task.claims import RouteClaim
from orchestrator.task.sets import PrefixRange, prefix_range

_V4 = r"\d+\.\d+\.\d+\.\d+"
_LISTED = re.compile(rf"^ip prefix-list .* (?:permit|deny) ({_V4}/\d+)(?: ge (\d+))?(?: le (\d+))?$", re.M)
_MATCHED = re.compile(rf"\b(?:permit|deny) +(?:ip )?(?:host )?({_V4})(?: ({_V4}))?")
_OWN_FILTER = re.compile(r"^ +(neighbor \S+ (?:prefix|distribute)-list \S+ out)$", re.M)
_OWN_PATH_FILTER = re.compile(r"^ +(neighbor \S+ filter-list \S+ out)$", re.M)
_LIMIT = re.compile(r" maximum-prefix (\d+)(?: \d+)?(?: restart \d+)?$", re.M)
# A higher limit on a neighbour's prefixes is not reached.
_MOST_COUNTED = 500
_PATH_MAP = "NETCONFBENCH-OFFER"
_PROCESS = re.compile(r"^router bgp \S+", re.M)
_STRANGER = prefix_range("8.8.0.0/16 le 24")
_SHORTEST = 8
_UNROUTABLE = tuple(map(IPv4Network, ("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3")))


def run_offer(bench: Bench, claim: RouteClaim) -> list[Outcome]:
    assert claim.offered_by
    speaker, config = claim.offered_by, bench.config(claim.offered_by)
    if not (process := _PROCESS.search(config)):
        raise LabError(f"a testcase has {speaker} announce routes, but it runs no BGP")
    left_out = [text for routes in claim.but for text in routes.prefix]
    stated = [*claim.accepts, *claim.only, *claim.never, *claim.where.prefix, *left_out]
    ranges = [prefix_range(text) for text in stated if ":" not in text]
    configs = [bench.config(device) for device in bench.task.topology.writable]
    ranges += [each for text in configs for each in _ranges(text)]
    table = Tables(bench).read(speaker, "show ip route")
    known = {IPv4Network(route.prefix): route.protocol for route in table}
    # With another origin, even a prefix that the speaker has learned is news.
    taken = [prefix for prefix, kind in known.items() if not (claim.offered_path and kind == "bgp")]
    offered = choose(ranges, taken, [prefix for prefix, kind in known.items() if kind == "connected"])
    limits = [int(each) for text in configs for each in _LIMIT.findall(text) if int(each) <= _MOST_COUNTED]
    plenty = _plenty([prefix_range(text) for text in claim.accepts if ":" not in text] or [_STRANGER])
    more = (prefix for prefix in plenty if prefix not in known)
    offered = sorted({*offered, *islice(more, max(limits, default=-1) + 1)})
    routes = [f"ip route {each[0]} {each.netmask} Null0" for each in offered]
    networks = [f"network {each[0]} mask {each.netmask}" for each in offered]
    filters, shape = _OWN_FILTER.findall(config), claim.offered_with
    made, unmade = routes, _negated(routes)
    if path := " ".join(map(str, claim.offered_path)):
        filters, shape = filters + _OWN_PATH_FILTER.findall(config), _PATH_MAP
        made = [*routes, f"route-map {shape} permit 10", f"set as-path prepend {path}", "exit"]
        unmade.append(f"no route-map {shape}")
    shaped = [line + f" route-map {shape}" * bool(shape) for line in networks]
    wanted = [str(each) for each in offered if _is_in(each, claim.accepts) and not _is_in(each, left_out)]
    try:
        _enter(bench, speaker, [*made, process[0], *shaped, *_negated(filters)])
        found = run_routes(Tables(bench), claim.model_copy(update={"includes": (*claim.includes, *wanted)}))
    finally:
        _enter(bench, speaker, [process[0], *_negated(networks), *filters, "exit", *unmade], settle=False)
    return [
        Outcome(each.holds, f"while {speaker} announces more prefixes, {each.expected}", each.seen)
        for each in found
    ]


def choose(
    ranges: Sequence[PrefixRange], taken: Iterable[IPv4Network], connected: Sequence[IPv4Network]
) -> list[IPv4Network]:
    """One prefix for each way of fitting the ranges. None would disturb the speaker's own routes."""
    ranges, known = list(dict.fromkeys([*ranges, _STRANGER])), set(taken)
    ends = {each for r in ranges for each in (r.network.prefixlen, r.shortest, r.longest)}
    lengths = sorted({end + step for end in ends for step in (-1, 0, 1)} & set(range(_SHORTEST, 33)))
    edges = {int(r.network[end]) + step for r in ranges for end in (0, -1) for step in (-1, 0, 1)}
    chosen: dict[tuple[bool, ...], IPv4Network] = {}
    for address in sorted(each for each in edges if 0 <= each < 1 << 32):
        for prefix in (IPv4Network((address, length), strict=False) for length in lengths):
            if prefix in known or any(map(prefix.subnet_of, connected)):
                continue
            if not any(map(prefix.overlaps, _UNROUTABLE)):
                chosen.setdefault(tuple(prefix in each for each in ranges), prefix)
    return sorted(chosen.values())


def _is_in(prefix: IPv4Network, ranges: Sequence[str]) -> bool:
    return any(prefix in prefix_range(text) for text in ranges)


def _plenty(ranges: Sequence[PrefixRange]) -> Iterator[IPv4Network]:
    for each in ranges:
        for length in range(max(each.shortest, _SHORTEST), each.longest + 1):
            subnets = IPv4Network(each.network).subnets(new_prefix=length)
            yield from (prefix for prefix in subnets if not any(map(prefix.overlaps, _UNROUTABLE)))


def _ranges(config: str) -> Iterator[PrefixRange]:
    for text, ge, le in _LISTED.findall(config):
        network = IPv4Network(text, strict=False)
        longest = int(le or (32 if ge else network.prefixlen))
        yield PrefixRange(network, int(ge or network.prefixlen), longest)
    # An access list sees a route's address alone, so shorter prefixes that start there fit it too.
    for address, wildcard in _MATCHED.findall(config if _filters_by_access_list(config) else ""):
        length = 32 - int(IPv4Address(wildcard or 0)).bit_length()
        yield PrefixRange(IPv4Network((address, length), strict=False), _SHORTEST, 32)


def _filters_by_access_list(config: str) -> bool:
    return bool(re.search(r"(distribute-list|match ip address) (?!prefix)", config))


def _negated(lines: Iterable[str]) -> list[str]:
    return [f"no {line}" for line in lines]


def _enter(bench: Bench, speaker: str, lines: Sequence[str], *, settle: bool = True) -> None:
    if refused := apply(bench.lab, {speaker: [*lines, "end", "clear ip bgp * soft out"]}):
        raise LabError(f"a testcase could not change what is announced: {refused[0]}")
    if settle:
        bench.lab.settle()
