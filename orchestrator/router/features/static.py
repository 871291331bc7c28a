"""Static routes: through staticd, or straight into the kernel on a device that does not route."""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Network

from orchestrator.ios.features.bgp.blocks import process_of
from orchestrator.ios.features.interface import NULL
from orchestrator.ios.features.static import GATEWAY, StaticRoute, static_routes
from orchestrator.router.feature import Feature
from orchestrator.router.features.policy.live import LiveFacts
from orchestrator.router.frr import ZEBRA, Setting
from orchestrator.router.rib import Path, Route, attached_routes, best_route, routes

_UNUSABLE = 255
# Marks the routes that are ours to flush.
_OWN = "proto 77"


class Static(Feature):
    order = 20
    _direct: tuple[Route, ...] = ()

    def settings(self) -> Iterator[Setting]:
        # BGP's next hops may be reached by the default route, and a static route's may not.
        # Zebra has one switch for both, and FRR 10 starts with it on.
        with_bgp = process_of(self.router.config) is not None
        for family in ("ip", "ipv6"):
            line = f"{'' if with_bgp else 'no '}{family} nht resolve-via-default"
            yield Setting(ZEBRA, (), line, undo="", starts=False)
        facts = self.router.feature(LiveFacts)
        unresolved = set(facts.watch("static by default", self._by_default) if with_bgp else ())
        for route in self._usable():
            if not route.interface and f"{route.prefix} {route.next_hop}" in unresolved:
                continue
            words = ["ip" if route.prefix.version == 4 else "ipv6", "route", str(route.prefix)]
            if route.interface == NULL:
                words.append("blackhole")
            else:
                words += [str(route.next_hop)] if route.next_hop else []
                words += [self.router.links.device(route.interface)] if route.interface else []
            words += ["tag", str(route.tag)] if route.tag else []
            yield Setting("staticd", (), " ".join([*words, str(route.distance)]))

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

        def as_typed(route: Route) -> Route:
            paths = (
                replace(p, interface=named.get((route.prefix, p.next_hop), p.interface)) for p in route.paths
            )
            return replace(route, paths=tuple(paths))

        direct = [route for route in self._direct if route.prefix.version == version]
        return [as_typed(route) if route.protocol == "static" else route for route in routes] + direct

    def _usable(self) -> list[StaticRoute]:
        return [route for route in static_routes(self.router.config) if route.distance != _UNUSABLE]

    def _by_default(self) -> list[str]:
        """The routes whose next hop only the default route covers."""
        table, found = self.router.feature(LiveFacts).table, []
        linked = [route.prefix for version in (4, 6) for route in attached_routes(self.router, version)]
        for route in self._usable():
            hop = route.next_hop
            if hop and not route.interface and not any(hop in subnet for subnet in linked):
                way = best_route([each for each in table(hop.version) if each.prefix != route.prefix], hop)
                found += [f"{route.prefix} {hop}"] if way and not way.prefix.prefixlen else []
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


FEATURE = Static
