"""A lab, with what the task says of it: the context of every check."""

import contextlib
import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_network
from typing import Any

from orchestrator.errors import LabError
from orchestrator.evaluation.claims.cuts import translated_addresses
from orchestrator.evaluation.claims.space import Cube
from orchestrator.evaluation.packet import Packet
from orchestrator.evaluation.routes import parse_routes
from orchestrator.lab.protocol import Lab
from orchestrator.router.rib import network_of
from orchestrator.task.addresses import IpAddress, owners
from orchestrator.task.model import Link, Task
from orchestrator.task.probe import Traffic
from orchestrator.task.sets import IpNetwork
from orchestrator.task.topology import Endpoint

VTY_PORTS = (22, 23)
# The embedded lab carries a packet before `send` returns. Others relay it through processes and emulators.
_PATIENCE_ELSEWHERE = 12
# Packets at a time. The fewest keeps what a tap must hold within the smallest buffer that Linux allows.
_FEWEST, _MOST, _BUFFER_BYTES_EACH = 40, 160, 10_000
# Each exchange costs every node's time, so a large lab takes more at once.
_MOST_A_NODE = 6
# Queues and policers; and a virtual address, whose ARP requests the kernel hands to a worker.
_HOLDS_UP = re.compile(r"^ +(service-policy|vrrp|standby) ", re.MULTILINE)


@dataclass(frozen=True)
class Survey:
    """The routers' tables, in one state of the links."""

    prefixes: frozenset[IpNetwork]
    # By router, those that have several paths.
    multipath: Mapping[str, Sequence[IpNetwork]]
    batch: int
    # Whether nothing can hold an IPv4 packet up, so that it has gone all its way when `send` returns.
    is_prompt: bool


class Bench:
    def __init__(self, lab: Lab, task: Task) -> None:
        self.lab = lab
        self.task = task
        self.devices = task.topology.of_kind("router", "host")
        self._links: dict[str, dict[str, Link]] = {}
        self._configs: dict[str, str] = {}
        self._survey: Survey | None = None
        self._guests: dict[IpAddress, str] = {}
        self._balancers: dict[tuple[object, ...], list[str]] = {}

    @cached_property
    def owners(self) -> dict[IpAddress, set[str]]:
        return owners(self.task)

    @cached_property
    def translating(self) -> set[str]:
        return {device for device in self.devices if "\nip nat " in self.config(device)}

    @cached_property
    def reflects(self) -> bool:
        return any(" reflect " in self.config(device) for device in self.devices)

    def may_be_rewritten(self, address: IpAddress) -> bool:
        """Whether a NAT rule could give it to a packet, or put a fixed other one in its place."""
        return address.version == 4 and any(int(address) & care == value for value, care in self._nat_ends)

    @cached_property
    def _nat_ends(self) -> set[Cube]:
        return {each for device in self.translating for each in translated_addresses(self.config(device))}

    @property
    def patience(self) -> int:
        """The factor on every wait for a packet."""
        return _PATIENCE_ELSEWHERE if self.lab.relays_frames else 1

    def config(self, device: str) -> str:
        """As it was when first asked for: a vendor's shows a pulled cable as a shutdown."""
        if device not in self._configs:
            self._configs[device] = self.lab.running_config(device)
        return self._configs[device]

    def show(self, device: str, command: str) -> str:
        with contextlib.closing(self.lab.terminal(device)) as terminal:
            reply = terminal.send(command)
        if reply.error == "unsupported":
            raise LabError(f"a testcase needs {command!r}, which this lab lacks: {reply.output.strip()}")
        return reply.output.replace("\r", "")

    def links_at(self, device: str) -> dict[str, Link]:
        """By the Linux names of its ports."""
        if device not in self._links:
            ports, topology = self.lab.ports(device), self.task.topology
            found = {linux: topology.link_at(Endpoint(device, name)) for name, linux in ports.items()}
            self._links[device] = {linux: link for linux, link in found.items() if linux and link}
        return self._links[device]

    def set_links(self, links: Sequence[Link], *, up: bool, settle: bool = True) -> bool:
        """Plug or pull cables. False if the network did not settle."""
        for link in links:
            self.lab.set_link(link, up)
        if links:
            self._survey, self._balancers = None, {}
        return not settle or self.lab.settle()

    def prepare(self) -> Survey:
        """Ready the nodes, once for each state of the links."""
        if self._survey is None:
            routers = self.task.topology.of_kind("router")
            for router in routers:
                self._free_nat_pools(router)
            told = {device: self.lab.traffic(device).prepare() for device in self.devices}
            tables = {
                name: _table(each["prefixes"]) if each else self._shown(name) for name, each in told.items()
            }
            room = min((each["buffer_bytes"] for each in told.values() if each), default=0)
            most = max(_MOST, _MOST_A_NODE * len(self.devices))
            is_slow = self.lab.relays_frames or any(
                not each or each["relays"] or _HOLDS_UP.search(self.config(name))
                for name, each in told.items()
            )
            self._survey = Survey(
                frozenset(prefix for router in routers for prefix in tables[router]),
                {
                    name: [prefix for prefix, several in own.items() if several]
                    for name, own in tables.items()
                },
                _FEWEST if self.lab.relays_frames else max(_FEWEST, min(most, room // _BUFFER_BYTES_EACH)),
                is_prompt=not is_slow,
            )
        return self._survey

    def balancers(self, packet: Packet) -> list[str]:
        """The routers that may share this traffic, or its answer, among equal-cost paths."""
        key = packet.sender, packet.source, packet.receivers, packet.to
        if key not in self._balancers:
            # NAT may give it any address of its receiver.
            nodes = {*packet.receivers * (len(packet.receivers) == 1), *[packet.sender] * (not packet.source)}
            held = (address for address, holders in self.owners.items() if holders & nodes)
            ends = [*filter(None, (packet.to, packet.source)), *held]
            self._balancers[key] = [
                device
                for device, prefixes in self.prepare().multipath.items()
                if any(end in prefix for prefix in prefixes for end in ends)
            ]
        return self._balancers[key]

    def packet(self, traffic: Traffic, *, one_way: bool = False) -> Packet:
        """The agent's config has no say in who receives it, so a local loopback earns nothing."""
        others = [device for device in self.devices if device != traffic.sender]
        rightful = [traffic.receiver] if traffic.receiver else self.owners.get(traffic.to, others)
        return Packet(
            sender=traffic.sender,
            to=traffic.to,
            receivers=tuple(device for device in self.devices if device in rightful),
            protocol=traffic.protocol,
            port=traffic.port or 0,
            arrival_port=traffic.arrival_port,
            source=traffic.source,
            source_port=traffic.source_port or 0,
            dscp=traffic.dscp,
            size=traffic.size,
            foreign=traffic.source is not None and traffic.sender not in self.owners.get(traffic.source, ()),
            one_way=one_way,
            short_answer=True,
        )

    def open(self, packets: Mapping[str, Packet]) -> dict[str, tuple[bool, str]]:
        """Ready senders, by token. Returns whether each source is spoofed, and why it cannot send, if so."""
        guests = dict.fromkeys(guest for packet in packets.values() for guest in packet.guests)
        for node, own in _grouped((guest.node, guest) for guest in guests).items():
            self.lab.traffic(node).take_on(addresses=[(str(g.address), str(g.own), g.on_link) for g in own])
        opened: dict[str, tuple[bool, str]] = {}
        for node, tokens in _grouped((packet.sender, token) for token, packet in packets.items()).items():
            streams = [(_stream(token, packets[token]), packets[token].foreign) for token in tokens]
            opened.update(zip(tokens, self.lab.traffic(node).open(streams=streams), strict=True))
        return opened

    def listen(self, packets: Mapping[str, Packet], echoed: set[str], *, mute: bool = False) -> None:
        receiving = _grouped((node, token) for token, each in packets.items() for node in each.receivers)
        for node, tokens in receiving.items():
            own = (packets[token] for token in tokens)
            services = {(each.protocol, each.to.version, each.arrival_port or each.port) for each in own}
            self.lab.traffic(node).listen(
                services=sorted(services),
                spared=[*VTY_PORTS] * (self.task.topology.kind(node) == "router"),
                echoed={token: packets[token].answer_size for token in tokens if token in echoed},
                mute=mute,
            )

    @contextlib.contextmanager
    def exchange(
        self, packets: Collection[Packet], *, tap: bool, spread: bool = False
    ) -> Iterator[dict[str, Any]]:
        """On leaving, all that was opened is closed, and the dictionary holds what each device's tap saw."""
        guests = {guest.address: guest.node for packet in packets for guest in packet.guests}
        # The routers would go on sending to the host that last had the address.
        if any(self._guests.get(address, node) != node for address, node in guests.items()):
            self._survey = None
        self._guests |= guests
        self.prepare()
        sightings: dict[str, Any] = {}
        # With a fixed source port or none, an earlier connection's state would decide this one's fate.
        forget = any(each.source_port or each.protocol.isdigit() for each in packets)
        try:
            for device in self.devices:
                tracks = forget and device in self.translating
                self.lab.traffic(device).begin(tap=tap, spread=spread, forget_connections=tracks)
            yield sightings
        except Exception:
            with contextlib.suppress(LabError):
                self._finish()
            raise
        sightings |= self._finish()

    def _shown(self, router: str) -> dict[IpNetwork, bool]:
        """The table of a router that we cannot look into."""
        text = "\n".join(self.show(router, command) for command in ("show ip route", "show ipv6 route"))
        paths = _grouped((ip_network(each.prefix), each) for each in parse_routes(text))
        return {prefix: len(own) > 1 for prefix, own in paths.items()}

    def _free_nat_pools(self, router: str) -> None:
        """An address that the agent's own pings took from a pool would be missed by a probe."""
        if "\nip nat pool " in self.config(router):
            with contextlib.closing(self.lab.terminal(router)) as terminal:
                terminal.send("clear ip nat translation *")

    def _finish(self) -> dict[str, Any]:
        return {device: self.lab.traffic(device).finish() for device in self.devices}


def new_token() -> str:
    return secrets.token_hex(8)


def _table(prefixes: Mapping[str, bool]) -> dict[IpNetwork, bool]:
    return {network_of(text): several for text, several in prefixes.items()}


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def _stream(token: str, packet: Packet) -> dict[str, Any]:
    same = ("protocol", "port", "source_port", "dscp", "size", "ttl", "message", "established")
    ends = {"to": str(packet.to), "source": packet.source and str(packet.source)}
    return {"token": token, **ends, **{key: getattr(packet, key) for key in same}}
