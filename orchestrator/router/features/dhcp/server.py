"""The server and the relay of one routing instance, on one socket."""

import socket
import struct
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

from orchestrator.ios.features import dhcp as ios
from orchestrator.ios.features.interface import interfaces
from orchestrator.router.feature import Feature
from orchestrator.router.features.dhcp import message as wire
from orchestrator.router.features.dhcp.lending import Lender
from orchestrator.router.features.dhcp.message import Message
from orchestrator.router.instance import Router

_IP_PKTINFO = 8
_INFO = struct.Struct("i4s4s")
# New clients are answered together, in the order of their hardware addresses, so that every run is alike.
_GATHERING_SECONDS = 1


class _Lan(NamedTuple):
    device: int
    address: IPv4Address
    helpers: list[IPv4Address]


class Server(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._reactor = router.chassis.reactor
        self.lender = Lender()
        self._socket: socket.socket | None = None
        self._lans: list[_Lan] = []
        self._gathered: list[tuple[Message, _Lan]] = []

    def apply(self) -> None:
        router, config = self.router, self.router.config
        pools, ports = ios.pools(config, router.vrf), interfaces(config)
        if config.denies(ios.SERVICE) or not (
            pools or any(each.entry.has(ios.HELPER) for each in ports.values())
        ):
            self.close()
            return
        with router.system.entered():
            lans = [
                _Lan(
                    socket.if_nametoindex(router.links.device(name)),
                    each.addresses[0].ip,
                    [line.args["address"] for line in each.entry.all(ios.HELPER)],
                )
                for name, each in ports.items()
                if each.addresses and router.links.is_up(name)
            ]
        own = {address.ip for each in ports.values() for address in each.addresses}
        with self._reactor.lock:
            self._lans, self.lender.pools, self.lender.addresses = lans, pools, own
            self.lender.excluded = [*ios.excluded(config, router.vrf), *((each, each) for each in own)]
            if not self._socket:
                self._socket = router.system.socket(socket.AF_INET, socket.SOCK_DGRAM)
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
                self._socket.setsockopt(socket.IPPROTO_IP, _IP_PKTINFO, 1)
                self._reactor.watch(self._socket, self._read)
                self._socket.bind(("", wire.SERVER_PORT))

    def close(self) -> None:
        if self._socket:
            with self._reactor.lock:
                self._reactor.drop(self._socket)
                self._socket.close()
                self._socket, self.lender = None, Lender()

    def _read(self) -> None:
        assert self._socket
        try:
            data, extras, _, _ = self._socket.recvmsg(
                2048, socket.CMSG_SPACE(_INFO.size), socket.MSG_DONTWAIT
            )
        except OSError:
            return
        device, _, to = _INFO.unpack(extras[0][2])
        if not (message := wire.read(data)):
            return
        if message.is_reply:
            for lan in (each for each in self._lans if each.helpers and each.address == message.relay):
                self._send(data, lan, wire.EVERYBODY, wire.CLIENT_PORT)
        elif message.relay != wire.NOBODY:
            self._serve(message, _Lan(0, IPv4Address(to), []))
        elif here := next((each for each in self._lans if each.device == device), None):
            self._serve(message, here)
            relayed = data[: wire.RELAY.start] + here.address.packed + data[wire.RELAY.stop :]
            for helper in here.helpers:
                self._send(relayed, here._replace(device=0), helper, wire.SERVER_PORT)

    def _serve(self, message: Message, lan: _Lan) -> None:
        if message.kind != wire.DISCOVER:
            self._answer(message, lan)
            return
        if not self._gathered:
            self._reactor.at(self._reactor.now() + _GATHERING_SECONDS, self._answer_gathered)
        self._gathered.append((message, lan))

    def _answer_gathered(self) -> None:
        gathered, self._gathered = self._gathered, []
        for message, lan in sorted(gathered, key=lambda each: (each[0].client, each[0].relay)):
            self._answer(message, lan)

    def _answer(self, message: Message, lan: _Lan) -> None:
        is_relayed = message.relay != wire.NOBODY
        subnet = message.relay if is_relayed else lan.address
        if reply := self.lender.answer(message, subnet, lan.address, self._reactor.now()):
            to = (message.relay, wire.SERVER_PORT) if is_relayed else (wire.EVERYBODY, wire.CLIENT_PORT)
            self._send(wire.write(reply), lan, *to)

    def _send(self, data: bytes, lan: _Lan, to: IPv4Address, port: int) -> None:
        info = socket.IPPROTO_IP, _IP_PKTINFO, _INFO.pack(lan.device, lan.address.packed, bytes(4))
        if self._socket:
            with suppress(OSError):
                self._socket.sendmsg([data], [info], socket.MSG_DONTWAIT, (str(to), port))


FEATURE = Server
