"""OSPF's effect on the router."""

import re
from collections.abc import Iterator

from orchestrator.ios.features.ospf.process import SHUTDOWN
from orchestrator.router.feature import Feature
from orchestrator.router.features.ospf import ranges
from orchestrator.router.features.ospf.daemon import Ospfd, ospfds
from orchestrator.router.features.ospf.settings import DIALECT, settings, table_filter
from orchestrator.router.features.ospf.shared import Process
from orchestrator.router.features.ospf.table import with_types
from orchestrator.router.instance import Router
from orchestrator.router.plan import Want
from orchestrator.router.rib import Route

_COUNT = re.compile(r"lsa\w*(Number|Counter)|spfExecutedCounter")


class Ospf(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        # By daemon: its counts, and its checksums when those last changed.
        self._sums: dict[str, tuple[list[int], list[int]]] = {}

    def plan(self) -> Iterator[Want]:
        running = []
        for ospfd in ospfds(self.router):
            if not ospfd.block.has(SHUTDOWN) and (chosen := ospfd.id):
                running.append(ospfd)
                yield from settings(ospfd, chosen)
        yield from table_filter(self.router, running)

    def follow(self) -> None:
        for ospfd in ospfds(self.router):
            ranges.mend(Process(self.router, DIALECT, ospfd.block, ospfd.instance), ospfd)

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        for ospfd in ospfds(self.router) if version == 4 else ():
            routes = with_types(ospfd, routes) if ospfd.runs else routes
        return routes

    def fingerprint(self) -> object:
        return [self._fingerprint(ospfd) for ospfd in ospfds(self.router) if ospfd.runs]

    def _fingerprint(self, ospfd: Ospfd) -> object:
        """Each refresh changes a checksum, and an old network has one every minute. But it starts no SPF."""
        state = ospfd.show()
        figures = [pair for scope in (state, *state.get("areas", {}).values()) for pair in scope.items()]
        counts = [value for key, value in figures if _COUNT.fullmatch(key)]
        if self._sums.get(ospfd.name, [None])[0] != counts:
            self._sums[ospfd.name] = counts, [value for key, value in figures if key.endswith("Checksum")]
        neighbours = ospfd.show("neighbor").get("neighbors", {})
        states = {name: [each.get("nbrState") for each in some] for name, some in neighbours.items()}
        return self._sums[ospfd.name][1], states


FEATURE = Ospf
