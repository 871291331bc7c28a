"""Guards from what a network can reach as it stands."""

import math

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.probes import run_probes
from orchestrator.lab.protocol import Lab
from orchestrator.task.addresses import IpAddress, interface_addresses
from orchestrator.task.model import Task, Testcase
from orchestrator.task.probe import Probe

# Guards run in every trial, so a large network gets an even sample of its pairs.
_MOST_PROBES = 300


def reachability_guards(lab: Lab, task: Task) -> tuple[Testcase, ...]:
    """For each device, a guard with the other devices that answer its ping."""
    lab.settle()
    bench = Bench(lab, task)
    targets = [(device, address) for device in bench.devices for address in _identities(task, device)]
    senders = list(dict.fromkeys(device for device, _ in targets))
    stride = max(1, math.ceil(len(senders) * len(targets) / _MOST_PROBES))
    guards = []
    for number, sender in enumerate(senders):
        others = [address for _, address in targets if sender not in bench.owners[address]]
        probes = [
            Probe.model_validate({"from": sender, "to": to}) for to in others[number % stride :: stride]
        ]
        outcomes = run_probes(bench, probes) if probes else []
        if delivered := tuple(
            probe for probe, outcome in zip(probes, outcomes, strict=True) if outcome.holds
        ):
            guards.append(Testcase(name=f"{sender} still reaches what it did", probes=delivered))
    lab.check()
    return tuple(guards)


def _identities(task: Task, device: str) -> list[IpAddress]:
    """One address for each IP version: a loopback's if there is one."""
    held = sorted(
        interface_addresses(task.startup_config(device)), key=lambda each: "Loopback" not in each[0]
    )
    return list({address.version: address.ip for _, address in reversed(held)}.values())
