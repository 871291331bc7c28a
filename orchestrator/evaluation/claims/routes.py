"""Judges claims over routes."""

import contextlib
from collections.abc import Iterator, Sequence
from ipaddress import ip_address, ip_network

import regex

from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.records import plain
from orchestrator.evaluation.routes import Route
from orchestrator.evaluation.tables import Tables
from orchestrator.task.claims import RouteClaim, RouteSet
from orchestrator.task.sets import prefix_range, spans

_SECONDS = 2.0
_AS_BOUNDARY = r"(?:^|$|[ ,{}()])"


def run_routes(tables: Tables, claim: RouteClaim) -> list[Outcome]:
    outcomes = []
    for device in claim.device:
        routes = [
            route
            for command in _commands(claim)
            for route in tables.read(device, command)
            if route.protocol != "local" and _fits(claim.where, route)
            if not any(_fits(each, route) for each in claim.but)
        ]
        where = f"`{claim.command}` on {device}" if claim.command else f"{device}'s routing table"
        among = f", among those with {claim.where}," * bool(str(claim.where))
        for expected, fault in _tests(claim, routes):
            outcomes.append(
                Outcome(not fault, f"{where}{among} has {expected}", fault or f"{device} has that")
            )
    return [outcome for outcome in outcomes if not outcome.holds][:1] or outcomes


def _commands(claim: RouteClaim) -> list[str]:
    if claim.command:
        return [claim.command]
    prefixes = (
        *claim.includes,
        *claim.only,
        *claim.exactly,
        *claim.never,
        *claim.no_route_to,
        *claim.where.prefix,
    )
    return sorted({"show ipv6 route" if ":" in each else "show ip route" for each in prefixes or [""]})


def _tests(claim: RouteClaim, routes: Sequence[Route]) -> Iterator[tuple[str, str | None]]:
    """What is expected, and the route that breaks it, if one does."""

    def first(offenders: Iterator[Route]) -> str | None:
        return next((f"it has {route}" for route in offenders), None)

    def within(route: Route, ranges: Sequence[str]) -> bool:
        return any(ip_network(route.prefix) in prefix_range(each) for each in ranges)

    if wanted := (*claim.includes, *claim.exactly):
        held = {ip_network(route.prefix) for route in routes}
        yield (
            ", ".join(wanted),
            next((f"it lacks {each}" for each in wanted if ip_network(each) not in held), None),
        )
    for allowed in filter(None, (claim.only, claim.exactly)):
        yield f"nothing but {', '.join(allowed)}", first(r for r in routes if not within(r, allowed))
    if claim.never:
        yield f"none of {', '.join(claim.never)}", first(r for r in routes if within(r, claim.never))
    for hidden in map(ip_network, claim.no_route_to):
        same = (route for route in routes if (":" in route.prefix) == (hidden.version == 6))
        yield f"no route to any of {hidden}", first(r for r in same if ip_network(r.prefix).overlaps(hidden))
    if each := claim.each:
        yield f"only routes with {each}", first(route for route in routes if not _fits(each, route))


def _fits(wanted: RouteSet, route: Route) -> bool:
    if wanted.prefix and not any(ip_network(route.prefix) in prefix_range(each) for each in wanted.prefix):
        return False
    if wanted.next_hop and not any(_is_next_hop(each, route) for each in wanted.next_hop):
        return False
    for key in ("protocol", "type", "interface"):
        if (texts := getattr(wanted, key)) and plain(key, getattr(route, key) or "") not in (
            plain(key, text) for text in texts
        ):
            return False
    for key in ("distance", "metric"):
        ranges = [spans(text, 2**32 - 1) for text in getattr(wanted, key)]
        if ranges and not any(low <= (getattr(route, key) or 0) <= last for low, last in ranges):
            return False
    if wanted.as_path is not None:
        pattern = wanted.as_path.replace("_", _AS_BOUNDARY)
        if not regex.search(pattern, route.as_path or "", timeout=_SECONDS):
            return False
    return wanted.best in (None, route.best)


def _is_next_hop(text: str, route: Route) -> bool:
    with contextlib.suppress(ValueError):
        return ip_address(route.next_hop or "") in ip_network(text)
    return False
