"""OSPF's effect on the router."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from orchestrator.ios.features.ospf.process import ROUTER, SHUTDOWN
from orchestrator.router.feature import Feature
from orchestrator.router.features.ospf import nssa
from orchestrator.router.features.ospf.links import router_id
from orchestrator.router.features.ospf.settings import OSPFD, settings
from orchestrator.router.frr import Setting
from orchestrator.router.rib import Route

KINDS = {
    "O": "intra area",
    "IA": "inter area",
    "E1": "extern 1",
    "E2": "extern 2",
    "N1": "NSSA extern 1",
    "N2": "NSSA extern 2",
}


class Ospf(Feature):
    def settings(self) -> Iterable[Setting]:
        process = self.router.config.one(ROUTER)
        if process and not process.has(SHUTDOWN) and (chosen := router_id(self.router.config, process)):
            return settings(self.router, process, chosen)
        return ()

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        if version != 4 or OSPFD not in self.router.frr.running:
            return routes
        table = self.router.frr.json(OSPFD, "show ip ospf route")
        external = any(" E" in each.get("routeType", "") for each in table.values())
        inside_nssa = self._type_7_prefixes() if external else set()
        via = f"ospf {self.router.config.value(ROUTER, 'process')}"
        return [
            replace(
                _typed(route, table.get(str(route.prefix), {}), str(route.prefix) in inside_nssa),
                known_via=via,
            )
            if route.protocol == "ospf"
            else route
            for route in routes
        ]

    def fingerprint(self) -> object:
        frr = self.router.frr
        if OSPFD not in frr.running:
            return None
        state = frr.json(OSPFD, "show ip ospf")
        scopes = [state, *state.get("areas", {}).values()]
        sums = [value for scope in scopes for key, value in scope.items() if key.endswith("Checksum")]
        neighbours = frr.json(OSPFD, "show ip ospf neighbor").get("neighbors", {})
        return sums, {name: [each.get("nbrState") for each in some] for name, some in neighbours.items()}

    def _type_7_prefixes(self) -> set[str]:
        """Ospfd's table does not tell the two kinds of external route apart."""
        found = self.router.frr.json(OSPFD, "show ip ospf database nssa-external")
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


FEATURE = Ospf
