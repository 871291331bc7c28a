"""Runs probes, and judges what became of them."""

from collections.abc import Sequence
from ipaddress import ip_address

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.exchange import Fate, send
from orchestrator.evaluation.outcome import Outcome
from orchestrator.task.probe import Probe, dscp_name

# Where there are two equal-cost paths, all copies take the same one once in half a million times.
_COPIES = 20


def run_probes(bench: Bench, probes: Sequence[Probe]) -> list[Outcome]:
    groups = [_copies(bench, probe) for probe in probes]
    send(bench, [copy for copies in groups for copy in copies])
    return [_judge(bench, probe, copies) for probe, copies in zip(probes, groups, strict=True)]


def _copies(bench: Bench, probe: Probe) -> list[Fate]:
    """A probe has several where the network could send them different ways."""
    packet = bench.packet(probe, one_way=probe.one_way)
    awaited, traced = probe.expect == "delivered", bool(probe.through or probe.avoiding)
    one_connection = probe.protocol == "tcp" and probe.source_port
    if one_connection or not bench.balancers(packet):
        return [Fate(packet, awaited, traced)]
    # Copies that have no ports to differ in are each sent with the routers' hashes seeded anew.
    portless = probe.protocol == "icmp" or probe.source_port
    return [
        Fate(packet, awaited, traced, spread=True, shuffle=number if portless else 0)
        for number in range(1, _COPIES + 1)
    ]


def _judge(bench: Bench, probe: Probe, copies: list[Fate]) -> Outcome:
    failed = [copy for copy in copies if not _holds(bench, probe, copy)]
    seen = str((failed or copies)[0])
    fates = {(copy.delivered, path) for copy in copies for path in copy.ways}
    if failed and len(copies) > 1 and len(fates) > 1:
        seen = f"on one of several equal-cost paths, {seen}"
    return Outcome(not failed, f"{probe}: {_expectation(probe)}", f"{probe}: {seen}")


def _holds(bench: Bench, probe: Probe, copy: Fate) -> bool:
    hop = bench.task.topology.hop
    return (
        copy.delivered == (probe.expect == "delivered")
        and all(path.passes(map(hop, probe.through)) for path in copy.ways_there)
        and not any(hop(name) in path.hops for name in probe.avoiding for path in copy.ways)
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
