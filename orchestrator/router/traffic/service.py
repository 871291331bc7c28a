"""What the evaluator asks of one node. Params and results are plain JSON.

One exchange is in progress at a time, from `begin` to `finish`.
"""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.system import System
from orchestrator.router.traffic import kernel, pacing
from orchestrator.router.traffic.packets import Stream
from orchestrator.router.traffic.sending import Sender, is_local
from orchestrator.router.traffic.watching import (
    Arrival,
    Crossing,
    Receiver,
    Sighting,
    Tap,
    TimingTap,
    listener,
)


class Traffic:
    def __init__(self, system: System) -> None:
        self._system = system
        self._held = contextlib.ExitStack()
        self._senders: dict[str, Sender] = {}
        self._receivers: dict[tuple[str, int], Receiver] = {}
        self._echoed: set[str] = set()
        self._tap: Tap | None = None
        self._timing: TimingTap | None = None

    def prepare(self) -> list[str]:
        """Forget neighbours learnt under an older config. Returns the prefixes with several paths."""
        kernel.forget_neighbours(self._system)
        return kernel.multipath_prefixes(self._system)

    def begin(self, tap: bool, spread: bool, forget_connections: bool) -> None:
        with self._inside():
            if tap:
                self._tap = self._held.enter_context(contextlib.closing(Tap()))
            if spread:
                self._held.enter_context(kernel.spreading())
            if forget_connections:
                kernel.forget_connections()

    def listen(self, protocol: str, version: int, port: int | None, echoed: list[str]) -> None:
        """Watch for arrivals, hold `port` open if one is given, and answer UDP with the `echoed` tokens."""
        with self._inside():
            if (protocol, version) not in self._receivers:
                receiver = self._held.enter_context(contextlib.closing(Receiver(protocol, version)))
                self._receivers[protocol, version] = receiver
            if port:
                self._held.enter_context(listener(protocol, version, port))
            self._echoed.update(echoed)

    def open(self, stream: dict[str, Any], may_spoof: bool) -> dict[str, Any]:
        with self._inside():
            spoofed = may_spoof and not is_local(stream["source"])
            sender = self._held.enter_context(contextlib.closing(Sender(Stream(**stream), spoofed=spoofed)))
            self._senders[sender.stream.token] = sender
            return {"spoofed": spoofed, "obstacle": sender.obstacle}

    def reshuffle(self, seed: int) -> None:
        with self._inside():
            kernel.reshuffle_paths(seed)

    def send(self, tokens: list[str], connecting: list[str]) -> None:
        """Send a packet of each stream, and open a TCP connection for those that are `connecting`."""
        with self._inside(), kernel.carried_through():
            for token in tokens:
                self._senders[token].send()
            for token in connecting:
                self._senders[token].connect()

    def answered(self) -> list[str]:
        with self._inside(), kernel.carried_through():
            return [token for token, sender in self._senders.items() if sender.answered()]

    def stream(
        self, flows: list[dict[str, Any]], steady_seconds: float, most_seconds: float
    ) -> dict[str, Any]:
        paced = [pacing.Paced(self._senders[f["token"]], f["packets_a_second"], f["surge"]) for f in flows]
        with self._inside():
            return asdict(pacing.run(paced, steady_seconds, most_seconds))

    def collect(self) -> dict[str, Any]:
        """What has arrived since the last call."""
        with self._inside():
            arrivals = [arrival for receiver in self._receivers.values() for arrival in receiver.arrivals()]
            if questions := [arrival for arrival in arrivals if arrival.token in self._echoed]:
                self._answer(questions)
            overflows = sum(receiver.overflows() for receiver in self._receivers.values())
            return {"arrivals": arrivals, "overflows": overflows, "now": time.time()}

    def time_ports(self) -> None:
        with self._inside():
            self._timing = self._held.enter_context(contextlib.closing(TimingTap()))

    def crossings(self) -> list[Crossing]:
        """Since `time_ports`."""
        assert self._timing
        with self._inside():
            return list(self._timing.crossings())

    def finish(self) -> list[Sighting] | None:
        """Close all that the exchange opened. Returns what the tap saw, or None if it missed any of it."""
        with self._inside(), self._held:
            tap, self._tap = self._tap, None
            self._senders, self._receivers, self._echoed = {}, {}, set()
            return sorted(set(tap.sightings())) if tap and not tap.overflows() else None

    def close(self) -> None:
        with contextlib.suppress(LabError):
            self.finish()

    def _answer(self, questions: list[Arrival]) -> None:
        with kernel.carried_through():
            for asked in questions:
                back = Stream(
                    asked.token, "udp", asked.source, asked.source_port, asked.destination, asked.port
                )
                with contextlib.closing(Sender(back)) as sender:
                    sender.send(answer=True)

    @contextlib.contextmanager
    def _inside(self) -> Iterator[None]:
        try:
            with self._system.entered():
                yield
        except OSError as error:
            raise LabError(f"a probe could not be run: {error}") from error
