"""Reads the paths that `show ip bgp` and its kin list."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address

from orchestrator.evaluation.routes import Route
from orchestrator.ios.values import classful

_HEADING = re.compile(r"^ *(Network) +(Next Hop) +(Metric) +LocPrf +Weight +(Path)", re.MULTILINE)
# Among a neighbour's advertised routes, `default-originate` gets this line and no row.
_DEFAULT = re.compile(r"^Originating default network (\S+)", re.MULTILINE)
_METRIC_WIDTH = 10


def parse_bgp_table(output: str) -> Iterator[Route]:
    """By column, since a blank field has no mark. One that is too wide pushes the rest a line down."""
    for default in _DEFAULT.findall(output):
        yield Route(_with_length(default), "B", next_hop=default, as_path="", best=True)
    if not (heading := _HEADING.search(output)):
        return
    network, hop, path = (heading.start(group) - heading.start() for group in (1, 2, 4))
    metric = heading.end(3) - heading.start()
    status = prefix = next_hop = ""
    for line in output[heading.end() :].splitlines():
        if re.match(r"Total number|Route Distinguisher", line):
            continue
        status = line[:network].strip() or status
        if line[network : network + 1].strip():
            prefix = _with_length(line[network:].split()[0])
        if line[hop - 1 : hop] == " " and line[hop : hop + 1].strip():
            next_hop = line[hop:].split()[0]
        # A path with `h` has been withdrawn, and is only remembered.
        if (words := line[path:].split()) and "h" not in status:
            cost = line[metric - _METRIC_WIDTH : metric].strip()
            found = int(cost) if cost.isdigit() else None
            yield Route(
                prefix, "B", metric=found, next_hop=next_hop, as_path=" ".join(words[:-1]), best=">" in status
            )


def _with_length(text: str) -> str:
    if "/" in text:
        return text
    address = IPv4Address(text)
    return "0.0.0.0/0" if address.is_unspecified else str(classful(address))
