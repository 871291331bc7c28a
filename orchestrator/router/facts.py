"""Facts that one daemon knows and another's plan needs, such as which OSPF routes are external."""

from collections import Counter
from collections.abc import Callable, Mapping

from orchestrator.router.rib import Network, Route


class Facts:
    """All that a plan reads besides the config and the links. When one changes, the router plans again."""

    def __init__(self, read_table: Callable[[int], list[Route]]) -> None:
        self._read_table = read_table
        self._readers: dict[str, Callable[[], list[str]]] = {}
        self._tables: dict[int, list[Route]] = {}
        self._numbers: dict[str, int] = {}
        self._sources: dict[str, dict[Network, str]] = {}
        self._moves: Counter[str] = Counter()
        self._seen: dict[str, set[str]] = {}
        self.values: dict[str, list[str]] = {}

    def forget(self) -> None:
        self._readers, self.values, self._tables = {}, {}, {}

    def watch(self, key: str, read: Callable[[], list[str]]) -> list[str]:
        """For use in `Feature.plan`."""
        if key not in self._readers:
            self._readers[key], self.values[key] = read, read()
        return self.values[key]

    def table(self, version: int) -> list[Route]:
        if version not in self._tables:
            self._tables[version] = self._read_table(version)
        return self._tables[version]

    def number(self, prefix: str) -> int:
        """A sequence number that a prefix keeps, so that a list can change without being rewritten."""
        return self._numbers.setdefault(prefix, len(self._numbers) + 1)

    def moves(self, key: str, sources: Mapping[Network, str]) -> int:
        """A number that has grown if a prefix has another source than when it was last seen."""
        last = self._sources.setdefault(key, {})
        self._moves[key] += any(last.get(prefix, source) != source for prefix, source in sources.items())
        last.update(sources)
        return self._moves[key]

    def former(self, key: str, present: set[str]) -> list[str]:
        """Those that were among `present` at an earlier call, and are not now."""
        seen = self._seen.setdefault(key, set())
        seen |= present
        return sorted(seen - present)

    def have_changed(self) -> bool:
        self._tables = {}
        return any(read() != self.values[key] for key, read in self._readers.items())
