"""What isisd knows, read from its text: its JSON keeps only one of each repeated field."""

import re
from dataclasses import dataclass
from ipaddress import ip_address, ip_network

from orchestrator.router.device import Router
from orchestrator.router.rib import Network, Path

ISISD = "isisd"
_LEVEL = re.compile(r"IS-IS Level-(\d) link-state database")
_HEADER = re.compile(r"(\S+)\.(\w\w-\w\w) +(\*?) +\d+ +0x(\w+) +0x(\w+) +\(? *(\d+)\)? +(\d/\d/\d)")
_ADJACENCY = re.compile(
    r"^ (\S+) *\n +Interface: (\S+), Level: (\d), State: (\w+), Expires in (\S+)\n((?:    .*\n)*)",
    re.MULTILINE,
)
_REACH = re.compile(r"Reachability: (\S+/\d+) \(Metric: (\d+)")
_VERTEX = re.compile(r"^ ?([0-9a-f.:]+/\d+) ", re.MULTILINE)
_ROUTE = re.compile(r" (\S+/\d+)? +(\d+)? +(\w+) +([0-9a-f]*[.:]\S+)")


@dataclass(frozen=True)
class Lsp:
    level: int
    system: str
    suffix: str
    own: bool
    sequence: str
    checksum: str
    holdtime: int
    flags: str
    lines: list[str]

    @property
    def prefixes(self) -> list[Network]:
        return [ip_network(match[1], strict=False) for line in self.lines if (match := _REACH.search(line))]


@dataclass(frozen=True)
class Adjacency:
    system: str
    interface: str
    type: str
    state: str
    holdtime: int
    details: str

    def detail(self, label: str) -> str:
        found = re.search(rf"{re.escape(label)}:\s+([^\s,]+)", self.details)
        return found[1] if found else ""


def adjacencies(router: Router) -> list[Adjacency]:
    found = []
    for system, device, level, state, left, details in _ADJACENCY.findall(
        router.frr.ask(ISISD, "show isis neighbor detail")
    ):
        seconds = sum(int(n) * {"m": 60, "s": 1}[unit] for n, unit in re.findall(r"(\d+)([ms])", left))
        kind = {"1": "L1", "2": "L2"}.get(level, "L1L2")
        name = router.links.name_of(device) or device
        found.append(Adjacency(system, name, kind, "Up" if state == "Up" else "Init", seconds, details))
    return found


def lsps(router: Router) -> list[Lsp]:
    found: list[Lsp] = []
    level = 0
    for line in router.frr.ask(ISISD, "show isis database detail").splitlines():
        if heading := _LEVEL.match(line):
            level = int(heading[1])
        elif head := _HEADER.match(line):
            found.append(
                Lsp(level, head[1], head[2], bool(head[3]), head[4], head[5], int(head[6]), head[7], [])
            )
        elif found and line.startswith("  ") and ":" in line:
            found[-1].lines.append(line.strip())
    return found


def level_routes(router: Router, level: int) -> dict[Network, tuple[int, list[Path]]]:
    """The metric and the paths of each route that one level has learned."""
    found: dict[Network, tuple[int, list[Path]]] = {}
    paths: list[Path] = []
    for line in router.frr.ask(ISISD, f"show isis route level-{level}").splitlines():
        if (row := _ROUTE.match(line)) and (name := router.links.name_of(row[3])):
            if row[1]:
                paths = []
                found[ip_network(row[1])] = (int(row[2]), paths)
            paths.append(Path(ip_address(row[4]), name, ((ip_address(row[4]), name),)))
    # The table keeps a lost route for as long as the other level has that prefix; the tree does not.
    tree = router.frr.ask(ISISD, f"show isis topology level-{level}")
    reached = {ip_network(prefix, strict=False) for prefix in _VERTEX.findall(tree)}
    return {prefix: route for prefix, route in found.items() if prefix in reached}
