"""Facts that one daemon knows and another's policy needs, such as which OSPF routes are external."""

from collections.abc import Callable

from orchestrator.router.device import Router
from orchestrator.router.feature import Feature
from orchestrator.router.rib import Route, routes


class LiveFacts(Feature):
    """Reads each fact again while the lab settles, and has FRR's settings follow it."""

    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._readers: dict[str, Callable[[], list[str]]] = {}
        self._facts: dict[str, list[str]] = {}
        self._tables: dict[int, list[Route]] = {}
        self._numbers: dict[str, int] = {}

    def apply(self) -> None:
        self._readers, self._facts, self._tables = {}, {}, {}

    def watch(self, key: str, read: Callable[[], list[str]]) -> list[str]:
        """For use in `Feature.settings`."""
        if key not in self._readers:
            self._readers[key], self._facts[key] = read, read()
        return self._facts[key]

    def table(self, version: int) -> list[Route]:
        if version not in self._tables:
            self._tables[version] = routes(self.router, version)
        return self._tables[version]

    def number(self, prefix: str) -> int:
        """A sequence number that a prefix keeps, so that a list can change without being rewritten."""
        return self._numbers.setdefault(prefix, len(self._numbers) + 1)

    def follow(self) -> bool:
        self._tables = {}
        return any(read() != self._facts[key] for key, read in self._readers.items())

    def fingerprint(self) -> object:
        return self._facts


FEATURE = LiveFacts
