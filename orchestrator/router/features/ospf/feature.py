"""OSPF's effect on the router."""

from collections.abc import Iterable

from orchestrator.ios.features.ospf.process import ROUTER, SHUTDOWN
from orchestrator.router.feature import Feature
from orchestrator.router.features.ospf.links import router_id
from orchestrator.router.features.ospf.settings import settings
from orchestrator.router.features.ospf.table import OSPFD, with_types
from orchestrator.router.plan import Want
from orchestrator.router.rib import Route


class Ospf(Feature):
    def plan(self) -> Iterable[Want]:
        process = self.router.config.one(ROUTER)
        if process and not process.has(SHUTDOWN) and (chosen := router_id(self.router.config, process)):
            return settings(self.router, process, chosen)
        return ()

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        if version != 4 or OSPFD not in self.router.frr.running:
            return routes
        return with_types(self.router, routes)

    def fingerprint(self) -> object:
        frr = self.router.frr
        if OSPFD not in frr.running:
            return None
        state = frr.json(OSPFD, "show ip ospf")
        scopes = [state, *state.get("areas", {}).values()]
        sums = [value for scope in scopes for key, value in scope.items() if key.endswith("Checksum")]
        neighbours = frr.json(OSPFD, "show ip ospf neighbor").get("neighbors", {})
        return sums, {name: [each.get("nbrState") for each in some] for name, some in neighbours.items()}


FEATURE = Ospf
