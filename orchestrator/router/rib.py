"""The routing table, read from zebra and put in IOS's terms."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TYPE_CHECKING, Any

from orchestrator.ios.features.interface import NULL, interfaces
from orchestrator.router.frr import ZEBRA

if TYPE_CHECKING:
    from orchestrator.router.instance import Router

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

# Every router reads much the same prefixes, again and again.
network_of = lru_cache(maxsize=1 << 14)(ip_network)
address_of = lru_cache(maxsize=1 << 12)(ip_address)

_PROTOCOLS = {"static": "static", "rip": "rip", "ospf": "ospf", "ospf6": "ospf", "isis": "isis", "bgp": "bgp"}
_CODES = {"static": "S", "rip": "R", "ospf": "O", "isis": "i", "bgp": "B"}


@dataclass(frozen=True)
class Path:
    next_hop: Address | None
    # None where the route names only a next hop, as BGP's and most static ones do.
    interface: str | None
    # Where the packets go, once the next hop has been looked up.
    resolved: tuple[tuple[Address | None, str], ...] = ()


@dataclass(frozen=True)
class Route:
    prefix: Network
    protocol: str  # connected, local, static, rip, ospf, isis or bgp
    code: str  # as in the table's first column: `O IA`, `OE2`
    distance: int
    metric: int
    paths: tuple[Path, ...]
    age: str = ""
    tag: int = 0
    # Which of several processes of its protocol it is from; 0 where there is only one.
    process: int = 0
    # For the long form: `ospf 1`, `type intra area`, and further lines under each path.
    known_via: str = ""
    kind: str = ""
    details: tuple[str, ...] = ()
    # For one that is put straight into the kernel: whether a learned route of its distance beats it.
    loses_ties: bool = False

    @property
    def rank(self) -> int:
        """For such a route, the distance that zebra must take it to have."""
        return self.distance + (1 if self.loses_ties else -1)

    @property
    def discards(self) -> bool:
        return any(path.interface == NULL for path in self.paths)


def routes(router: Router, version: int) -> list[Route]:
    """The routes in use, in order of prefix."""
    table = {route.prefix: route for route in _learned(router, version)}
    table |= {route.prefix: route for route in attached_routes(router, version)}
    for route in router.additions.routes:
        rival = table.get(route.prefix)
        if route.prefix.version == version and (rival is None or rival.distance > route.rank):
            table[route.prefix] = route
    found = list(table.values())
    for feature in router.features.values():
        found = feature.refine(found, version)
    return sorted(found, key=lambda route: (int(route.prefix.network_address), route.prefix.prefixlen))


def best_route(table: list[Route], address: Address) -> Route | None:
    covering = (route for route in table if address in route.prefix)
    return max(covering, key=lambda route: route.prefix.prefixlen, default=None)


def discard_route(prefix: Network, protocol: str, code: str, distance: int, metric: int) -> Route:
    """The route to Null0 that comes with a summary."""
    return Route(
        prefix, protocol, code, distance, metric, (Path(None, NULL, ((None, NULL),)),), age="00:00:00"
    )


def clock(seconds: float) -> str:
    whole = max(int(seconds), 0)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def attached_routes(router: Router, version: int) -> list[Route]:
    found = []
    for name, interface in interfaces(router.config).items():
        if not router.links.is_up(name):
            continue
        paths = (Path(None, name, ((None, name),)),)
        numbered = [] if interface.lender else interface.addresses
        for address in numbered if version == 4 else router.links.addresses6(interface)[1:]:
            own = network_of(address.ip)
            found.append(Route(own, "local", "L", 0, 0, paths))
            code = "LC" if version == 6 and address.network == own else "C"
            found.append(Route(address.network, "connected", code, 0, 0, paths))
    return found


def _learned(router: Router, version: int) -> list[Route]:
    found = []
    for prefix, candidates in router.frr.json(
        ZEBRA, "show ip route" if version == 4 else "show ipv6 route"
    ).items():
        for each in candidates:
            if each.get("selected") and (protocol := _PROTOCOLS.get(each["protocol"])):
                found.append(
                    Route(
                        network_of(prefix),
                        protocol,
                        _CODES[protocol],
                        each["distance"],
                        each["metric"],
                        _paths(router, protocol, each["nexthops"]),
                        age=each.get("uptime", ""),
                        tag=each.get("tag", 0),
                        process=each.get("instance", 0),
                    )
                )
    return found


def _paths(router: Router, protocol: str, hops: list[dict[str, Any]]) -> tuple[Path, ...]:
    """Zebra lists each recursive next hop, and after it those that it resolves to."""
    groups: list[list[dict[str, Any]]] = []
    for hop in hops:
        if hop.get("resolver") and groups:
            groups[-1].append(hop)
        else:
            groups.append([hop])
    paths = []
    for first, *resolvers in groups:
        if not first.get("active"):
            continue
        exits = tuple(_exit(router, hop) for hop in resolvers or [first] if hop.get("active"))
        next_hop, interface = _exit(router, first)
        by_address = next_hop is not None and protocol in ("bgp", "static") and not next_hop.is_link_local
        paths.append(Path(next_hop, None if by_address else interface, exits))
    return tuple(dict.fromkeys(paths))


def _exit(router: Router, hop: dict[str, Any]) -> tuple[Address | None, str]:
    address = address_of(hop["ip"]) if "ip" in hop else None
    interface = router.links.name_of(hop.get("interfaceName")) or NULL
    return (None if address is None or address.is_unspecified else address), interface
