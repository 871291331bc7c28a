"""Chooses the packets that stand for a claim's set: one for each class."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from ipaddress import IPv4Address, IPv6Address, ip_network
from itertools import pairwise
from typing import Any

from orchestrator.evaluation.bench import VTY_PORTS
from orchestrator.evaluation.claims.cuts import FRAGMENTED, Cut, Cuts, for_answers
from orchestrator.evaluation.claims.ends import Ends, Lent, vrf_pairs
from orchestrator.evaluation.claims.space import (
    Box,
    Class,
    Values,
    classes,
    of_networks,
    of_numbers,
    of_spans,
)
from orchestrator.evaluation.packet import USUAL_SIZE, USUAL_TTL, Packet
from orchestrator.ios.features.acl.words import ICMP, TCP, UDP
from orchestrator.router.traffic.packets import ECHO
from orchestrator.task.addresses import IpAddress
from orchestrator.task.claims import FlowClaim, Scope, TrafficClaim
from orchestrator.task.homes import UNLEASED, Homes
from orchestrator.task.model import Task
from orchestrator.task.sets import IpNetwork, PacketSet, dscp_span, is_address, networks, spans
from orchestrator.task.topology import Topology

# No router forwards from or to these.
_UNROUTABLE = {
    4: ("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3"),
    6: ("::/3", "4000::/2", "8000::/2", "c000::/3", "e000::/4", "f000::/5", "f800::/6", "fe00::/7"),
}
# Extension headers are no protocols.
_NOT_OTHER = {4: (0, 1, 6, 17, 58, 255), 6: (0, 1, 6, 17, 43, 44, 51, 58, 59, 60, 135, 139, 140, 255)}
# Neighbour discovery never leaves its link.
_MESSAGES = {4: [(0, 255)], 6: [(0, 132), (138, 255)]}
BGP_PORT = 179
_EXPERIMENTAL_PROTOCOL, _PLAIN_PORT = 253, 9000
_CLIENT_PORTS, _ALL_PORTS, _TTLS = (1024, 65535), (1, 65535), (32, 255)
_SMALLEST, _LARGEST = 100, 1500
# Copies differ in so few addresses because all labs of a machine share one table of neighbours.
_SOURCES, _TARGETS = 5, 6


@dataclass(frozen=True)
class Choice:
    packet: Packet
    # Another packet of its class, for each number from 1 on.
    copy: Callable[[int], Packet | None] = field(compare=False)
    # Alike for packets on which every list and match gives the same answer.
    treatment: frozenset[object] = field(compare=False)
    lent: Lent = ()


@dataclass(frozen=True)
class Knowledge:
    """What packets are chosen by."""

    cuts: Cuts
    prefixes: frozenset[IpNetwork] = frozenset()
    # Each node's addresses in its final config.
    addresses: Mapping[str, Sequence[IpAddress]] = field(default_factory=dict)
    seed: str = ""


def choose(task: Task, homes: Homes, scope: Scope, known: Knowledge) -> tuple[list[Choice], bool]:
    """Also whether they are only a sample."""
    chosen: list[Choice] = []
    sampled = False
    for version in (4, 6):
        for sender in scope.sender or (None,):
            for vrfs in vrf_pairs(homes, scope, sender):
                ends = Ends(task.topology, homes, scope, known.addresses, version, sender, vrfs)
                more, cut_short = _Chooser(task.topology, scope, known, ends).choices()
                chosen += more
                sampled |= cut_short
    return list(dict.fromkeys(chosen)) if homes.contested else chosen, sampled


def inner_prefixes(homes: Homes, scope: Scope, prefixes: Iterable[IpNetwork]) -> frozenset[IpNetwork]:
    """Those that could cut the scope's sources or targets."""
    places = [each for text in (*scope.source, *scope.to) if is_address(text) for each in networks(text)]
    places += [lan for sender in scope.sender for lan in homes.lans_of(sender)]
    return frozenset(_inside(prefixes, places))


def _inside(prefixes: Iterable[IpNetwork], places: Sequence[IpNetwork]) -> list[IpNetwork]:
    return [
        prefix
        for prefix in prefixes
        if any(prefix.prefixlen > each.prefixlen and prefix.network_address in each for each in places)
    ]


class _Chooser:
    def __init__(self, topology: Topology, scope: Scope, known: Knowledge, ends: Ends) -> None:
        self._topology, self._scope, self._known, self._ends = topology, scope, known, ends
        self._version, self._sender, self._places = ends.version, ends.sender, ends.places
        self._expect, self._keeps_out = ends.expect, ends.keeps_out
        self._is_flow = isinstance(scope, FlowClaim)
        self._has_acks = self._is_flow or (isinstance(scope, TrafficClaim) and scope.and_acks)
        asked = isinstance(scope, TrafficClaim) and not scope.one_way
        self._one_way = not asked or self._expect in ("blocked", "any")

    def choices(self) -> tuple[list[Choice], bool]:
        if not all(self._places.values()):
            return [], False
        within = tuple(self._within())
        cuts = [cut for cut in self._cuts() if any(map(cut.box.meets, within))]
        found, sampled = classes(
            self._version,
            within,
            tuple(box for box in self._without() if any(map(box.meets, within))),
            tuple(cut.box for cut in cuts),
            self._liked(),
            self._known.seed,
        )
        chosen = []
        for each in found:
            for dscp in self._dscps(each):
                if packet := self._packet(each, dscp, 0):
                    treatment = _treatment(cuts, each.fits) if self._is_flow else frozenset()
                    copy = partial(self._packet, each, dscp)
                    chosen.append(Choice(packet, copy, treatment, self._ends.lent(packet)))
        return chosen, sampled

    def _boxes(self, packets: PacketSet, ends: Box, usual: Box) -> Iterator[Box]:
        """One for each protocol. `usual` has the values of what the set leaves open."""

        def ports(texts: tuple[str, ...]) -> Values:
            return of_spans((max(low, 1), last) for low, last in (spans(text, 65535) for text in texts))

        box = ends._replace(dscp=of_spans(map(dscp_span, packets.dscp)) or None)
        for protocol in packets.protocols:
            if protocol in ("tcp", "udp"):
                yield box._replace(
                    protocol=of_numbers(TCP if protocol == "tcp" else UDP),
                    port=ports(packets.port) if packets.port else usual.port,
                    source_port=ports(packets.source_port) if packets.source_port else usual.source_port,
                )
            elif protocol == "icmp":
                types = _messages(spans(text, 255) for text in packets.icmp_type)
                yield box._replace(protocol=of_numbers(ICMP[self._version]), message=types or usual.message)
            else:
                taken = _NOT_OTHER[self._version]
                between = [(a + 1, b - 1) for a, b in pairwise(taken)]
                yield box._replace(
                    protocol=of_spans(between) if protocol == "other" else of_numbers(int(protocol))
                )

    def _within(self) -> Iterator[Box]:
        """What must get through is what clients send. What is kept out or limited may be anything."""
        anything = self._expect in ("blocked", "unchanged")
        rate = self._scope.delivered_kbps if isinstance(self._scope, FlowClaim) else None
        any_port = anything or self._keeps_out or bool(rate and rate.max is not None)
        usual = Box(
            port=of_spans([_ALL_PORTS]),
            source_port=of_spans([_ALL_PORTS if any_port else _CLIENT_PORTS]),
            message=_messages(_MESSAGES[self._version]) if anything or self._is_flow else self._echo,
        )
        # Only where a list tests for them, and where it matters that they get through.
        fragments = not (self._is_flow or self._keeps_out) and any(
            cut.box.size == FRAGMENTED for cut in self._known.cuts.of[self._version]
        )
        ends = Box(
            source=of_networks(self._places["source"]),
            to=of_networks(self._places["to"]),
            size=of_spans([(_SMALLEST, _LARGEST)]) + FRAGMENTED * fragments,
            ttl=of_spans([_TTLS]),
            established=None if self._has_acks else of_numbers(0),
        )
        return self._boxes(self._scope, ends, usual)

    def _without(self) -> Iterator[Box]:
        yield from self._without_logins()
        for packets in self._scope.but:
            given = {key: getattr(packets, key) for key in self._places}
            ends = {key: of_networks(self._ends.named(key, texts)) for key, texts in given.items() if texts}
            yield from self._boxes(packets, Box(**ends), Box())
        for key, places in self._places.items():
            homes, alone = self._ends.homes[key], set(self._ends.alone(key))
            gateways = [
                address
                for address in self._ends.held(key)
                if homes.is_gateway(address)
                and not (key == "to" and any(h.node in self._scope.receiver for h in homes.of(address)))
            ]
            spare = (each for each in homes.unusable if any(each in place for place in places))
            left_out = of_numbers(*(int(each) for each in (*gateways, *spare) if each not in alone))
            unleased = [each for each in alone if each in UNLEASED and any(h.client for h in homes.of(each))]
            yield Box(**{key: left_out + of_networks(_unroutable(self._version, unleased))})

    def _without_logins(self) -> Iterator[Box]:
        """A router that stands in for hosts cannot answer for them at the ports of its own vty lines."""
        if self._expect != "delivered" or self._scope.port:
            return
        routers = self._topology.of_kind("router")
        wide = [place for place in self._places["to"] if place.num_addresses > 1]
        lans = [home.own.network for home in self._ends.homes["to"].lans if home.node in routers]
        hosted = wide if self._scope.stand_in in routers else [e for e in lans if any(map(e.overlaps, wide))]
        yield Box(of_numbers(TCP), to=of_networks(hosted), port=of_numbers(*VTY_PORTS))

    def _cuts(self) -> Iterable[Cut]:
        cuts = list(self._known.cuts.of[self._version])
        if not self._is_flow:
            # A real connection has both kinds of segment.
            cuts = [Cut(box if self._has_acks else box._replace(established=None)) for box, *_ in cuts]
            if self._known.cuts.translates:
                cuts += [Cut(Box(of_numbers(number))) for number in (TCP, UDP, ICMP[self._version])]
        if not self._one_way:
            cuts += [Cut(box) for cut in cuts if (box := for_answers(cut.box, self._version))]
        for key, places in self._places.items():
            homes, held = self._ends.homes[key], self._ends.held(key)
            lans = (home.own.network for home in homes.lans)
            is_routed = key == "to" or not self._one_way or self._known.cuts.checks_sources
            inside = _inside({*(self._known.prefixes if is_routed else ()), *lans}, places)
            apart = [ip_network(address) for address in held if not homes.is_typical(address)]
            if key == "source" and self._sender:
                # Other nodes' addresses are all forged alike.
                theirs = set(apart) - set(homes.addresses_of(self._sender))
                cuts.append(Cut(Box(source=of_networks(sorted(theirs)))))
                apart = [each for each in apart if each not in theirs]
            cuts += [Cut(Box(**{key: of_networks([each])})) for each in sorted({*places, *inside, *apart})]
        routers = self._topology.of_kind("router")
        own = [
            int(address)
            for address in (*self._ends.held("to"), *self._ends.alone("to"))
            if any(home.node in routers for home in self._ends.holders(address))
        ]
        cuts += [Cut(Box(of_numbers(TCP), to=of_numbers(*own), port=of_numbers(port))) for port in VTY_PORTS]
        # It shows no way back, so it cannot stand for other ports.
        if isinstance(scope := self._scope, TrafficClaim) and (scope.back_through or scope.back_avoiding):
            loopbacks = of_networks(h.own.network for h in self._ends.homes["to"].lans if h.node in routers)
            cuts.append(Cut(Box(of_numbers(TCP), to=of_numbers(*own) + loopbacks, port=of_numbers(BGP_PORT))))
        return dict.fromkeys(cuts)

    def _liked(self) -> Box:
        def held(key: str, nodes: Sequence[str | None]) -> Values:
            homes = self._ends.homes[key]
            ranked = sorted(self._ends.held(key), key=lambda each: homes.of(each)[0].node not in nodes)
            return of_numbers(*map(int, ranked))

        return Box(
            protocol=of_numbers(UDP, TCP, ICMP[self._version], _EXPERIMENTAL_PROTOCOL),
            source=held("source", [self._sender]),
            to=held("to", self._scope.receiver),
            port=of_numbers(_PLAIN_PORT),
            source_port=of_numbers(_CLIENT_PORTS[1]),
            message=self._echo,
            size=of_numbers(self._size),
            ttl=of_numbers(USUAL_TTL),
            established=of_numbers(0),
            dscp=of_numbers(0),
        )

    @property
    def _size(self) -> int:
        return self._scope.size if isinstance(self._scope, FlowClaim) else USUAL_SIZE

    @cached_property
    def _echo(self) -> Values:
        return of_numbers(ECHO[self._version] << 8)

    def _dscps(self, found: Class) -> list[int]:
        """One mark could be the very one that a router sets, or that is expected. Two cannot."""
        scope = self._scope
        observed = isinstance(scope, TrafficClaim) and (
            scope.dscp_seen or (scope.expect == "unchanged" and self._known.cuts.marks)
        )
        return list(dict.fromkeys([found.parts["dscp"].first, *[found.highest_dscp] * bool(observed)]))

    def _packet(self, found: Class, dscp: int, copy: int) -> Packet | None:
        def address(key: str, variety: int) -> IpAddress:
            part = found.parts[key]
            number = part.block.member(10 + copy % variety) if copy else part.first
            return IPv4Address(number) if self._version == 4 else IPv6Address(number)

        first = {key: part.first for key, part in found.parts.items()}
        source, to = address("source", _SOURCES), address("to", _TARGETS)
        names = {TCP: "tcp", UDP: "udp", ICMP[self._version]: "icmp"}
        protocol = names.get(first["protocol"], str(first["protocol"]))
        packet = Packet(
            sender="",
            to=to,
            receivers=(),
            protocol=protocol,
            source=source,
            dscp=dscp,
            size=first["size"],
            ttl=first["ttl"],
            established=protocol == "tcp" and bool(first["established"]),
            one_way=self._one_way,
        )
        if protocol in ("tcp", "udp"):
            # The same packet in two claims gets the same port, and is sent once.
            scatter = zlib.crc32(repr((packet, first["port"], copy)).encode())
            source_port = found.parts["source_port"].block.member(scatter)
            arrival = self._scope.receiver_port or (first["port"] if self._expect == "delivered" else None)
            packet = replace(packet, port=first["port"], source_port=source_port, arrival_port=arrival)
        elif protocol == "icmp" and first["message"] != self._echo[0].value:
            packet = replace(packet, message=first["message"])
        return self._ends.between_nodes(packet, source)


def _unroutable(version: int, but: Iterable[IpAddress]) -> list[IpNetwork]:
    found: list[Any] = [ip_network(text) for text in _UNROUTABLE[version]]
    for address in but:
        whole = next(each for each in found if address in each)
        found.remove(whole)
        found += whole.address_exclude(ip_network(address))
    return found


def _messages(types: Iterable[tuple[int, int]]) -> Values:
    return of_spans((low << 8, last << 8 | 255) for low, last in types)


def _treatment(cuts: Sequence[Cut], fits: int) -> frozenset[object]:
    """What each list answers, and which other cuts fit."""
    answers: dict[object, bool] = {}
    for index, cut in enumerate(cuts):
        if fits >> index & 1:
            answers.setdefault(cut.group or index, cut.permits or not cut.group)
    return frozenset(key for key, permits in answers.items() if permits)
