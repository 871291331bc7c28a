"""Static routes: through staticd, or straight into the kernel on a device that does not route."""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Address, IPv4Network
from typing import Any

from orchestrator.ios.features.bgp.blocks import process_of
from orchestrator.ios.features.interface import NULL, interfaces
from orchestrator.ios.features.static import GATEWAY, StaticRoute, static_routes
from orchestrator.router.feature import Feature
from orchestrator.router.features.ospf.forwarding import aliases
from orchestrator.router.features.tracking.objects import is_up
from orchestrator.router.frr import ZEBRA, Setting
from orchestrator.router.instance import Router
from orchestrator.router.plan import Want
from orchestrator.router.rib import Address, Path, Route, attached_routes, best_route, routes

_UNUSABLE = 255
# Marks the routes that are ours to flush.
_OWN = "proto 77"


class Static(Feature):
    order = 20
    _direct: tuple[Route, ...] = ()
    # Permanent routes that lead nowhere, and the next hops that go by another address.
    _stranded: tuple[StaticRoute, ...] = ()
    _aliases: tuple[tuple[IPv4Address, Address], ...] = ()
    # Those whose next hop another static route leads to.
    _stacked: tuple[StaticRoute, ...] = ()

    def plan(self) -> Iterator[Want]:
        # BGP's next hops may be reached by the default route, and a static route's may not.
        # Zebra has one switch for both, and FRR 10 starts with it on.
        with_bgp = process_of(self.router.config) is not None
        for family in ("ip", "ipv6"):
            line = f"{'' if with_bgp else 'no '}{family} nht resolve-via-default"
            yield Setting(ZEBRA, (), line, undo="", starts=False)
        wanted, stranded = self._sorted_out()
        yield from map(self._setting, self._with_aliases(wanted))
        yield from (self._setting(replace(route, interface=NULL)) for route in stranded)

    def configured(self) -> None:
        wanted, stranded = self._sorted_out() if self.router.routes_packets else ([], [])
        self._stranded = tuple(stranded)
        self._aliases = tuple((alias, hop) for hop, (alias, _) in aliases(self.router, wanted).items())
        self._stacked = tuple(_stacked(self.router, list(self._with_aliases(wanted))))

    def follow(self) -> None:
        """Zebra leaves a route inactive for good if it came while the one beneath was being installed."""
        for route in self._stacked:
            family = "ip" if route.prefix.version == 4 else "ipv6"
            paths = (path for each in self._statics(family, route.prefix) for path in each["nexthops"])
            if any(
                path.get("ip") == str(route.next_hop) and not path.get("active") for path in paths
            ) and any(each.get("installed") for each in self._statics(family, route.next_hop)):
                self.router.frr.repeat(self._setting(route))

    def _statics(self, family: str, target: object) -> list[dict[str, Any]]:
        """Zebra's static routes for a prefix, or for the longest one that covers an address."""
        found = self.router.frr.json(ZEBRA, f"show {family} route {target}")
        return [each for some in found.values() for each in some if each["protocol"] == "static"]

    def _with_aliases(self, wanted: list[StaticRoute]) -> Iterator[StaticRoute]:
        hidden = aliases(self.router, wanted)
        for hop, (alias, interface) in hidden.items():
            yield StaticRoute(IPv4Network(alias), interface, hop, 1, None)
        for route in wanted:
            found = hidden.get(route.next_hop) if route.next_hop else None
            if found and route.interface in (None, found[1]):
                yield replace(route, next_hop=found[0], interface=None)
            else:
                yield route

    def _sorted_out(self) -> tuple[list[StaticRoute], list[StaticRoute]]:
        """The routes for staticd to resolve, and the permanent ones that lead nowhere."""
        with_bgp = process_of(self.router.config) is not None
        wanted = self._usable()
        doubtful = [route for route in wanted if not route.interface and (with_bgp or route.permanent)]
        facts = self.router.facts
        lost = set(facts.watch("lost next hops", lambda: self._lost(doubtful)) if doubtful else ())
        wanted = [route for route in wanted if route.permanent or _key(route) not in lost]
        dead = [
            route for route in wanted if route.permanent and (_key(route) in lost or self._is_down(route))
        ]
        wanted = [route for route in wanted if route not in dead] if dead else wanted
        # Staticd shares no load between a next hop and a discard.
        taken = {(route.prefix, route.distance) for route in wanted}
        return wanted, [route for route in dead if (route.prefix, route.distance) not in taken]

    def _setting(self, route: StaticRoute) -> Setting:
        words = ["ip" if route.prefix.version == 4 else "ipv6", "route", str(route.prefix)]
        if route.interface == NULL:
            words.append("blackhole")
        else:
            words += [str(route.next_hop)] if route.next_hop else []
            words += [self.router.links.device(route.interface)] if route.interface else []
        words += ["tag", str(route.tag)] if route.tag else []
        return Setting("staticd", (), " ".join([*words, str(route.distance)]))

    def _is_down(self, route: StaticRoute) -> bool:
        return (
            route.interface is not None
            and route.interface != NULL
            and not self.router.links.is_up(route.interface)
        )

    def apply(self) -> None:
        if self.router.routes_packets and not self._direct:
            return
        self._direct = ()
        self._direct = () if self.router.routes_packets else tuple(self._host_routes())
        system, links = self.router.system, self.router.links
        commands = [f"route flush root 0.0.0.0/0 {_OWN}", f"route flush root ::/0 {_OWN}"]
        for route in self._direct:
            next_hop, interface = route.paths[0].resolved[0]
            via = f"via {next_hop} " if next_hop else ""
            target = (
                f"blackhole {route.prefix}"
                if interface == NULL
                else f"{route.prefix} {via}dev {links.device(interface)}"
            )
            commands.append(f"route replace {target} {_OWN} metric 2000")
        system.batch("ip", commands)

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        named: dict[object, str | None] = {
            (r.prefix, r.next_hop): r.interface for r in self._usable() if r.interface and r.next_hop
        }

        true_hops: dict[Address | None, Address] = dict(self._aliases)
        stranded = {(route.prefix, route.distance): route for route in self._stranded}

        def as_typed(route: Route) -> Route:
            if typed := stranded.get((route.prefix, route.distance)):
                return replace(route, paths=(Path(typed.next_hop, typed.interface, ((None, NULL),)),))
            unaliased = (
                Path(true_hops[p.next_hop], None, p.resolved) if p.next_hop in true_hops else p
                for p in route.paths
            )
            paths = (
                replace(p, interface=named.get((route.prefix, p.next_hop), p.interface)) for p in unaliased
            )
            return replace(route, paths=tuple(paths))

        if true_hops:
            routes = [route for route in routes if route.prefix.network_address not in true_hops]
        direct = [route for route in self._direct if route.prefix.version == version]
        return [as_typed(route) if route.protocol == "static" else route for route in routes] + direct

    def _usable(self) -> list[StaticRoute]:
        config, links = self.router.config, self.router.links
        # Zebra sees only the carrier of these.
        failed = {name for name, each in interfaces(config).items() if each.is_ppp and not links.is_up(name)}
        found = (route for route in static_routes(config) if route.permanent or route.interface not in failed)
        return [route for route in found if route.distance != _UNUSABLE and is_up(self.router, route.track)]

    def _lost(self, doubtful: list[StaticRoute]) -> list[str]:
        """The routes whose next hop only the default route covers, and permanent ones with not even that."""
        table, found = self.router.facts.table, []
        linked = [route.prefix for version in (4, 6) for route in attached_routes(self.router, version)]
        for route in doubtful:
            hop = route.next_hop
            if hop and not any(hop in subnet for subnet in linked):
                way = best_route([each for each in table(hop.version) if each.prefix != route.prefix], hop)
                found += [_key(route)] if (not way.prefix.prefixlen if way else route.permanent) else []
        return found

    def _host_routes(self) -> Iterator[Route]:
        wanted = self._usable()
        if gateway := self.router.config.value(GATEWAY, "address"):
            wanted.append(StaticRoute(IPv4Network("0.0.0.0/0"), None, gateway, 1, None))
        attached = [
            route for version in (4, 6) for route in routes(self.router, version) if route.distance == 0
        ]
        taken = {route.prefix for route in attached}
        for route in sorted(wanted, key=lambda each: each.distance):
            link = best_route(attached, route.next_hop) if route.next_hop else None
            interface = route.interface or (link.paths[0].interface if link else None)
            reachable = link or not route.next_hop or route.next_hop.is_link_local
            if (
                interface
                and (interface == NULL or self.router.links.is_up(interface))
                and reachable
                and route.prefix not in taken
            ):
                taken.add(route.prefix)
                path = Path(route.next_hop, route.interface, ((route.next_hop, interface),))
                yield Route(route.prefix, "static", "S", route.distance, 0, (path,))


def _stacked(router: Router, routes: list[StaticRoute]) -> Iterator[StaticRoute]:
    prefixes = {route.prefix for route in routes if route.prefix.prefixlen}
    hops = {route.next_hop for route in routes if route.next_hop}
    covered = {hop for hop in hops if any(hop in prefix for prefix in prefixes)}
    linked = [each.prefix for version in (4, 6) if covered for each in attached_routes(router, version)]
    covered = {hop for hop in covered if not any(hop in subnet for subnet in linked)}
    for route in routes:
        own = route.next_hop and route.prefix.prefixlen and route.next_hop in route.prefix
        if route.next_hop in covered and not (route.interface or own):
            yield route


def _key(route: StaticRoute) -> str:
    return f"{route.prefix} {route.next_hop} {route.interface}"


FEATURE = Static
