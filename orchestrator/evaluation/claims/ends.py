"""The two ends of a claim's packets: the addresses that it names, and who sends and takes in each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from ipaddress import ip_network

from orchestrator.evaluation.packet import Guest, Packet
from orchestrator.task.addresses import IpAddress
from orchestrator.task.claims import Scope, TrafficClaim
from orchestrator.task.homes import Home, Homes
from orchestrator.task.sets import IpNetwork, is_address, networks
from orchestrator.task.topology import Endpoint, Topology

# Which of `source` and `to` are leased addresses, and whose.
Lent = tuple[tuple[str, Endpoint], ...]


class Ends:
    """For one IP version and sender. A `key` is `source` or `to`."""

    def __init__(
        self,
        topology: Topology,
        homes: Homes,
        scope: Scope,
        added: Mapping[str, Sequence[IpAddress]],
        version: int,
        sender: str | None,
        vrfs: tuple[str, str] | None,
    ) -> None:
        """`added` has each node's addresses in its final config. `vrfs` are those of the two ends."""
        self._topology, self._scope, self._added, self._vrfs = topology, scope, added, vrfs
        self._all_homes, self.version, self.sender = homes, version, sender
        self.expect = scope.expect if isinstance(scope, TrafficClaim) else "delivered"
        self.keeps_out = self.expect in ("blocked", "unanswered")
        near, far = map(homes.seen_from, vrfs) if vrfs else (homes, homes)
        self.homes = {"source": near, "to": far}
        own = [each for of in (near.lans_of, near.leases_of) for each in of(sender or "")]
        self.places = {
            "source": self.named("source", scope.source or map(str, own)),
            "to": self.named("to", scope.to),
        }

    def named(self, key: str, texts: Iterable[str]) -> list[IpNetwork]:
        found: list[IpNetwork] = []
        for text in texts:
            if is_address(text):
                found += networks(text)
            else:
                # An address that an agent adds is one more way in, but need not be reachable.
                final = map(ip_network, self._added.get(text, ()) if self.keeps_out else ())
                known = self._all_homes.addresses_of(text)
                found += [*self.homes[key].addresses_of(text), *(each for each in final if each not in known)]
        return [each for each in dict.fromkeys(found) if each.version == self.version]

    def alone(self, key: str) -> list[IpAddress]:
        return [place.network_address for place in self.places[key] if place.num_addresses == 1]

    def held(self, key: str) -> list[IpAddress]:
        return [each for each in self.homes[key].held if any(each in place for place in self.places[key])]

    def holders(self, address: IpAddress) -> list[Home]:
        """Of a target."""
        named = (text for text in self._scope.to if not is_address(text))
        added = [node for node in named if address in self._added.get(node, ())]
        held = self._meant("to", self.homes["to"].held.get(address, []))
        return held or [Home.alone(node, address) for node in added]

    def lent(self, packet: Packet) -> Lent:
        nodes = {"source": (packet.sender,), "to": packet.receivers}
        return tuple(
            (key, home.client)
            for key, homes in self.homes.items()
            for home in homes.held.get(getattr(packet, key), ())
            if home.client and home.node in nodes[key]
        )

    def between_nodes(self, packet: Packet, source: IpAddress) -> Packet | None:
        """None where nobody could send it, or it would stay on its LAN unasked."""
        origins = [home for home in self._homes_of("source", source) if self.sender in (None, home.node)]
        if self._vrfs and origins and all(home.vrf != self._vrfs[0] for home in origins):
            return None
        is_anothers = source in self._all_homes.held and source not in self.homes["source"].held
        if is_anothers and not self.sender and source in self.alone("source"):
            return None
        origins = origins[:1]
        if not (sender := origins[0].node if origins else self.sender):
            return None
        is_beside = any(source in lan for lan in self.homes["source"].lans_of(sender))
        if not origins and is_beside and source not in self.alone("source"):
            return None
        named = self._scope.receiver
        homes = self.holders(packet.to) or self._homes_of("to", packet.to)
        targets = [home for home in homes if not named or home.node in named]
        targets = targets if packet.to in self.homes["to"].held else targets[:1]
        receivers = named or tuple(dict.fromkeys(home.node for home in targets))
        if not receivers and self.expect == "delivered":
            return None
        if sender in receivers or any(self._is_local(o, h, packet) for h in targets for o in origins):
            return None
        if self.expect == "unanswered" and not (origins and packet.has_answer):
            return None
        ends = [(home, source) for home in origins] + [(home, packet.to) for home in targets]
        return replace(
            packet,
            sender=sender,
            receivers=receivers or tuple(n for n in self._topology.of_kind("router", "host") if n != sender),
            foreign=not origins,
            guests=tuple(Guest(h.node, a, h.own.ip, h.on_link) for h, a in ends if a != h.own.ip),
        )

    def _is_local(self, origin: Home, target: Home, packet: Packet) -> bool:
        """Within one LAN, only two hosts that are each named alone count."""
        if not (target.is_lan or target.client) or origin.own.network != target.own.network:
            return False
        if self._vrfs and origin.vrf != target.vrf:
            return False
        return not all(
            self._topology.kind(home.node) == "host"
            and getattr(packet, key) == home.own.ip
            and home.own.ip in self.alone(key)
            for key, home in (("source", origin), ("to", target))
        )

    def _homes_of(self, key: str, address: IpAddress) -> list[Home]:
        homes = self.homes[key]
        return self._meant(key, homes.of(address)) or homes.standing_in(self._scope.stand_in, self.version)

    def _meant(self, key: str, homes: list[Home]) -> list[Home]:
        """A pool may lend an address that another node has. The client has it only where it is named."""
        names = (
            (*self._scope.source, self.sender)
            if key == "source"
            else (*self._scope.to, *self._scope.receiver)
        )
        clients = [home for home in homes if home.client and home.node in names]
        return clients or [home for home in homes if not home.client] or homes


def vrf_pairs(homes: Homes, scope: Scope, sender: str | None) -> Iterator[tuple[str, str] | None]:
    """The VRFs that a packet may start and end in. Only None, unless LANs share addresses."""
    if not homes.contested:
        yield None
        return
    named = [home.vrf for home in homes.contested if home.node in (*scope.to, *scope.receiver)]
    for near in [home.vrf for home in homes.contested if home.node == sender] or homes.vrfs:
        yield from (
            (near, far) for far in dict.fromkeys([*named, *[near] * (not (named and scope.receiver))])
        )
