"""Runs flows at the same time and measures rate, share, loss and delay.

Only packets sent while every sender and link kept its pace are counted, so a busy machine makes a
measurement longer, and not different.
"""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import reduce

from orchestrator.errors import LabError
from orchestrator.evaluation.bench import Bench, new_token
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.packet import Packet
from orchestrator.evaluation.stalls import Spell, between_stalls
from orchestrator.router.traffic.watching import Arrival, Crossing
from orchestrator.task.probe import Load, Pace, Range, dscp_name

_STEADY_SECONDS = 0.8
_ENOUGH_SECONDS = 0.6
_MOST_SECONDS = 10
_TRIES = 4
_POLL_SECONDS = 0.04
_DRAINED_SECONDS = 0.15


@dataclass(frozen=True)
class Offer:
    """A flow, whose rate is divided equally among these kinds of packet."""

    title: str
    pace: Pace
    packets: Sequence[Packet]

    def __str__(self) -> str:
        return f"{self.title} at {self.pace.offered_kbps:g} kbit/s"


@dataclass(frozen=True)
class _Measured:
    loss: float
    kbps: float
    kbps_by_dscp: dict[int, float]
    delay_ms: float | None


def run_load(bench: Bench, load: Load) -> list[Outcome]:
    offers = [Offer(str(flow), flow, [bench.packet(flow)]) for flow in load.flows]
    return run_offers(bench, offers, load.total_kbps)


def run_offers(
    bench: Bench, offers: Sequence[Offer], total_kbps: Range | None, *, mute: bool = False
) -> list[Outcome]:
    """If `mute`, receivers answer no pings."""
    # A sender makes up for its own stalls, but cannot see those of a link.
    seconds = _STEADY_SECONDS * (2 if bench.lab.relays_frames else 1)
    for attempt in range(1, _TRIES + 1):
        if measured := _measure(bench, offers, seconds * attempt, mute):
            total = sum(each.kbps for each in measured)
            outcomes = [_judge(offer, each, total) for offer, each in zip(offers, measured, strict=True)]
            return [outcome for outcome in (*outcomes, _judge_total(offers, total_kbps, total)) if outcome]
    raise LabError("the machine is too busy to send a flow steadily; run fewer trials at a time")


class _Recording:
    """What the receivers take in, and when they may have missed some of it."""

    def __init__(self, bench: Bench, packets: Mapping[str, Packet]) -> None:
        self._bench, self._packets = bench, packets
        self._last = {node: (0, 0.0) for packet in packets.values() for node in packet.receivers}
        self.arrivals: dict[str, list[Arrival]] = {token: [] for token in packets}
        self.gaps: list[Spell] = []

    def poll(self) -> bool:
        """Whether anything new has arrived."""
        fresh = False
        for node, (overflows, then) in self._last.items():
            collected = self._bench.lab.traffic(node).collect()
            for arrival in map(Arrival._make, collected["arrivals"]):
                if (packet := self._packets.get(arrival.token)) and node in packet.receivers:
                    fresh = True
                    if packet.arrival_port in (None, arrival.port):
                        self.arrivals[arrival.token].append(arrival)
            if collected["overflows"] > overflows:
                self.gaps.append((then, collected["now"]))
            self._last[node] = collected["overflows"], collected["now"]
        return fresh

    def drain(self) -> None:
        """Wait for the queues to empty."""
        for _ in range(int(_MOST_SECONDS / _DRAINED_SECONDS)):
            self.poll()
            time.sleep(_DRAINED_SECONDS)
            if not self.poll():
                return

    def complete(self) -> list[Spell]:
        """The times of sending for which every arrival is on record."""
        delay = max(
            (each.arrived_at - each.sent_at for seen in self.arrivals.values() for each in seen), default=0
        )
        around = ([(0.0, start - delay), (end, float("inf"))] for start, end in self.gaps)
        return reduce(_overlap, around, [(0.0, float("inf"))])


def _measure(bench: Bench, offers: Sequence[Offer], seconds: float, mute: bool) -> list[_Measured] | None:
    streams = [{new_token(): packet for packet in offer.packets} for offer in offers]
    packets = {token: packet for own in streams for token, packet in own.items()}
    paces: dict[str, list[dict[str, object]]] = {}
    for offer, own in zip(offers, streams, strict=True):
        for token, packet in own.items():
            paces.setdefault(packet.sender, []).append(_pace(offer, token, packet))
    recording = _Recording(bench, packets)
    timed = bench.devices if bench.lab.relays_frames else ()
    with bench.exchange(packets.values(), tap=False), ThreadPoolExecutor(len(paces)) as pool:
        for node in timed:
            bench.lab.traffic(node).time_ports()
        bench.open(packets)
        bench.listen(packets, set(), mute=mute)
        running = [
            pool.submit(bench.lab.traffic(node).stream, own, seconds, _MOST_SECONDS)
            for node, own in paces.items()
        ]
        while wait(running, _POLL_SECONDS).not_done:
            recording.poll()
        logs = [each.result() for each in running]
        recording.drain()
        prompt = between_stalls(
            Crossing(*each) for node in timed for each in bench.lab.traffic(node).crossings()
        )
    spells = reduce(_overlap, (prompt, *(log["steady"] for log in logs)), recording.complete())
    if sum(end - start for start, end in spells) < _ENOUGH_SECONDS:
        return None
    sent_at = {token: times for log in logs for token, times in log["sent_at"].items()}
    return [
        _summary(offer.pace, own, sent_at, recording.arrivals, spells)
        for offer, own in zip(offers, streams, strict=True)
    ]


def _pace(offer: Offer, token: str, packet: Packet) -> dict[str, object]:
    delay = offer.pace.delay_ms
    return {
        "token": token,
        "packets_a_second": offer.pace.offered_kbps * 125 / packet.size / len(offer.packets),
        # A surge would leave a backlog in the very queue that is meant to stay short.
        "surge": not (delay and delay.max),
    }


def _overlap(first: Iterable[Spell], second: Iterable[Spell]) -> list[Spell]:
    common = ((max(a, c), min(b, d)) for a, b in first for c, d in second)
    return [(start, end) for start, end in common if start < end]


def _summary(
    pace: Pace,
    packets: Mapping[str, Packet],
    sent_at: Mapping[str, list[float]],
    arrivals: Mapping[str, list[Arrival]],
    spells: list[Spell],
) -> _Measured:
    def counts(moment: float) -> bool:
        return any(start <= moment < end for start, end in spells)

    sent = max(sum(packet.size * sum(map(counts, sent_at[token])) for token, packet in packets.items()), 1)
    arrived = {
        (token, a.sent_at): a for token in packets for a in arrivals[token] if counts(a.sent_at)
    }.values()
    marks: Counter[int] = Counter()
    for arrival in arrived:
        marks[arrival.dscp] += packets[arrival.token].size
    kbps_a_byte = pace.offered_kbps / sent
    return _Measured(
        loss=1 - marks.total() / sent,
        kbps=marks.total() * kbps_a_byte,
        kbps_by_dscp={dscp: size * kbps_a_byte for dscp, size in marks.items()},
        delay_ms=statistics.median(1000 * (a.arrived_at - a.sent_at) for a in arrived) if arrived else None,
    )


def _judge(offer: Offer, measured: _Measured, total_kbps: float) -> Outcome | None:
    pace = offer.pace
    figures: list[tuple[str, Range | None, float | None]] = [
        ("kbit/s delivered", pace.delivered_kbps, measured.kbps),
        ("share", pace.share, measured.kbps / total_kbps if total_kbps else None),
        ("loss", pace.loss, measured.loss),
        ("ms of delay", pace.delay_ms, measured.delay_ms),
    ]
    for dscp, rate in pace.kbps_by_dscp.items():
        figures.append((f"kbit/s with DSCP {dscp_name(dscp)}", rate, measured.kbps_by_dscp.get(dscp, 0)))
    checked = [(label, wanted, value) for label, wanted, value in figures if wanted]
    if not checked:
        return None
    seen = ", ".join(f"{label} {round(value or 0, 2):g}" for label, _, value in checked)
    return Outcome(
        holds=all(value is not None and round(value, 6) in wanted for _, wanted, value in checked),
        expected=f"{offer}: " + ", ".join(f"{label} {wanted}" for label, wanted, _ in checked),
        seen=f"{offer}: {seen if measured.kbps else 'nothing arrived'}",
    )


def _judge_total(offers: Sequence[Offer], wanted: Range | None, total_kbps: float) -> Outcome | None:
    if not wanted:
        return None
    title = " and ".join(map(str, offers))
    return Outcome(
        holds=round(total_kbps, 6) in wanted,
        expected=f"{title}: kbit/s delivered in all {wanted}",
        seen=f"{title}: kbit/s delivered in all {round(total_kbps, 2):g}",
    )
