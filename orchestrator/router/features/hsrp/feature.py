"""Keeps a speaker for each group, and a macvlan with the virtual addresses while that is active."""

import hashlib
import math
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from ipaddress import IPv4Address
from typing import NamedTuple

from orchestrator.ios.features import hsrp as ios
from orchestrator.ios.features.hsrp import Group, groups
from orchestrator.ios.features.keychain import keys_of, secret_of
from orchestrator.ios.tree import Entry
from orchestrator.router.feature import Feature
from orchestrator.router.features.hsrp import hello as wire
from orchestrator.router.features.hsrp.hello import Hello
from orchestrator.router.features.hsrp.speaker import Speaker, Stance
from orchestrator.router.features.tracking.objects import is_up
from orchestrator.router.instance import Router
from orchestrator.router.kernel.ports import standby_device, virtual_router
from orchestrator.router.plan import Want
from orchestrator.router.traffic.kernel import close_later

# Faster hellos would only slow the lab's clock, and longer waits would outlast its settling.
_SLOWEST_HELLO, _LONGEST_WAIT = 10, 120


class _Lan(NamedTuple):
    """An interface, as far as a change makes its groups start anew."""

    name: str
    version: int
    address: IPv4Address


def _lan(group: Group) -> _Lan:
    return _Lan(group.interface.name, group.version, group.interface.addresses[0].ip)


def holds(router: Router, line: Entry) -> bool:
    """Whether what a `track` line follows is up."""
    return (
        router.links.is_up(line.args["interface"])
        if "interface" in line.args
        else is_up(router, line.args["track"])
    )


def _failed(router: Router, group: Group) -> list[Entry]:
    return [line for line in group.lines.all(ios.TRACK, ios.TRACK_INTERFACE) if not holds(router, line)]


def priority(router: Router, group: Group) -> int:
    lost = (line.args.get("amount", ios.DEFAULT_DECREMENT) for line in _failed(router, group))
    return int(max(group.priority - sum(lost), 0))


class Hsrp(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._reactor = router.chassis.reactor
        self._speakers: dict[tuple[_Lan, int, bytes], Speaker] = {}
        self._sockets: dict[_Lan, socket.socket] = {}
        self._sender: socket.socket | None = None
        self._active: list[Group] = []

    def speaker(self, group: Group) -> Speaker | None:
        return (
            self._speakers.get((_lan(group), group.number, group.mac)) if group.interface.addresses else None
        )

    def apply(self) -> None:
        running = [group for group in groups(self.router.config) if self._runs(group)]
        self._active = []
        if running or self._speakers:
            with self._reactor.lock:
                self._keep(running)
                self._active = [
                    each for each in running if (own := self.speaker(each)) and own.state == "Active"
                ]

    def plan(self) -> Iterator[Want]:
        for group in self._active:
            device = standby_device(self.router, group)
            yield from virtual_router(self.router, group.interface, device, group.mac, group.addresses)

    def configured(self) -> None:
        """Each device answers ARP for its own addresses alone."""
        ports = [self.router.links.device(lan.name) for lan in self._sockets]
        if devices := ports + [standby_device(self.router, group) for group in self._active]:
            self.router.system.sysctl({f"ipv4/conf/{device}/arp_ignore": 1 for device in devices})

    def follow(self) -> None:
        active = {
            (lan.name, number) for (lan, number, _), own in self._speakers.items() if own.state == "Active"
        }
        if active != {(group.interface.name, group.number) for group in self._active}:
            self.router.chassis.changed()

    def timers(self) -> list[tuple[str, float]]:
        with self._reactor.lock:
            return [timer for speaker in self._speakers.values() for timer in speaker.timers()]

    def fingerprint(self) -> object:
        return [(lan.name, number, own.changes) for (lan, number, _), own in self._speakers.items()]

    def close(self) -> None:
        with self._reactor.lock:
            self._keep([])
        if self._sender:
            close_later(self._sender)

    def _runs(self, group: Group) -> bool:
        router, own = self.router, group.interface.addresses
        return (
            router.routes_packets
            and router.links.is_up(group.interface.name)
            and any(group.addresses[0] in each.network for each in own)
            and not any(each.ip in group.addresses for each in own)
            and not any("shutdown" in line.args for line in _failed(router, group))
        )

    def _keep(self, running: list[Group]) -> None:
        wanted = {(_lan(group), group.number, group.mac): group for group in running}
        for key in self._speakers.keys() - wanted.keys():
            self._speakers.pop(key).close()
        for lan in self._sockets.keys() - {lan for lan, *_ in wanted}:
            self._reactor.drop(self._sockets[lan])
            self._sockets.pop(lan).close()
        for key, group in wanted.items():
            lan, stance = key[0], self._stance(group)
            if lan not in self._sockets:
                self._listen(lan)
            if key in self._speakers:
                self._speakers[key].take(stance)
            else:
                send = partial(self._send, lan, group.mac)
                self._speakers[key] = Speaker(
                    self._reactor, lan.address, stance, send, self.router.chassis.poke
                )

    def _stance(self, group: Group) -> Stance:
        hello, hold = (math.ceil(each / 1000) for each in group.milliseconds)
        times = min(hello, _SLOWEST_HELLO), min(hold, _LONGEST_WAIT)
        said = Hello(
            group.number, "", priority(self.router, group), *times, self._secret(group), group.addresses[0]
        )
        delay = min(group.lines.value(ios.PREEMPT, "minimum", 0), _LONGEST_WAIT)
        return Stance(said, delay if group.lines.has(ios.PREEMPT) else None)

    def _secret(self, group: Group) -> bytes:
        line = group.lines.one(ios.AUTHENTICATION)
        if not line or "md5" not in line.args:
            return (secret_of(line) or "cisco").encode()[:8].ljust(8, b"\0")
        if "chain" in line.args:
            keys = [(key.number, key.text) for key in keys_of(self.router.config, line.args["chain"])[:1]]
        else:
            keys = [(0, secret_of(line))]
        return hashlib.sha256(repr(keys).encode()).digest()[:8]

    def _listen(self, lan: _Lan) -> None:
        """Through the IP stack, so that the interface's access list applies."""
        system, device, to = (
            self.router.system,
            self.router.links.device(lan.name),
            wire.LISTENERS[lan.version],
        )
        self._sender = self._sender or system.socket(socket.AF_PACKET, socket.SOCK_RAW)
        with system.entered():
            index = socket.if_nametoindex(device)
        ear = system.socket(socket.AF_INET, socket.SOCK_DGRAM)
        ear.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, device.encode())
        ear.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, struct.pack("4s4xi", to.packed, index))
        ear.bind((str(to), wire.PORT))
        ear.setblocking(False)
        self._sockets[lan] = ear
        self._reactor.watch(ear, partial(self._read, lan))

    def _send(self, lan: _Lan, virtual_mac: bytes, hello: Hello) -> None:
        assert self._sender
        links = self.router.links
        mac = virtual_mac if hello.state == "Active" else links.mac(lan.name)
        with suppress(OSError):
            frame = wire.frame(hello, lan.version, mac, lan.address)
            self._sender.sendto(frame, socket.MSG_DONTWAIT, (links.device(lan.name), 0x0800))

    def _read(self, lan: _Lan) -> None:
        with suppress(OSError):
            data, (sender, _) = self._sockets[lan].recvfrom(256)
            if hello := wire.read(data, lan.version):
                for key, speaker in self._speakers.items():
                    if key[:2] == (lan, hello.group):
                        speaker.hear(IPv4Address(sender), hello)


FEATURE = Hsrp
