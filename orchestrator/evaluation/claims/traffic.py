"""Judges claims over sets of traffic."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from ipaddress import ip_address

from orchestrator.evaluation.bench import VTY_PORTS
from orchestrator.evaluation.claims.choosing import BGP_PORT, Choice
from orchestrator.evaluation.claims.context import Context
from orchestrator.evaluation.claims.observing import Fates, observe
from orchestrator.evaluation.exchange import Fate
from orchestrator.evaluation.outcome import Outcome
from orchestrator.task.addresses import IpAddress
from orchestrator.task.claims import SAME, TrafficClaim
from orchestrator.task.homes import UNLEASED
from orchestrator.task.probe import dscp_name
from orchestrator.task.sets import dscp_span, networks
from orchestrator.task.topology import Topology

# A burst of classes can fill a queue or empty a policer, so what fails in one is tried again in a few.
_AGAIN_AT_ONCE, _REFILL_SECONDS = 4, 0.03
_EXPECTATIONS = {
    "any": "",
    "unanswered": "never answered",
    "unchanged": "fares as it did before",
    "still_delivered": "delivered if it was before",
}


@dataclass(eq=False)
class _Check:
    """One direction of one claim."""

    owner: int
    claim: TrafficClaim
    choices: list[Choice]
    # Whether the network as it was has a say.
    compares: bool
    # The classes that have failed once, each with what was seen.
    doubts: list[tuple[Choice, str]] = field(default_factory=list)


def run_traffic(context: Context, claims: Sequence[tuple[int, TrafficClaim]]) -> dict[int, list[Outcome]]:
    """Each claim comes with a number for its testcase, which is left at its first failure."""
    checks = []
    for owner, each in ((owner, each) for owner, claim in claims for each in claim.directions()):
        compares = each.expect == "unchanged" or each.same_path
        checks.append(_Check(owner, each, context.choose(each, and_before=compares), compares))
    _judge(context, {check: check.choices for check in checks})
    # Only what is not delivered now need be asked of the network as it was.
    lost = [check for check in checks if check.doubts and check.claim.compares and not check.compares]
    for check in lost:
        check.choices, check.compares = context.choose(check.claim, and_before=True), True
    _judge(context, {check: check.choices for check in lost})
    failures = _confirmed(context, checks)
    outcomes: dict[int, list[Outcome]] = {owner: [] for owner, _ in claims}
    for check in checks:
        expected = f"{check.claim}: {_expectation(check.claim)}"
        if check in failures:
            outcomes[check.owner].append(Outcome(False, expected, failures[check]))
        else:
            held = f"held for each class of {check.claim}" if check.choices else "no node can send any of it"
            outcomes[check.owner].append(Outcome(bool(check.choices), expected, held))
    return outcomes


def _confirmed(context: Context, checks: Sequence[_Check]) -> dict[_Check, str]:
    failures: dict[int, tuple[_Check, str]] = {}
    while doubted := {c.owner: c for c in reversed(checks) if c.doubts and c.owner not in failures}:
        # A packet that got in has got in, whatever becomes of the next.
        uncertain = [
            check for check in doubted.values() if check.claim.expect not in ("blocked", "unanswered")
        ]
        rest = {check: check.doubts[_AGAIN_AT_ONCE:] for check in uncertain}
        time.sleep(_REFILL_SECONDS * bool(uncertain))
        _judge(context, {c: [each for each, _ in c.doubts[:_AGAIN_AT_ONCE]] for c in uncertain}, again=True)
        for owner, check in doubted.items():
            if check.doubts:
                failures[owner] = check, check.doubts[0][1]
            else:
                check.doubts = rest[check]
    return dict(failures.values())


def _judge(context: Context, due: dict[_Check, list[Choice]], *, again: bool = False) -> None:
    """Sets each check's doubts."""
    compared = [choice for check, choices in due.items() if check.compares for choice in choices]
    before = context.origin.fates(context.state, compared, again=again)

    def is_awaited(check: _Check, choice: Choice) -> bool:
        if check.compares:
            return all(fate.delivered for fate in before[choice])
        return check.claim.expect in ("delivered", "still_delivered")

    awaited = {choice for check, choices in due.items() for choice in choices if is_awaited(check, choice)}
    seen = observe(context.bench, (each for own in due.values() for each in own), awaited.__contains__)
    topology = context.bench.task.topology
    for check, choices in due.items():
        found = (
            (choice, _fault(topology, check.claim, seen[choice], before[choice] if check.compares else None))
            for choice in choices
        )
        check.doubts = [(choice, fault) for choice, fault in found if fault]


def _fault(topology: Topology, claim: TrafficClaim, fates: Fates, before: Fates | None) -> str | None:
    def account(fate: Fate) -> str:
        shared = len({(each.delivered, way) for each in fates for way in each.ways}) > 1 and len(fates) > 1
        return f"{fate.packet}: {'on one of several equal-cost paths, ' * shared}{fate}"

    for fate in fates:
        if not (before or _is_as_expected(claim, fate)):
            return _unleased(fate) or account(fate)
        if (detail := next(_strays(topology, claim, fate), None)) is not None:
            return account(fate) + detail
    if not before or (claim.expect == "still_delivered" and not all(each.delivered for each in before)):
        return None
    now, then = ({_summary(claim, fate): fate for fate in each} for each in (fates, before))
    if now.keys() == then.keys():
        return None
    new = next((fate for key, fate in now.items() if key not in then), fates[0])
    old = next((fate for key, fate in then.items() if key not in now), before[0])
    return f"{account(new)}; before the change it was {old}"


def _unleased(fate: Fate) -> str | None:
    packet = fate.packet
    for address, node in ((packet.source, packet.sender), (packet.to, packet.receivers[0])):
        if address and address in UNLEASED:
            return f"{packet.protocol} from {packet.sender}: DHCP has given {node} no address"
    return None


def _is_as_expected(claim: TrafficClaim, fate: Fate) -> bool:
    if claim.expect == "blocked":
        return not fate.arrivals
    if claim.expect == "unanswered":
        return not (fate.arrivals and fate.answered)
    return claim.expect == "any" or fate.delivered


def _strays(topology: Topology, claim: TrafficClaim, fate: Fate) -> Iterator[str]:
    """For each way in which its path or its headers break the claim, what the account leaves out."""
    through, avoiding = list(map(topology.hop, claim.through)), set(map(topology.hop, claim.avoiding))
    must_pass = (
        fate.ways_there if claim.expect in ("delivered", "still_delivered", "unchanged") else fate.ways
    )
    if through and not (all(way.passes(through) for way in must_pass) and (must_pass or claim.compares)):
        yield ""
    yield from (f"; it touched {hop}" for way in fate.ways for hop in way.hops if hop in avoiding)
    through, avoiding = (
        list(map(topology.hop, claim.back_through)),
        set(map(topology.hop, claim.back_avoiding)),
    )
    # A router's own services answer with nothing that a tap knows. Other ports show that path.
    is_own_service = fate.delivered and fate.connects and fate.packet.port in (*VTY_PORTS, BGP_PORT)
    if (through or avoiding) and fate.two_way and not (fate.ways_back or is_own_service):
        yield "; no answer was seen on its way back"
    for way in fate.ways_back:
        if not way.passes(through) or avoiding.intersection(way.hops):
            yield f"; the answer came over {way}"
    packet = fate.packet
    marks = [(packet.dscp,) * 2 if text == SAME else dscp_span(text) for text in claim.dscp_seen]
    for arrival in fate.arrivals:
        if not _is_allowed(arrival.source, packet.source, claim.source_seen):
            yield ""
        if not _is_allowed(arrival.destination, packet.to, claim.target_seen):
            yield f"; it arrived at {arrival.destination}"
        if marks and not any(low <= arrival.dscp <= last for low, last in marks):
            yield ""
    for link in map(topology.link, claim.marked_on):
        for dscp in (way.marks[link] for way in fate.ways if link in way.marks):
            if not any(low <= dscp <= last for low, last in marks):
                yield f"; on {link} it had DSCP {dscp_name(dscp)}"


def _is_allowed(seen: str, sent: IpAddress | None, allowed: Sequence[str]) -> bool:
    address = ip_address(seen)
    return not allowed or any(
        address == sent if text == SAME else any(address in each for each in networks(text))
        for text in allowed
    )


def _summary(claim: TrafficClaim, fate: Fate) -> tuple[object, ...]:
    """What must be alike before and after, whichever packet of its class this is."""
    packet = fate.packet
    ways = frozenset(fate.ways_there) if claim.same_path else None
    if claim.expect == "still_delivered":
        return fate.delivered, ways
    headers = frozenset(
        (
            None if ip_address(each.source) == packet.source else each.source,
            None if ip_address(each.destination) == packet.to else each.destination,
            each.port,
            each.dscp,
        )
        for each in fate.arrivals
    )
    return fate.delivered, frozenset(fate.taken_by), headers, ways


def _expectation(claim: TrafficClaim) -> str:
    words = [_EXPECTATIONS.get(claim.expect, claim.expect)]
    parts = (
        ("at", claim.receiver, " or "),
        ("through", claim.through, " then "),
        ("avoiding", claim.avoiding, " and "),
        ("answered through", claim.back_through, " then "),
        ("answered avoiding", claim.back_avoiding, " and "),
        ("from", claim.source_seen, " or "),
        ("addressed to", claim.target_seen, " or "),
        ("with DSCP", claim.dscp_seen, " or "),
        ("marked so on", claim.marked_on, " and "),
    )
    words += [f"{label} {joint.join(values)}" for label, values, joint in parts if values]
    return ", ".join(filter(None, [*words, "on the same path" * claim.same_path]))
