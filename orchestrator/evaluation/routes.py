"""Reads routes from any layout of `show ip route` and `show ipv6 route`: tables and single entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from ipaddress import ip_address, ip_network

PROTOCOLS = {
    "C": "connected",
    "L": "local",
    "S": "static",
    "R": "rip",
    "O": "ospf",
    "B": "bgp",
    "D": "eigrp",
    "i": "isis",
}
_CODES = {protocol: code for code, protocol in PROTOCOLS.items()}
_IPV6_CODES = {"LC": "L", "OI": "O IA", "I1": "i L1", "I2": "i L2", "IA": "i ia", "IS": "i su", "EX": "D EX"}
_TYPES_IN_ENTRY = {
    "NSSA extern 1": "N1",
    "NSSA extern 2": "N2",
    "extern 1": "E1",
    "extern 2": "E2",
    "inter area": "IA",
    "level-1": "L1",
    "level-2": "L2",
}

_V4 = r"\d+\.\d+\.\d+\.\d+"
_V6 = r"[0-9A-Fa-f]*:[0-9A-Fa-f:]*:[0-9A-Fa-f]*"
_ADDRESS = re.compile(rf"(?<![\w:.])(?:{_V4}|(?!\d+:\d\d:\d\d(?![\w:])){_V6})(?![\w:.])")
_INTERFACE = re.compile(r"(?:via|,) ([A-Z][A-Za-z-]+\d[\d/.:]*)(?=,|\s*$)")
_SUBNETTED = re.compile(rf"\s+({_V4})/(\d+) is (variably )?subnetted")
_ROW = re.compile(rf"([A-Za-z][A-Za-z0-9 *+%&]{{0,8}}?)\s*(?<![\w:])({_V4}|{_V6})(/\d+)?(?=\s|$)(.*)")
_COSTS = re.compile(r"\[(\d+)/(\d+)\]")
_ENTRY = re.compile(
    r'Routing entry for (\S+?),?\s.*?Known via "([a-z-]+)[^"]*", distance (\d+), metric (\d+)(.*)', re.S
)


@dataclass(frozen=True)
class Route:
    """One path to a prefix. What the output does not show is None."""

    # Has no length if a filter removed the heading that gave it.
    prefix: str
    code: str
    type: str = ""
    distance: int | None = None
    metric: int | None = None
    next_hop: str | None = None
    interface: str | None = None
    # Of a path in the BGP table.
    as_path: str | None = None
    best: bool | None = None

    @property
    def protocol(self) -> str:
        return PROTOCOLS.get(self.code, self.code)

    def __str__(self) -> str:
        """The normal form."""
        if self.as_path is not None:
            return f"{self.prefix} via {self.next_hop}, with the AS path {self.as_path or 'empty'}"
        head = " ".join(filter(None, (self.code, self.type, self.prefix)))
        if self.next_hop:
            return f"{head} [{self.distance}/{self.metric}] via {self.next_hop}"
        return f"{head} is directly connected, {self.interface}"


def parse_routes(output: str) -> list[Route]:
    if "Routing entry for" not in output:
        return list(_table(output))
    return [route for entry in re.split(r"(?=Routing entry for)", output) for route in _entry(entry)]


def _table(output: str) -> Iterator[Route]:
    head: Route | None = None
    heading: re.Match[str] | None = None
    for line in output.splitlines():
        if subnetted := _SUBNETTED.match(line):
            head, heading = None, subnetted
            continue
        if (row := _ROW.match(line)) and not line.startswith("Gateway"):
            head, line = _head(row, heading), row[4]
        elif not line.startswith(" "):
            head = None
        if head and (costs := _COSTS.search(line)):
            head = replace(head, distance=int(costs[1]), metric=int(costs[2]))
        if head and re.search("via |directly connected|is a summary|Null0", line):
            yield _with_path(head, line)


def _head(row: re.Match[str], heading: re.Match[str] | None) -> Route:
    codes = re.sub(r"[*+%&]", " ", row[1]).strip()
    if ":" in row[2]:
        codes = _IPV6_CODES.get(codes) or re.sub(r"^O(?=[EN])", "O ", codes)
    code, _, kind = codes.partition(" ")
    length = row[3] or ""
    if not length and heading and not heading[3] and _major(heading[1]) == _major(row[2]):
        length = f"/{heading[2]}"
    elif not length and _major(row[2]).startswith(f"{row[2]}/"):
        length = _major(row[2]).removeprefix(row[2])
    costs = 0 if code in ("C", "L") else None
    return Route(row[2] + length, code, kind.strip(), costs, costs)


def _major(address: str) -> str:
    first = int(address.split(".")[0]) if "." in address else 0
    return str(ip_network(f"{address}/{8 if first < 128 else 16 if first < 192 else 24}", strict=False))


def _with_path(head: Route, line: str) -> Route:
    address, interface = _ADDRESS.search(line.split(", from ")[0]), _INTERFACE.search(line)
    known = address and not ip_address(address[0]).is_unspecified
    return replace(
        head, next_hop=address[0] if address and known else None, interface=interface and interface[1]
    )


def _entry(text: str) -> Iterator[Route]:
    if not (entry := _ENTRY.match(text)):
        return
    prefix, protocol, distance, metric, rest = entry.groups()
    summary, _, paths = re.sub("Routing paths:", "Routing Descriptor Blocks:", rest).partition("Blocks:")
    kind = next((short for words, short in _TYPES_IN_ENTRY.items() if f"type {words}" in summary), "")
    head = Route(prefix, _CODES.get(protocol, protocol), kind, int(distance), int(metric))
    for line in paths.splitlines():
        line = line.strip(" *")
        if _ADDRESS.match(line) or line.startswith(("directly connected", "receive")):
            yield _with_path(head, line)
