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
from orchestrator.router.plan import Want
from orchestrator.router.rib import Route

_COUNT = re.compile(r"lsa\w*(Number|Counter)|spfExecutedCounter")


class Ospf(Feature):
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
        return [_fingerprint(ospfd) for ospfd in ospfds(self.router) if ospfd.runs]


def _fingerprint(ospfd: Ospfd) -> object:
    state = ospfd.show()
    scopes = [state, *state.get("areas", {}).values()]
    # Not the checksums: each refresh changes them, and an old network has one every minute.
    counts = [value for scope in scopes for key, value in scope.items() if _COUNT.fullmatch(key)]
    neighbours = ospfd.show("neighbor").get("neighbors", {})
    return counts, {name: [each.get("nbrState") for each in some] for name, some in neighbours.items()}


FEATURE = Ospf
