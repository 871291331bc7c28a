"""Sends real packets, and finds what became of each."""

import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from orchestrator.errors import LabError
from orchestrator.evaluation.bench import Bench, new_token
from orchestrator.evaluation.packet import Packet
from orchestrator.evaluation.paths import Path, trace
from orchestrator.router.traffic.watching import Arrival, Sighting
from orchestrator.task.probe import dscp_name

# Each try's wait in seconds, and whether it is only for packets that must arrive. The waits cover queues
# and relays: the kernel's own forwarding needs none.
_TRIES = ((0.0, False), (0.02, False), (0.08, False), (0.25, True))
_PROMPT_TRIES = ((0.0, False), (0.0, False), (0.05, True))
_LAST_HOPS_SECONDS = 0.02


@dataclass(eq=False)
class Fate:
    """Of one packet, and of the connection or answer that follows from it."""

    packet: Packet
    # Whether it is waited for longer, since it fails unless it is delivered.
    awaited: bool = False
    # Whether the verdict needs the taps.
    traced: bool = False
    # Whether routers share equal-cost paths by flow, and the seed that their hashes get first, if any.
    spread: bool = False
    shuffle: int = 0
    token: str = field(default_factory=new_token)
    two_way: bool = False
    obstacle: str = ""
    answered: bool = False
    arrivals: list[Arrival] = field(default_factory=list)
    taken_by: set[str] = field(default_factory=set)
    # Of each packet, by the time that it was sent: a TCP SYN and its data may go different ways.
    # None if a tap missed packets, as it does in a forwarding loop.
    paths: dict[float, Path] | None = field(default_factory=dict)
    ways_back: list[Path] = field(default_factory=list)
    tried: bool = False

    @property
    def ways(self) -> list[Path]:
        """Of all its packets, those that were lost too."""
        return list((self.paths or {}).values())

    @property
    def ways_there(self) -> list[Path]:
        return [(self.paths or {}).get(arrival.sent_at, Path(())) for arrival in self.arrivals]

    @property
    def connects(self) -> bool:
        return self.two_way and self.packet.protocol == "tcp"

    @property
    def delivered(self) -> bool:
        arrived = any(not (self.connects and arrival.is_syn) for arrival in self.arrivals)
        return arrived and (self.answered or not self.two_way)

    @property
    def pending(self) -> bool:
        return not self.delivered and not self.obstacle

    @property
    def is_untouched(self) -> bool:
        return self.delivered and all(arrival.dscp == self.packet.dscp for arrival in self.arrivals)

    def afresh(self) -> "Fate":
        return Fate(self.packet, self.awaited, self.traced, self.spread, self.shuffle)

    def __str__(self) -> str:
        if self.obstacle:
            return f"not sent: {self.obstacle}"
        ways = " and over ".join(sorted(set(map(str, self.ways_there))))
        if self.delivered:
            sources = " and ".join(sorted({arrival.source for arrival in self.arrivals}))
            marks = " and ".join(sorted({dscp_name(arrival.dscp) for arrival in self.arrivals}))
            return f"delivered over {ways}, from {sources}, with DSCP {marks}"
        if self.arrivals:
            return f"arrived over {ways}, but was refused or the answer did not come back"
        receivers = self.packet.receivers
        missed = f"not taken in by {' or '.join(receivers) if len(receivers) < 3 else 'any other node'}"
        if self.paths is None:
            return f"{missed}; too many packets went round to trace it, as in a forwarding loop"
        furthest = max(self.ways, key=lambda path: len(path.hops), default=None)
        return f"{missed}; " + (f"it got as far as {furthest}" if furthest else "it never left")


def send(bench: Bench, fates: Sequence[Fate]) -> None:
    """Fill in each fate."""
    for batch in _batches(bench, fates, bench.prepare().batch) if fates else ():
        _send_batch(bench, batch)


def _batches(bench: Bench, fates: Sequence[Fate], size: int) -> Iterator[list[Fate]]:
    """Packets that would be mistaken for one another, or take each other's ports, go apart."""
    batches: list[tuple[list[Fate], dict[object, object]]] = []
    for fate in fates:
        needs = _needs(bench, fate)
        for members, taken in batches:
            if len(members) < size and all(taken.get(key, use) == use for key, use in needs.items()):
                members.append(fate)
                taken.update(needs)
                break
        else:
            batches.append(([fate], needs))
    return (members for members, _ in batches)


def _needs(bench: Bench, fate: Fate) -> dict[object, object]:
    """Each thing that it takes up, with its use. All of a batch must use a thing alike."""
    packet = fate.packet
    needs: dict[object, object] = {"spread": fate.spread} | {
        each.address: each.node for each in packet.guests
    }
    # An address that is taken on for another packet would answer this one too.
    needs.setdefault(packet.to, "not taken on")
    # The routers' seeds must stay while a conversation lasts: a lost SYN could be sent again another way.
    converses = packet.port and not packet.one_way
    needs["shuffle"] = fate.shuffle if converses or fate.shuffle <= 1 else "any"
    for node in packet.receivers:
        needs[node, packet.protocol, packet.arrival_port or packet.port] = "listens"
    if packet.source_port:
        needs[packet.sender, packet.protocol, packet.source_port] = "sends"
        # Two connections cannot share their addresses and ports.
        alone = fate.token if packet.protocol == "tcp" else packet
        ends = (packet.source, packet.source_port), (packet.to, packet.port)
        needs[packet.protocol, frozenset(ends)] = alone
        if bench.translating:
            needs |= _needs_past_nat(bench, packet, alone)
    elif bench.translating and packet.protocol.isdigit():
        # With no ports to tell them apart, only one host at a time can use a shared address.
        needs["target", packet.protocol, packet.to] = packet.source if fate.awaited else "shared"
    if packet.protocol.isdigit() and bench.reflects:
        # One would open a reflexive list for the other.
        needs["way", packet.protocol, frozenset((packet.source, packet.to))] = packet.source
    return needs


def _needs_past_nat(bench: Bench, packet: Packet, alone: object) -> dict[object, object]:
    """Packets with the same ports may be given the same addresses, or be taken for each other's answers."""
    ports = packet.source_port, packet.port
    to = None if bench.may_be_rewritten(packet.to) else packet.to
    # Other sources change only by dynamic NAT, which keeps them apart.
    is_mapped = not packet.source or bench.may_be_rewritten(packet.source)
    return {
        ("way", packet.protocol, frozenset(ports)): packet.sender if ports[0] == ports[1] else ports,
        ("target", packet.protocol, ports, to): alone if is_mapped else "shared",
        ("ends", packet.protocol, ports, to, packet.source): alone,
    }


def _send_batch(bench: Bench, fates: list[Fate]) -> None:
    """Where a socket missed packets, those whose verdict needs them go again in smaller numbers."""
    complete = _exchange(bench, fates)
    unknown = [
        fate
        for fate in fates
        if not complete or (fate.paths is None and fate.traced and (fate.delivered or not fate.awaited))
    ]
    if unknown and len(fates) == 1:
        raise LabError(f"more packets came than could be read, so the fate of {fates[0].packet} is not known")
    for fate in unknown:
        vars(fate).update(vars(fate.afresh()))
    for batch in _batches(bench, unknown, max(len(fates) // 4, 1)):
        _send_batch(bench, batch)


def _exchange(bench: Bench, fates: list[Fate]) -> bool:
    """False if a receiver missed packets."""
    packets = {fate.token: fate.packet for fate in fates}
    with bench.exchange(packets.values(), tap=True, spread=fates[0].spread) as sightings:
        opened = bench.open(packets)
        for fate in fates:
            spoofed, fate.obstacle = opened[fate.token]
            fate.two_way = fate.packet.has_answer and not (spoofed or fate.packet.one_way)
        bench.listen(packets, {fate.token for fate in fates if fate.two_way and fate.packet.port})
        seeds: dict[str, int] = {}
        # A new IPv6 address may miss the first request for it.
        is_prompt = bench.prepare().is_prompt and all(fate.packet.to.version == 4 for fate in fates)
        complete = all(
            _try(
                bench, [fate for fate in fates if fate.pending and (fate.awaited or not further)], wait, seeds
            )
            for wait, further in (_PROMPT_TRIES if is_prompt else _TRIES)
        )
        if bench.lab.relays_frames and any(fate.traced and fate.connects for fate in fates):
            time.sleep(_LAST_HOPS_SECONDS * bench.patience)
    _trace(bench, fates, sightings)
    return complete


def _try(bench: Bench, fates: list[Fate], wait: float, seeds: dict[str, int]) -> bool:
    together: dict[tuple[str, int], list[Fate]] = {}
    for fate in sorted(fates, key=lambda each: each.shuffle):
        together.setdefault((fate.packet.sender, fate.shuffle), []).append(fate)
    for (sender, shuffle), own in together.items():
        for router in {router for fate in own for router in bench.balancers(fate.packet)} if shuffle else ():
            if seeds.get(router) != shuffle:
                seed = zlib.crc32(f"{router} {shuffle}".encode()) or 1
                bench.lab.traffic(router).reshuffle(seed=seed, turn=shuffle)
                seeds[router] = shuffle
        connecting = [fate.token for fate in own if fate.connects and not _could_stray(bench, fate)]
        # Once it has been seen, a SYN of our own making would only get in the way of the real one.
        raw = [fate.token for fate in own if not (fate.connects and fate.arrivals)]
        for fate in own:
            fate.tried = True
        bench.lab.traffic(sender).send(tokens=raw, connecting=connecting)
    # Twice, because UDP is answered, and TCP's data sent, only once we have seen the first half.
    for _ in range(2):
        if any(fate.pending for fate in fates):
            time.sleep(wait * bench.patience / 2)
            if not _gather(bench, fates):
                return False
    return True


def _could_stray(bench: Bench, fate: Fate) -> bool:
    """A connection from a new port could take another of the equal-cost paths, and hide one that fails."""
    return fate.tried and not fate.packet.source_port and bool(bench.balancers(fate.packet))


def _gather(bench: Bench, fates: list[Fate]) -> bool:
    by_token = {fate.token: fate for fate in fates}
    for sender in {fate.packet.sender for fate in fates if fate.two_way and not fate.answered}:
        for token in by_token.keys() & bench.lab.traffic(sender).answered():
            by_token[token].answered = True
    for node in {node for fate in fates for node in fate.packet.receivers}:
        collected = bench.lab.traffic(node).collect()
        if collected["overflows"]:
            return False
        for arrival in map(Arrival._make, collected["arrivals"]):
            fate = by_token.get(arrival.token)
            if fate and node in fate.packet.receivers and fate.packet.arrival_port in (None, arrival.port):
                fate.arrivals.append(arrival)
                fate.taken_by.add(node)
    return True


def _trace(bench: Bench, fates: list[Fate], taps: dict[str, list[Sighting] | None]) -> None:
    if None in taps.values():
        for fate in fates:
            fate.paths = None
        return
    packets: dict[tuple[str, float, bool], dict[str, list[Sighting]]] = {}
    for node, seen in taps.items():
        for each in map(Sighting._make, seen or ()):
            packets.setdefault((each.token, each.sent_at, each.is_answer), {}).setdefault(node, []).append(
                each
            )
    links = {node: bench.links_at(node) for node, seen in taps.items() if seen}
    by_token = {fate.token: fate for fate in fates}
    for (token, sent_at, is_answer), own in packets.items():
        if (owner := by_token.get(token)) and owner.paths is not None:
            if is_answer:
                owner.ways_back.append(trace(own, links))
            else:
                owner.paths[sent_at] = trace(own, links)
