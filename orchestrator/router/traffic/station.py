"""One routing instance's part in an exchange of probes."""

import contextlib
import socket
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.reactor import Reactor
from orchestrator.router.system import System
from orchestrator.router.traffic import guests, kernel, packets
from orchestrator.router.traffic.packets import Stream
from orchestrator.router.traffic.sending import Sender, is_local, resetting
from orchestrator.router.traffic.watching import (
    Arrival,
    Crossing,
    Receiver,
    Sighting,
    Tap,
    TimingTap,
    listener,
)


class Station:
    """`Traffic` explains the methods."""

    def __init__(self, system: System, reactor: Reactor) -> None:
        self._system, self._reactor = system, reactor
        self._held = contextlib.ExitStack()
        self.senders: dict[str, Sender] = {}
        self._receivers: dict[tuple[str, int], Receiver] = {}
        self._listeners: dict[tuple[str, int, int], socket.socket] = {}
        self._callers: dict[tuple[str, int], socket.socket] = {}
        self._spared: list[int] = []
        # Each token, with the size of an answer over UDP.
        self._echoed: dict[str, int] = {}
        self._tap: Tap | None = None
        self._timing: TimingTap | None = None

    def has(self, address: str) -> bool:
        with self._inside():
            return is_local(address)

    def begin(self, tap: bool, spread: bool, forget_connections: bool) -> None:
        with self._inside():
            if tap:
                self._tap = self._held.enter_context(contextlib.closing(Tap()))
            if spread:
                self._held.enter_context(kernel.spreading())
            if forget_connections:
                kernel.forget_connections()

    def take_on(self, addresses: list[tuple[str, str, bool]]) -> None:
        with self._inside():
            self._held.enter_context(guests.taking_on(addresses))

    def listen(
        self,
        services: list[tuple[str, int, int]],
        spared: list[int],
        echoed: dict[str, int],
        mute: bool = False,
    ) -> None:
        with self._inside():
            self._spared = spared
            self._echoed.update(echoed)
            for protocol, version, port in services:
                if (protocol, version) not in self._receivers:
                    receiver = self._held.enter_context(contextlib.closing(Receiver(protocol, version)))
                    self._receivers[protocol, version] = receiver
                self._hold(protocol, version, port)
            if mute:
                self._held.enter_context(kernel.ignoring_pings())

    def open(self, streams: list[tuple[dict[str, Any], bool]]) -> list[tuple[bool, str]]:
        opened = []
        with self._inside():
            for stream, may_spoof in streams:
                spoofed = may_spoof and not is_local(stream["source"])
                sender = Sender(Stream(**stream), spoofed=spoofed)
                self.senders[sender.stream.token] = self._held.enter_context(contextlib.closing(sender))
                opened.append((spoofed, sender.obstacle))
        return opened

    def reshuffle(self, seed: int, turn: int) -> None:
        with self._inside():
            kernel.reshuffle_paths(seed, turn)

    def send(self, tokens: list[str], connecting: list[str]) -> None:
        with self._inside(), self._carried_through():
            for token in tokens:
                self.senders[token].send()
            for token in connecting:
                self.senders[token].connect()

    def answered(self) -> list[str]:
        with self._inside(), self._carried_through():
            return [token for token, sender in self.senders.items() if sender.answered()]

    def collect(self) -> dict[str, Any]:
        with self._inside():
            taken = [(kind, each) for (kind, _), own in self._receivers.items() for each in own.arrivals()]
            if questions := [(kind, each) for kind, each in taken if each.token in self._echoed]:
                self._answer(questions)
            arrivals = [each for _, each in taken]
            overflows = sum(receiver.overflows() for receiver in self._receivers.values())
            return {"arrivals": arrivals, "overflows": overflows, "now": time.time()}

    def time_ports(self) -> None:
        with self._inside():
            self._timing = self._held.enter_context(contextlib.closing(TimingTap()))

    def crossings(self) -> list[Crossing]:
        assert self._timing
        with self._inside():
            return list(self._timing.crossings())

    def finish(self) -> list[Sighting] | None:
        with self._inside(), self._held:
            tap = self._tap
            return sorted(set(tap.sightings())) if tap and not tap.overflows() else None

    def _hold(self, protocol: str, version: int, port: int) -> None:
        spared = protocol == "tcp" and port in self._spared
        if port and not spared and (protocol, version, port) not in self._listeners:
            self._listeners[protocol, version, port] = self._held.enter_context(
                listener(protocol, version, port)
            )

    def _answer(self, questions: list[tuple[str, Arrival]]) -> None:
        with self._carried_through():
            for protocol, asked in questions:
                back = Stream(
                    asked.token, protocol, asked.source, asked.source_port, asked.destination, asked.port
                )
                back = replace(back, size=self._echoed[asked.token])
                if protocol == "udp":
                    with contextlib.closing(Sender(back)) as sender:
                        sender.send(answer=True)
                elif asked.is_syn:
                    # NAT may have changed the port. The next try then finds it open.
                    self._hold(protocol, back.version, asked.port)
                elif connection := self._caller(asked, back.version):
                    # The handshake has no room for a token, so this shows the taps the way back.
                    with contextlib.suppress(OSError):
                        connection.send(packets.payload(back, time.time(), answer=True))

    def _caller(self, asked: Arrival, version: int) -> socket.socket | None:
        with contextlib.suppress(KeyError, OSError):
            while (asked.source, asked.source_port) not in self._callers:
                connection, peer = self._listeners["tcp", version, asked.port].accept()
                self._callers[peer[:2]] = self._held.enter_context(resetting(connection))
        return self._callers.pop((asked.source, asked.source_port), None)

    @contextlib.contextmanager
    def _carried_through(self) -> Iterator[None]:
        """By the kernel, and by the switches of this process."""
        with kernel.carried_through():
            yield
        self._reactor.quieten()

    @contextlib.contextmanager
    def _inside(self) -> Iterator[None]:
        try:
            with self._system.entered():
                yield
        except OSError as error:
            raise LabError(f"a probe could not be run: {error}") from error
