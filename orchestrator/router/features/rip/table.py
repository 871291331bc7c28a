"""The routes that ripd holds."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from typing import cast

from orchestrator.router.instance import Router
from orchestrator.router.rib import address_of, network_of

RIPD = "ripd"
INFINITY = 16
# A route that had a metric in another protocol is from `self (ospf:20)`.
_ROW = re.compile(
    r"^(\w)\((\w)\) +(\S+/\d+) +(\S+) +(\d+) +(\S+) (?:\(\S+\))? *\d+ *(?:(\d+):(\d+))?", re.MULTILINE
)


@dataclass(frozen=True)
class Held:
    prefix: IPv4Network
    # `n` from a neighbour, `i` an interface's, `r` redistributed, `s` a summary, `d` the default route.
    origin: str
    next_hop: IPv4Address
    # As it is sent, which is one more than IOS shows.
    metric: int
    seconds_left: int


def displaced(router: Router) -> list[IPv4Network]:
    """What ripd has learned and a better source keeps out of the table. IOS advertises none of it."""
    learned = {route.prefix for route in held(router) if route.origin == "n" and route.metric < INFINITY}
    table = router.facts.table(4) if learned else []
    return sorted(learned & {route.prefix for route in table if route.protocol != "rip"})


def held(router: Router) -> list[Held]:
    return [
        Held(
            cast(IPv4Network, network_of(prefix)),
            origin,
            cast(IPv4Address, address_of(hop if origin == "n" else 0)),
            int(metric),
            int(minutes or 0) * 60 + int(seconds or 0),
        )
        for _, origin, prefix, hop, metric, _, minutes, seconds in _ROW.findall(
            router.frr.ask(RIPD, "show ip rip")
        )
    ]
