"""Runs probes: sends real packets and judges what became of them."""

import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address

from orchestrator.errors import LabError
from orchestrator.evaluation.bench import Bench, new_token
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.paths import Path, trace
from orchestrator.router.traffic.watching import Arrival, Sighting
from orchestrator.task.probe import Probe, dscp_name

# Where there are two equal-cost paths, all copies take the same one once in half a million times.
_COPIES = 20
# Keeps what a tap must hold within the smallest socket buffer that Linux allows by default.
_BATCH = 40
# Seconds between tries. They cover queues and relays only: the kernel's own forwarding needs no wait.
_WAITS = (0.0, 0.02, 0.08)
_FURTHER_WAITS_FOR_DELIVERY = (0.25,)


@dataclass
class _Copy:
    """One flow of a probe. A probe has several where the network could send them different ways."""

    probe: Probe
    # Copies of ICMP have no ports to differ in, so each is sent with the routers' hashes seeded anew.
    shuffle: int
    token: str = field(default_factory=new_token)
    two_way: bool = False
    obstacle: str = ""
    answered: bool = False
    arrivals: list[Arrival] = field(default_factory=list)
    # Of each packet, by the time that it was sent: a TCP copy's SYN and its data may go different ways.
    paths: dict[float, Path] = field(default_factory=dict)
    tried: bool = False

    @property
    def ways_there(self) -> list[Path]:
        return [self.paths.get(arrival.sent_at, Path(())) for arrival in self.arrivals]

    @property
    def connects(self) -> bool:
        return self.two_way and self.probe.protocol == "tcp"

    @property
    def delivered(self) -> bool:
        arrived = any(not (self.connects and arrival.is_syn) for arrival in self.arrivals)
        return arrived and (self.answered or not self.two_way)

    @property
    def pending(self) -> bool:
        return not self.delivered and not self.obstacle


def run_probes(bench: Bench, probes: Sequence[Probe]) -> list[Outcome]:
    groups = [_copies(bench, probe) for probe in probes]
    for batch in _batches(groups):
        _exchange(bench, batch)
    return [_judge(bench, copies) for copies in groups]


def _copies(bench: Bench, probe: Probe) -> list[_Copy]:
    one_connection = probe.protocol == "tcp" and probe.source_port
    if one_connection or not bench.balancers(probe):
        return [_Copy(probe, 0)]
    portless = probe.protocol == "icmp" or probe.source_port
    return [_Copy(probe, number if portless else 0) for number in range(1, _COPIES + 1)]


def _batches(groups: list[list[_Copy]]) -> Iterator[list[_Copy]]:
    batch: list[_Copy] = []
    for copies in groups:
        # A probe with a fixed source port goes alone, since another might use the same ports.
        alone = copies[0].probe.source_port or (batch and batch[0].probe.source_port)
        if batch and (alone or len(batch) + len(copies) > _BATCH):
            yield batch
            batch = []
        batch += copies
    yield batch


def _exchange(bench: Bench, copies: list[_Copy]) -> None:
    probes = list({id(copy.probe): copy.probe for copy in copies}.values())
    spread = len(copies) > len(probes)
    with bench.exchange(probes, tap=True, spread=spread) as sightings:
        for copy in copies:
            spoofed, copy.obstacle = bench.open(copy.probe, copy.token)
            copy.two_way = not (spoofed or copy.probe.one_way)
        for probe in probes:
            asking = [copy.token for copy in copies if copy.probe is probe and copy.two_way]
            bench.listen(probe, echoed=asking if probe.protocol == "udp" else [])
        for wait in _WAITS:
            _try(bench, [copy for copy in copies if copy.pending], wait)
        for wait in _FURTHER_WAITS_FOR_DELIVERY:
            _try(bench, [copy for copy in copies if copy.pending and copy.probe.expect == "delivered"], wait)
    _trace(bench, copies, sightings)


def _try(bench: Bench, copies: list[_Copy], wait: float) -> None:
    if not copies:
        return
    together: dict[tuple[str, int], list[_Copy]] = {}
    for copy in copies:
        together.setdefault((copy.probe.sender, copy.shuffle), []).append(copy)
    for (sender, shuffle), own in together.items():
        for router in {router for copy in own for router in bench.balancers(copy.probe)} if shuffle else ():
            bench.call(router, "reshuffle", seed=zlib.crc32(f"{router} {shuffle}".encode()) or 1)
        # A new connection could take another of the equal-cost paths, and so hide one that fails.
        connecting = [c.token for c in own if c.connects and not (c.tried and bench.balancers(c.probe))]
        for copy in own:
            copy.tried = True
        bench.call(sender, "send", tokens=[copy.token for copy in own], connecting=connecting)
    # Twice, because UDP is answered, and TCP's data sent, only once we have seen the first half.
    for _ in range(2):
        if any(copy.pending for copy in copies):
            time.sleep(wait * bench.patience / 2)
            _gather(bench, copies)


def _gather(bench: Bench, copies: list[_Copy]) -> None:
    by_token = {copy.token: copy for copy in copies}
    for sender in {copy.probe.sender for copy in copies if copy.two_way}:
        for token in by_token.keys() & bench.call(sender, "answered"):
            by_token[token].answered = True
    for node in {node for copy in copies for node in bench.receivers(copy.probe)}:
        collected = bench.call(node, "collect")
        if collected["overflows"]:
            raise LabError(f"{node} took in more packets than could be read, so a probe may have been missed")
        for arrival in map(Arrival._make, collected["arrivals"]):
            copy = by_token.get(arrival.token)
            if copy and node in bench.receivers(copy.probe) and arrival.port == copy.probe.arrival_port:
                copy.arrivals.append(arrival)


def _trace(bench: Bench, copies: list[_Copy], taps: dict[str, list[Sighting] | None]) -> None:
    if missed := [node for node, seen in taps.items() if seen is None]:
        if any(copy.probe.through or copy.probe.avoiding for copy in copies):
            raise LabError(f"{missed[0]} carried more packets than could be read, so a path is not known")
        return
    sightings = {node: list(map(Sighting._make, seen)) for node, seen in taps.items() if seen}
    ports = {node: bench.port_names(node) for node in sightings}
    packets: dict[tuple[str, float], dict[str, list[Sighting]]] = {}
    for node, seen in sightings.items():
        for each in seen:
            packets.setdefault((each.token, each.sent_at), {}).setdefault(node, []).append(each)
    by_token = {copy.token: copy for copy in copies}
    for (token, sent_at), own in packets.items():
        if token in by_token:
            by_token[token].paths[sent_at] = trace(bench.task.topology, own, ports)


def _judge(bench: Bench, copies: list[_Copy]) -> Outcome:
    failed = [copy for copy in copies if not _holds(bench, copy)]
    seen = _account(bench, (failed or copies)[0])
    fates = {(copy.delivered, path) for copy in copies for path in copy.paths.values()}
    if failed and len(copies) > 1 and len(fates) > 1:
        seen = f"on one of several equal-cost paths, {seen}"
    probe = copies[0].probe
    return Outcome(not failed, f"{probe}: {_expectation(probe)}", f"{probe}: {seen}")


def _holds(bench: Bench, copy: _Copy) -> bool:
    probe, hop = copy.probe, bench.task.topology.hop
    return (
        copy.delivered == (probe.expect == "delivered")
        and all(path.passes(map(hop, probe.through)) for path in copy.ways_there)
        and not any(hop(name) in path.hops for name in probe.avoiding for path in copy.paths.values())
        and all(probe.dscp_seen in (None, arrival.dscp) for arrival in copy.arrivals)
        and all(
            not probe.source_seen or ip_address(each.source) in probe.source_seen for each in copy.arrivals
        )
    )


def _expectation(probe: Probe) -> str:
    words = [
        probe.expect + (f" to {probe.receiver}" if probe.receiver and probe.expect == "delivered" else "")
    ]
    if probe.through:
        words.append(f"through {' then '.join(probe.through)}")
    if probe.avoiding:
        words.append(f"avoiding {' and '.join(probe.avoiding)}")
    if source := probe.source_seen:
        words.append(f"from {source[0] if source.num_addresses == 1 else source}")
    if probe.dscp_seen is not None:
        words.append(f"with DSCP {dscp_name(probe.dscp_seen)}")
    return ", ".join(words)


def _account(bench: Bench, copy: _Copy) -> str:
    if copy.obstacle:
        return f"not sent: {copy.obstacle}"
    ways = " and over ".join(sorted(set(map(str, copy.ways_there))))
    if copy.delivered:
        sources = " and ".join(sorted({arrival.source for arrival in copy.arrivals}))
        marks = " and ".join(sorted({dscp_name(arrival.dscp) for arrival in copy.arrivals}))
        return f"delivered over {ways}, from {sources}, with DSCP {marks}"
    if copy.arrivals:
        return f"arrived over {ways}, but was refused or the answer did not come back"
    receivers = bench.receivers(copy.probe)
    who = " or ".join(receivers) if len(receivers) < 3 else "any other node"
    furthest = max(copy.paths.values(), key=lambda path: len(path.hops), default=None)
    return f"not taken in by {who}; " + (f"it got as far as {furthest}" if furthest else "it never left")
