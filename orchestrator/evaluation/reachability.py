"""Guards from what a network can reach as it stands."""

import math
from collections.abc import Iterator, Sequence
from ipaddress import ip_network

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims.choosing import Choice
from orchestrator.evaluation.claims.context import Context
from orchestrator.evaluation.claims.observing import observe
from orchestrator.evaluation.origin import Origin
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.addresses import interface_addresses
from orchestrator.task.claims import TrafficClaim
from orchestrator.task.homes import Homes
from orchestrator.task.model import Task, Testcase
from orchestrator.task.sets import IpNetwork

# Guards run in every trial, so a large network gets an even sample of its pairs.
_MOST_LAN_PAIRS, _MOST_PINGS = 2500, 300


def reachability_guards(lab: Lab, task: Task) -> tuple[Testcase, ...]:
    """For each device, a guard with where its LANs' traffic is delivered, and who answers its ping."""
    lab.settle()
    context, homes = Context(Bench(lab, task), Origin(task, LabSettings())), Homes(task)
    devices = context.bench.devices
    lans = {lan: device for device in reversed(devices) for lan in homes.lans_of(device)}
    identities = {address: device for device in devices for address in _identities(task, device)}
    claims = [*_claims(context, lans, _MOST_LAN_PAIRS), *_claims(context, identities, _MOST_PINGS, "icmp")]
    lab.check()
    return tuple(
        Testcase(name=f"{device} still reaches what it did", traffic=own)
        for device in devices
        if (own := tuple(claim for sender, claim in claims if sender == device))
    )


def _claims(
    context: Context, ends: dict[IpNetwork, str], most: int, *protocol: str
) -> Iterator[tuple[str, TrafficClaim]]:
    def claim(source: IpNetwork, targets: Sequence[IpNetwork], expect: str = "delivered") -> TrafficClaim:
        keys = {"source": _text(source), "to": list(map(_text, targets)), "expect": expect}
        return TrafficClaim.model_validate(keys | ({"protocol": protocol} if protocol else {}))

    stride = max(1, math.ceil(len(ends) ** 2 / most))
    for number, (source, device) in enumerate(ends.items()):
        others = [end for end in ends if end.version == source.version and ends[end] != device]
        context.marks.clear()
        chosen = {end: context.choose(claim(source, [end])) for end in others[number % stride :: stride]}
        delivered = _delivered(context.bench, [choice for own in chosen.values() for choice in own])
        reached = [end for end, own in chosen.items() if delivered.intersection(own)]
        # A mark says that only a sample was sent, which does not speak for the rest.
        whole = [end for end in reached if delivered.issuperset(chosen[end]) and not context.marks]
        if whole:
            yield device, claim(source, whole)
        if partly := [end for end in reached if end not in whole]:
            yield device, claim(source, partly, "still_delivered")


def _delivered(bench: Bench, choices: Sequence[Choice]) -> set[Choice]:
    seen = observe(bench, choices, lambda _: True)
    return {choice for choice, fates in seen.items() if all(fate.delivered for fate in fates)}


def _identities(task: Task, device: str) -> list[IpNetwork]:
    """One address for each IP version: a loopback's if there is one."""
    held = sorted(
        interface_addresses(task.startup_config(device)), key=lambda each: "Loopback" not in each[0]
    )
    routable = (address for _, address in reversed(held) if not address.is_link_local)
    return list({address.version: ip_network(address.ip) for address in routable}.values())


def _text(end: IpNetwork) -> str:
    return str(end.network_address if end.num_addresses == 1 else end)
