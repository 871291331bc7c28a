"""Ospfd's routing table, in IOS's terms."""

from dataclasses import replace
from typing import Any

from orchestrator.ios.features.interface import NULL
from orchestrator.ios.features.ospf.area import NSSA
from orchestrator.ios.features.ospf.process import DEFAULT_DISTANCE, ROUTER
from orchestrator.router.device import Router
from orchestrator.router.features.ospf import nssa
from orchestrator.router.members import ospf_members
from orchestrator.router.rib import Path, Route, address_of, network_of

OSPFD = "ospfd"
KINDS = {
    "O": "intra area",
    "IA": "inter area",
    "E1": "extern 1",
    "E2": "extern 2",
    "N1": "NSSA extern 1",
    "N2": "NSSA extern 2",
}


def with_types(router: Router, routes: list[Route]) -> list[Route]:
    """Gives OSPF's among the routes their types, which zebra does not know."""
    table = router.frr.json(OSPFD, "show ip ospf route")
    external = any(" E" in each.get("routeType", "") for each in table.values())
    type_7 = _type_7_prefixes(router) if external else set()
    inside = _nssa_interfaces(router) if type_7 else set()
    via = f"ospf {router.config.value(ROUTER, 'process')}"

    def typed(route: Route) -> Route:
        # A border router may hold both kinds of LSA. Only a type 7 leads into the NSSA.
        by_nssa = str(route.prefix) in type_7 and any(path.interface in inside for path in route.paths)
        return replace(_typed(route, table.get(str(route.prefix), {}), by_nssa), known_via=via)

    return [typed(route) if route.protocol == "ospf" else route for route in routes]


def _nssa_interfaces(router: Router) -> set[str]:
    areas = {entry.args["area"] for process in router.config.all(ROUTER) for entry in process.all(NSSA)}
    return {interface.name for interface, area, _ in ospf_members(router.config) if area in areas}


def candidates(router: Router) -> list[Route]:
    """All that OSPF offers the routing table, before any filter."""
    found = []
    for prefix, own in router.frr.json(OSPFD, "show ip ospf route").items():
        if "/" in prefix:
            paths = tuple(_path(router, hop) for hop in own.get("nexthops", ()) if "via" in hop)
            metric = own.get("type2cost", own.get("cost", 0))
            found.append(
                Route(network_of(prefix), "ospf", "O", DEFAULT_DISTANCE, metric, paths, tag=own.get("tag", 0))
            )
    return with_types(router, found)


def _path(router: Router, hop: dict[str, str]) -> Path:
    address, name = address_of(hop["ip"]), router.links.name_of(hop["via"]) or NULL
    return Path(address, name, ((address, name),))


def _type_7_prefixes(router: Router) -> set[str]:
    """Ospfd's table does not tell the two kinds of external route apart."""
    found = router.frr.json(OSPFD, "show ip ospf database nssa-external")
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
