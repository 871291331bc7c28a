"""A device's routes, with what the layout of its output leaves out filled in."""

from dataclasses import replace
from ipaddress import ip_address, ip_interface, ip_network

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.bgp_table import parse_bgp_table
from orchestrator.evaluation.routes import Route, parse_routes
from orchestrator.task.addresses import interface_addresses
from orchestrator.task.claims import BGP_TABLE
from orchestrator.task.topology import Endpoint


class Tables:
    """For one state of the links."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._read: dict[tuple[str, str], list[Route]] = {}

    def read(self, device: str, command: str) -> list[Route]:
        if (device, command) not in self._read:
            output = self._bench.show(device, command)
            self._read[device, command] = (
                list(parse_bgp_table(output))
                if BGP_TABLE.match(command)
                else [self._with_interface(device, route) for route in self.routes(device, output)]
            )
        return self._read[device, command]

    def routes(self, device: str, output: str) -> list[Route]:
        return [self._with_next_hop(device, self._in_full(device, route)) for route in parse_routes(output)]

    def _in_full(self, device: str, route: Route) -> Route:
        if ":" in route.prefix or (route.distance is not None and "/" in route.prefix):
            return route
        where = (
            ip_network(route.prefix).with_netmask.replace("/", " ") if "/" in route.prefix else route.prefix
        )
        for entry in parse_routes(self._bench.show(device, f"show ip route {where}")):
            return replace(route, prefix=entry.prefix, distance=entry.distance, metric=entry.metric)
        return route

    def _with_next_hop(self, device: str, route: Route) -> Route:
        """On a point-to-point link, the next hop of a route by exit interface is the far end's address."""
        topology = self._bench.task.topology
        near = Endpoint(device, route.interface or "")
        if route.next_hop or route.protocol != "static" or not (link := topology.link_at(near)):
            return route
        far = link.other(near)
        if topology.kind(far.node) == "switch":
            return route
        for interface, address in interface_addresses(self._bench.config(far.node)):
            if interface == far.interface and address.version == ip_interface(route.prefix).version:
                return replace(route, next_hop=str(address.ip).upper())
        return route

    def _with_interface(self, device: str, route: Route) -> Route:
        if route.interface or not route.next_hop:
            return route
        hop, attached = ip_address(route.next_hop), interface_addresses(self._bench.config(device))
        return replace(route, interface=next((name for name, own in attached if hop in own.network), None))
