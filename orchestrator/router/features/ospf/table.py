"""Ospfd's routing table, in IOS's terms."""

from dataclasses import replace
from typing import Any

from orchestrator.ios.features.interface import NULL
from orchestrator.ios.features.ospf.area import NSSA
from orchestrator.ios.features.ospf.process import DEFAULT_DISTANCE
from orchestrator.router.features.ospf import nssa
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.instance import Router
from orchestrator.router.rib import Path, Route, address_of, network_of

KINDS = {
    "O": "intra area",
    "IA": "inter area",
    "E1": "extern 1",
    "E2": "extern 2",
    "N1": "NSSA extern 1",
    "N2": "NSSA extern 2",
}


def with_types(ospfd: Ospfd, routes: list[Route]) -> list[Route]:
    """Gives the process's among the routes their types, which zebra does not know."""
    table = ospfd.show("route")
    external = any(" E" in each.get("routeType", "") for each in table.values())
    type_7 = _type_7_prefixes(ospfd) if external else set()
    areas = {entry.args["area"] for entry in ospfd.block.all(NSSA)}
    inside = {link.name for link in ospfd.links if link.area in areas} if type_7 else set()
    via, own = f"ospf {ospfd.number}", ("ospf", ospfd.instance)

    def typed(route: Route) -> Route:
        # A border router may hold both kinds of LSA. Only a type 7 leads into the NSSA.
        by_nssa = str(route.prefix) in type_7 and any(path.interface in inside for path in route.paths)
        # Beside a discard route, ospfd may know another router's summary.
        known = {} if route.discards else table.get(str(route.prefix), {})
        return replace(_typed(route, known, by_nssa), known_via=via)

    return [typed(route) if (route.protocol, route.process) == own else route for route in routes]


def candidates(ospfd: Ospfd) -> list[Route]:
    """All that the process offers the routing table, before any filter."""
    found = []
    for prefix, own in ospfd.show("route").items():
        if "/" in prefix:
            paths = tuple(_path(ospfd.router, hop) for hop in own.get("nexthops", ()) if "via" in hop)
            metric, tag = own.get("type2cost", own.get("cost", 0)), own.get("tag", 0)
            found.append(
                Route(
                    network_of(prefix), "ospf", "O", DEFAULT_DISTANCE, metric, paths, "", tag, ospfd.instance
                )
            )
    return with_types(ospfd, found)


def _path(router: Router, hop: dict[str, str]) -> Path:
    address, name = address_of(hop["ip"]), router.links.name_of(hop["via"]) or NULL
    return Path(address, name, ((address, name),))


def _type_7_prefixes(ospfd: Ospfd) -> set[str]:
    """Ospfd's table does not tell the two kinds of external route apart."""
    found = ospfd.show("database nssa-external")
    areas = found.get("nssaExternalLinkStates", {}).get("areas", {})
    return {f"{lsa['linkStateId']}/{lsa['networkMask']}" for lsas in areas.values() for lsa in lsas}


def _typed(route: Route, own: dict[str, Any], type_7: bool) -> Route:
    kind, metric, forward = own.get("routeType", "N").split()[-1], route.metric, ""
    if kind == "IA" and route.prefix.prefixlen == 0 and (meant := nssa.decode(own["cost"])):
        kind, metric = f"N{meant[0]}", meant[1]
    elif kind in ("E1", "E2"):
        forward = f", forward metric {own['cost']}" if kind == "E2" else ""
        kind = f"N{kind[1]}" if type_7 else kind
    elif kind != "IA" or own["routeType"].startswith("D"):
        return replace(route, kind=f"type {KINDS['O']}")
    return replace(route, code=f"O {kind}", metric=metric, kind=f"type {KINDS[kind]}{forward}")
