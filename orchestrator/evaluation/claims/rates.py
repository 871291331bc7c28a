"""Judges claims over rates: with each class of a flow's set alone, and with all of them mixed."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims.choosing import Choice
from orchestrator.evaluation.claims.context import Context
from orchestrator.evaluation.claims.observing import Fates, observe
from orchestrator.evaluation.claims.policies import counts_packets, meetings
from orchestrator.evaluation.loads import Offer, run_offers
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.packet import USUAL_SIZE, Packet
from orchestrator.task.claims import FlowClaim, RateClaim

# Each measurement takes real seconds.
_MOST_ALONE, _MOST_MIXED = 8, 16
# So many packets of a class that equal-cost paths take to different policies, so as to load them all.
_SPREAD = 12
_AGAIN_AT_ONCE = 4

# The packets that are sent for one class.
Kind = tuple[Packet, ...]


def run_rates(context: Context, claim: RateClaim) -> list[Outcome]:
    kinds = _kinds(context, claim.flows)
    if empty := [flow for flow, own in zip(claim.flows, kinds, strict=True) if not own]:
        return [Outcome(False, f"{empty[0]} is measured", "no node can send any of it")]
    outcomes: list[Outcome] = []
    for sent in _rounds(kinds):
        offers = [_offer(flow, own) for flow, own in zip(claim.flows, sent, strict=True)]
        outcomes += run_offers(context.bench, offers, claim.total_kbps, mute=True)
        if failed := [outcome for outcome in outcomes if not outcome.holds]:
            return failed[:1]
    return outcomes


def _kinds(context: Context, flows: Sequence[FlowClaim]) -> list[list[Kind]]:
    """For each flow, one for each way in which the policies on its paths could treat it."""
    bench = context.bench
    candidates = [_candidates(context, flow) for flow in flows]
    seen = _traced(bench, [choice for own in candidates for choice in own])
    found = []
    for flow, choices in zip(flows, candidates, strict=True):
        first: dict[object, Kind] = {}
        for choice in choices:
            fates = seen[choice]
            ways = {tuple(meetings(bench, f.packet, way)) for f in fates for way in f.ways_there}
            kind = tuple(fate.packet for fate in fates[: _SPREAD if len(ways) > 1 else 1])
            key = choice.packet.to.version, frozenset(ways)
            first.setdefault(key, kind)
            if any(counts_packets(bench, meeting.router) for way in ways for meeting in way):
                first.setdefault((key, "resized"), tuple(map(_resized, kind)))
        kinds = list(first.values())
        if len(kinds) > _MOST_ALONE:
            context.marks["sampled", f"{flow} has over {_MOST_ALONE} classes, so a sample was measured"] = (
                None
            )
            random.Random(context.seed).shuffle(kinds)
        found.append(kinds[:_MOST_MIXED])
    return found


def _candidates(context: Context, flow: FlowClaim) -> list[Choice]:
    """Hosts' packets come first, to stand for their classes."""
    routers = set(context.bench.task.topology.of_kind("router"))
    first: dict[object, Choice] = {}
    for choice in sorted(
        context.choose(flow), key=lambda c: len(routers & {c.packet.sender, *c.packet.receivers})
    ):
        packet = choice.packet
        first.setdefault((packet.sender, packet.receivers, packet.to.version, choice.treatment), choice)
    return list(first.values())


def _traced(bench: Bench, choices: Sequence[Choice]) -> dict[Choice, Fates]:
    """A burst can empty a policer, so those that are lost go again in small numbers, while that helps."""
    seen = observe(bench, choices, lambda _: True)
    lost = [choice for choice, fates in seen.items() if not fates[0].delivered]
    for start in range(0, len(lost), _AGAIN_AT_ONCE):
        again = observe(bench, lost[start : start + _AGAIN_AT_ONCE], lambda _: True)
        seen |= again
        if not any(fates[0].delivered for fates in again.values()):
            break
    return seen


def _resized(packet: Packet) -> Packet:
    return replace(packet, size=packet.size // 2 if packet.size >= 2 * USUAL_SIZE else packet.size * 2)


def _rounds(kinds: Sequence[Sequence[Kind]]) -> Iterator[Sequence[Sequence[Kind]]]:
    """Mixed, two classes show that they share one limit. Alone, one shows that it does not escape it."""
    yield kinds
    most = max(map(len, kinds))
    for number in range(min(most, _MOST_ALONE)) if most > 1 else ():
        # Each flow is a step ahead of the last, since a favoured class gains only against another.
        yield [[own[(number + ahead) % min(len(own), _MOST_ALONE)]] for ahead, own in enumerate(kinds)]


def _offer(flow: FlowClaim, kinds: Sequence[Kind]) -> Offer:
    if len(kinds) > 1:
        title = f"{len(kinds)} classes of {flow} mixed"
    else:
        first, *others = kinds[0]
        title = str(first)
        title += ", spread over equal-cost paths" * bool(others)
    return Offer(title, flow, [packet for kind in kinds for packet in kind])
