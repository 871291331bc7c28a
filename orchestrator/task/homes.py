"""Which node stands for each address of a claim."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from ipaddress import IPv4Network, ip_interface, ip_network
from typing import Self

from orchestrator.ios.names import GLOBAL_TABLE
from orchestrator.task.addresses import IpAddress, IpInterface, known_addresses
from orchestrator.task.claims import Scope
from orchestrator.task.model import Task
from orchestrator.task.sets import IpNetwork, is_address, networks
from orchestrator.task.topology import Endpoint
from orchestrator.task.vrfs import vrfs_of

# By DHCP client. None for one that has no address.
Leases = Mapping[Endpoint, IpAddress | None]

# A client with no address is known by one of these, which it lacks. So what must reach it or leave it fails.
UNLEASED = IPv4Network("169.254.0.0/16")


@dataclass(frozen=True)
class Home:
    node: str
    # The node's own address there.
    own: IpInterface
    # A host's subnet, or a router's loopback with room for hosts. The node takes on any address of it.
    is_lan: bool
    # Whether other nodes ask for its addresses by ARP or neighbour discovery.
    on_link: bool
    vrf: str = GLOBAL_TABLE
    # The interface that DHCP has lent it to, if so.
    client: Endpoint | None = None

    @classmethod
    def alone(cls, node: str, address: IpAddress) -> Self:
        return cls(node, ip_interface(address), is_lan=False, on_link=False)


class Homes:
    """As the task's author has them, so that an address that an agent gives to another node earns nothing."""

    def __init__(self, task: Task, homes: Iterable[Home] | None = None) -> None:
        self._task = task
        self._homes = list(dict.fromkeys(_homes(task) if homes is None else homes))
        self.lans = [home for home in self._homes if home.is_lan]
        self._hosts = set(task.topology.of_kind("host"))
        self.held: dict[IpAddress, list[Home]] = {}
        for home in self._homes:
            self.held.setdefault(home.own.ip, []).append(home)

    def with_leases(self, leases: Leases) -> "Homes":
        return Homes(self._task, [*self._homes, *self._lent(leases)]) if leases else self

    def _lent(self, leases: Leases) -> Iterator[Home]:
        """A lease is no LAN, or an agent's pool could decide who stands for one."""
        vrfs = vrfs_of(self._task)
        for number, (client, address) in enumerate(leases.items(), 1):
            fixed = [h.own.ip for h in self._homes if (h.node, h.own.version) == (client.node, 4)]
            if address in fixed or (fixed and not address):
                continue
            address = address or UNLEASED[number]
            around = [home for home in self._homes if address in home.own.network]
            length = max((home.own.network.prefixlen for home in around), default=32)
            vrf = vrfs.get(client) or next((home.vrf for home in around), GLOBAL_TABLE)
            yield Home(client.node, ip_interface(f"{address}/{length}"), False, True, vrf, client)

    @cached_property
    def contested(self) -> list[Home]:
        """The LANs that share addresses with one of another VRF."""
        several = self.lans * (len({home.vrf for home in self.lans}) > 1)
        return [
            home
            for home in several
            if any(
                other.vrf != home.vrf and other.own.network.overlaps(home.own.network) for other in several
            )
        ]

    @property
    def vrfs(self) -> Sequence[str]:
        return list(dict.fromkeys(home.vrf for home in self._homes))

    def seen_from(self, vrf: str) -> "Homes":
        """Where LANs share addresses, without what other VRFs have there."""
        if not (own := [home.own.network for home in self.contested if home.vrf == vrf]):
            return self
        kept = (h for h in self._homes if h.vrf == vrf or not any(h.own.ip in lan for lan in own))
        return Homes(self._task, kept)

    def of(self, address: IpAddress) -> list[Home]:
        """Those that have it; or else those that can take it on, on the narrowest LAN."""
        if address in self.held:
            return self.held[address]
        around = [home for home in self.lans if address in home.own.network]
        longest = max((home.own.network.prefixlen for home in around), default=0)
        return [home for home in around if home.own.network.prefixlen == longest]

    def standing_in(self, node: str | None, version: int) -> list[Home]:
        """Where a node takes on addresses that nobody has: behind its LAN, if it has one."""
        own = [
            home for home in (*self.lans, *self._homes) if (home.node, home.own.version) == (node, version)
        ]
        return [replace(home, is_lan=False, on_link=False) for home in own[:1]]

    def is_gateway(self, address: IpAddress) -> bool:
        """Whether it is a router's own address on a LAN, and so not one of the LAN's hosts."""
        is_routers = any(home.node not in self._hosts for home in self.held.get(address, ()))
        return is_routers and any(address in home.own.network for home in self.lans)

    def is_typical(self, address: IpAddress) -> bool:
        """Whether it belongs to the node that stands for the rest of its LAN."""
        first = next((home.node for home in self.lans if address in home.own.network), None)
        return {home.node for home in self.of(address)} == {first}

    def addresses_of(self, node: str) -> list[IpNetwork]:
        return [ip_network(home.own.ip) for home in self._homes if home.node == node]

    def leases_of(self, node: str) -> list[IpNetwork]:
        return [ip_network(home.own.ip) for home in self._homes if home.node == node and home.client]

    def lans_of(self, node: str) -> list[IpNetwork]:
        return list(dict.fromkeys(home.own.network for home in self.lans if home.node == node))

    @cached_property
    def unusable(self) -> list[IpAddress]:
        """The first and last address of each subnet, which no interface can have."""
        subnets = dict.fromkeys(h.own.network for h in self._homes if h.own.network.num_addresses > 2)
        last = [each.broadcast_address for each in subnets if each.version == 4]
        return [*(each.network_address for each in subnets), *last]

    def ends(self, scope: Scope) -> set[str]:
        """The nodes that may have to send or take in its packets."""
        found = {*scope.sender, *scope.receiver, *filter(None, [scope.stand_in])}
        for text in (*scope.source * (not scope.sender), *scope.to * (not scope.receiver)):
            if not is_address(text):
                found.add(text)
                continue
            for network in networks(text):
                found.update(home.node for home in self.lans if home.own.network.overlaps(network))
                alone = network.num_addresses == 1
                held = (a for a in self.held if a in network and (alone or not self.is_gateway(a)))
                found.update(home.node for address in held for home in self.held[address])
        return found


def _homes(task: Task) -> Iterator[Home]:
    vrfs = vrfs_of(task)
    for node, interface, address in known_addresses(task):
        is_loopback = interface.startswith("Loopback")
        is_lan = (is_loopback or task.topology.kind(node) == "host") and address.network.num_addresses > 2
        yield Home(node, address, is_lan, not is_loopback, vrfs.get(Endpoint(node, interface), GLOBAL_TABLE))
