"""Judges claims over rates: with each class of a flow's set alone, and with all of them mixed."""

import random
from collections.abc import Iterator, Sequence

from orchestrator.evaluation.claims.context import Context
from orchestrator.evaluation.loads import Offer, run_offers
from orchestrator.evaluation.outcome import Outcome
from orchestrator.evaluation.packet import Packet
from orchestrator.task.claims import FlowClaim, RateClaim

# Each measurement takes real seconds.
_MOST_ALONE, _MOST_MIXED = 8, 16


def run_rates(context: Context, claim: RateClaim) -> list[Outcome]:
    kinds = [_kinds(context, flow) for flow in claim.flows]
    if empty := [flow for flow, packets in zip(claim.flows, kinds, strict=True) if not packets]:
        return [Outcome(False, f"{empty[0]} is measured", "no node can send any of it")]
    outcomes: list[Outcome] = []
    for sent in _rounds(kinds):
        offers = [
            Offer(str(own[0]) if len(own) == 1 else f"{len(own)} classes of {flow} mixed", flow, own)
            for flow, own in zip(claim.flows, sent, strict=True)
        ]
        outcomes += run_offers(context.bench, offers, claim.total_kbps, mute=True)
        if failed := [outcome for outcome in outcomes if not outcome.holds]:
            return failed[:1]
    return outcomes


def _kinds(context: Context, flow: FlowClaim) -> list[Packet]:
    """One packet for each way in which the routers could treat the flow."""
    first: dict[object, Packet] = {}
    for choice in context.choose(flow):
        packet = choice.packet
        first.setdefault((packet.sender, packet.receivers, packet.to.version, choice.treatment), packet)
    packets = list(first.values())
    if len(packets) > _MOST_ALONE:
        context.marks["sampled", f"{flow} has over {_MOST_ALONE} classes, so a sample was measured"] = None
        random.Random(context.seed).shuffle(packets)
    return packets[:_MOST_MIXED]


def _rounds(kinds: Sequence[Sequence[Packet]]) -> Iterator[Sequence[Sequence[Packet]]]:
    """Mixed, two classes show that they share one limit. Alone, one shows that it does not escape it."""
    yield kinds
    most = max(map(len, kinds))
    for number in range(min(most, _MOST_ALONE)) if most > 1 else ():
        yield [[own[number % len(own)]] for own in kinds]
