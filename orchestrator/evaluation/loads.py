"""Runs flows at the same time and measures rate, share, loss and delay.

Only packets sent while every sender and link kept its pace are counted, so a busy machine makes a
measurement longer, and not different.
"""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import reduce

from orchestrator.errors import LabError
from orchestrator.evaluation.bench import Bench, new_token
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.stalls import Spell, between_stalls
from orchestrator.router.traffic.watching import Arrival, Crossing
from orchestrator.task.probe import Flow, Load, Range, dscp_name

_STEADY_SECONDS = 0.8
_ENOUGH_SECONDS = 0.6
_MOST_SECONDS = 10
_TRIES = 4
_POLL_SECONDS = 0.04
_DRAINED_SECONDS = 0.15


@dataclass(frozen=True)
class _Measured:
    loss: float
    kbps: float
    kbps_by_dscp: dict[int, float]
    delay_ms: float | None


def run_load(bench: Bench, load: Load) -> list[Outcome]:
    # A sender makes up for its own stalls, but cannot see those of a link.
    seconds = _STEADY_SECONDS * (2 if bench.is_relayed else 1)
    for attempt in range(1, _TRIES + 1):
        if measured := _measure(bench, load.flows, seconds * attempt):
            total = sum(each.kbps for each in measured)
            outcomes = [_judge(flow, each, total) for flow, each in zip(load.flows, measured, strict=True)]
            return [outcome for outcome in (*outcomes, _judge_total(load, total)) if outcome]
    raise LabError("the machine is too busy to send a flow steadily; run fewer trials at a time")


class _Recording:
    """What the receivers take in, and when they may have missed some of it."""

    def __init__(self, bench: Bench, flows: dict[str, Flow]) -> None:
        self._bench, self._flows = bench, flows
        self._receivers = {token: bench.receivers(flow) for token, flow in flows.items()}
        self._last = {node: (0, 0.0) for nodes in self._receivers.values() for node in nodes}
        self.arrivals: dict[str, list[Arrival]] = {token: [] for token in flows}
        self.gaps: list[Spell] = []

    def poll(self) -> bool:
        """Whether anything new has arrived."""
        fresh = False
        for node, (overflows, then) in self._last.items():
            collected = self._bench.call(node, "collect")
            for arrival in map(Arrival._make, collected["arrivals"]):
                if node in self._receivers.get(arrival.token, ()):
                    fresh = True
                    if arrival.port == self._flows[arrival.token].arrival_port:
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


def _measure(bench: Bench, load: Sequence[Flow], seconds: float) -> list[_Measured] | None:
    flows = {new_token(): flow for flow in load}
    senders = {flow.sender for flow in load}
    recording = _Recording(bench, flows)
    timed = bench.devices if bench.is_relayed else ()
    with bench.exchange(load, tap=False), ThreadPoolExecutor(len(senders)) as pool:
        for node in timed:
            bench.call(node, "time_ports")
        for token, flow in flows.items():
            bench.listen(flow, echoed=[])
            bench.open(flow, token)
        limits = {"steady_seconds": seconds, "most_seconds": _MOST_SECONDS}
        running = [
            pool.submit(bench.call, node, "stream", flows=_paces(flows, node), **limits) for node in senders
        ]
        while wait(running, _POLL_SECONDS).not_done:
            recording.poll()
        logs = [each.result() for each in running]
        recording.drain()
        prompt = between_stalls(Crossing(*each) for node in timed for each in bench.call(node, "crossings"))
    spells = reduce(_overlap, (prompt, *(log["steady"] for log in logs)), recording.complete())
    if sum(end - start for start, end in spells) < _ENOUGH_SECONDS:
        return None
    sent_at = {token: times for log in logs for token, times in log["sent_at"].items()}
    return [
        _summary(flow, sent_at[token], recording.arrivals[token], spells) for token, flow in flows.items()
    ]


def _paces(flows: dict[str, Flow], sender: str) -> list[dict[str, object]]:
    return [
        # A surge would leave a backlog in the very queue that is meant to stay short.
        {
            "token": token,
            "packets_a_second": flow.packets_a_second,
            "surge": not (flow.delay_ms and flow.delay_ms.max),
        }
        for token, flow in flows.items()
        if flow.sender == sender
    ]


def _overlap(first: Iterable[Spell], second: Iterable[Spell]) -> list[Spell]:
    common = ((max(a, c), min(b, d)) for a, b in first for c, d in second)
    return [(start, end) for start, end in common if start < end]


def _summary(flow: Flow, sent_at: list[float], arrivals: list[Arrival], spells: list[Spell]) -> _Measured:
    def counts(moment: float) -> bool:
        return any(start <= moment < end for start, end in spells)

    sent = max(sum(map(counts, sent_at)), 1)
    arrived = list({arrival.sent_at: arrival for arrival in arrivals if counts(arrival.sent_at)}.values())
    kbps_a_packet = flow.offered_kbps / sent
    marks = Counter(arrival.dscp for arrival in arrived)
    return _Measured(
        loss=1 - len(arrived) / sent,
        kbps=len(arrived) * kbps_a_packet,
        kbps_by_dscp={dscp: count * kbps_a_packet for dscp, count in marks.items()},
        delay_ms=statistics.median(1000 * (a.arrived_at - a.sent_at) for a in arrived) if arrived else None,
    )


def _judge(flow: Flow, measured: _Measured, total_kbps: float) -> Outcome | None:
    figures: list[tuple[str, Range | None, float | None]] = [
        ("kbit/s delivered", flow.delivered_kbps, measured.kbps),
        ("share", flow.share, measured.kbps / total_kbps if total_kbps else None),
        ("loss", flow.loss, measured.loss),
        ("ms of delay", flow.delay_ms, measured.delay_ms),
    ]
    for dscp, rate in flow.kbps_by_dscp.items():
        figures.append((f"kbit/s with DSCP {dscp_name(dscp)}", rate, measured.kbps_by_dscp.get(dscp, 0)))
    checked = [(label, wanted, value) for label, wanted, value in figures if wanted]
    if not checked:
        return None
    title = f"{flow} at {flow.offered_kbps:g} kbit/s"
    seen = ", ".join(f"{label} {round(value or 0, 2):g}" for label, _, value in checked)
    return Outcome(
        holds=all(value is not None and round(value, 6) in wanted for _, wanted, value in checked),
        expected=f"{title}: " + ", ".join(f"{label} {wanted}" for label, wanted, _ in checked),
        seen=f"{title}: {seen if measured.kbps else 'nothing arrived'}",
    )


def _judge_total(load: Load, total_kbps: float) -> Outcome | None:
    if not load.total_kbps:
        return None
    title = " and ".join(f"{flow} at {flow.offered_kbps:g} kbit/s" for flow in load.flows)
    return Outcome(
        holds=round(total_kbps, 6) in load.total_kbps,
        expected=f"{title}: kbit/s delivered in all {load.total_kbps}",
        seen=f"{title}: kbit/s delivered in all {round(total_kbps, 2):g}",
    )
