"""What the evaluator asks of one node. Params and results are plain JSON.

One exchange is in progress at a time, from `begin` to `finish`.
"""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.reactor import Reactor
from orchestrator.router.system import System
from orchestrator.router.traffic import kernel, pacing
from orchestrator.router.traffic.station import Station
from orchestrator.router.traffic.watching import Crossing, Sighting, buffer_bytes


class Traffic:
    """It watches and answers in all of the node's VRFs."""

    def __init__(
        self, systems: Callable[[], Mapping[str, System]], reactor: Reactor, forget_flows: Callable[[], None]
    ) -> None:
        """`systems` gives the namespace of each VRF, the global one first."""
        self._systems, self._reactor, self._forget_flows = systems, reactor, forget_flows
        self._by_vrf: dict[str, Station] = {}

    @property
    def _stations(self) -> list[Station]:
        """The same until `finish`."""
        self._by_vrf = self._by_vrf or {
            vrf: Station(system, self._reactor) for vrf, system in self._systems().items()
        }
        return list(self._by_vrf.values())

    @property
    def is_in_exchange(self) -> bool:
        return bool(self._by_vrf)

    def prepare(self) -> dict[str, Any]:
        """Forget neighbours learnt under an older config, and tell what the evaluator must plan for."""
        prefixes: dict[str, bool] = {}
        relays = False
        for system in self._systems().values():
            with system.entered():
                prefixes |= {key: many or prefixes.get(key, False) for key, many in kernel.survey().items()}
                relays |= kernel.has_relay()
        return {"prefixes": prefixes, "buffer_bytes": buffer_bytes(), "relays": relays}

    def begin(self, tap: bool, spread: bool, forget_connections: bool) -> None:
        # No earlier packet, the agent's or ours, may hold a reflexive list open.
        self._forget_flows()
        for station in self._stations:
            station.begin(tap, spread, forget_connections)

    def take_on(self, addresses: list[tuple[str, str, bool]]) -> None:
        for station in self._stations:
            station.take_on(addresses)

    def listen(
        self,
        services: list[tuple[str, int, int]],
        spared: list[int],
        echoed: dict[str, int],
        mute: bool = False,
    ) -> None:
        """Watch for arrivals by protocol, IP version and port, and answer those with the `echoed` tokens.

        The `spared` TCP ports are left to the node's own services. If `mute`, pings go unanswered.
        """
        for station in self._stations:
            station.listen(services, spared, echoed, mute)

    def open(self, streams: list[tuple[dict[str, Any], bool]]) -> list[tuple[bool, str]]:
        """Each comes with whether its source may be spoofed. Returns whether it is, and any obstacle.

        A stream starts in the first routing instance that has its source address, or else in the global one.
        """
        stations = self._stations
        if len(stations) == 1:
            return stations[0].open(streams)

        def home(source: str | None) -> Station:
            return next((each for each in stations if source and each.has(source)), stations[0])

        return [home(stream.get("source")).open([(stream, may_spoof)])[0] for stream, may_spoof in streams]

    def reshuffle(self, seed: int, turn: int) -> None:
        for station in self._stations:
            station.reshuffle(seed, turn)

    def send(self, tokens: list[str], connecting: list[str]) -> None:
        """Send a packet of each stream, and open a TCP connection for those that are `connecting`."""
        for station in self._stations:
            station.send(
                *([each for each in some if each in station.senders] for some in (tokens, connecting))
            )

    def answered(self) -> list[str]:
        return [token for station in self._stations for token in station.answered()]

    def stream(
        self, flows: list[dict[str, Any]], steady_seconds: float, most_seconds: float
    ) -> dict[str, Any]:
        senders = {token: each for station in self._stations for token, each in station.senders.items()}
        paced = [pacing.Paced(senders[f["token"]], f["packets_a_second"], f["surge"]) for f in flows]
        try:
            return asdict(pacing.run(paced, steady_seconds, most_seconds))
        except OSError as error:
            raise LabError(f"a probe could not be run: {error}") from error

    def collect(self) -> dict[str, Any]:
        """What has arrived since the last call."""
        parts = [station.collect() for station in self._stations]
        arrivals = [each for part in parts for each in part["arrivals"]]
        return {
            "arrivals": arrivals,
            "overflows": sum(part["overflows"] for part in parts),
            "now": parts[0]["now"],
        }

    def time_ports(self) -> None:
        for station in self._stations:
            station.time_ports()

    def crossings(self) -> list[Crossing]:
        """Since `time_ports`."""
        return [each for station in self._stations for each in station.crossings()]

    def finish(self) -> list[Sighting] | None:
        """Close all that the exchange opened. Returns what the taps saw, or None if they missed any of it."""
        stations, self._by_vrf = self._stations, {}
        parts = [station.finish() for station in stations]
        return None if None in parts else sorted(each for part in parts for each in part or ())

    def close(self) -> None:
        with contextlib.suppress(LabError):
            self.finish()
