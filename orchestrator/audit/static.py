"""What can be found wrong with a task without a lab."""

from collections.abc import Iterator

from orchestrator.errors import InputError
from orchestrator.evaluation.claims.choosing import Knowledge, choose
from orchestrator.evaluation.claims.cuts import cuts_of
from orchestrator.evaluation.claims.load import homeless
from orchestrator.evaluation.commands import configs_after
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.lab.layout import ports
from orchestrator.task.addresses import dhcp_clients, owners
from orchestrator.task.claims import FlowClaim
from orchestrator.task.homes import Homes
from orchestrator.task.model import Solution, Task, Testcase
from orchestrator.task.probe import Flow, Probe
from orchestrator.task.sets import is_address, networks
from orchestrator.task.testcase import invisible_hops
from orchestrator.task.variants import variant

_SEEDS = (1, 2, 3)


def problems(task: Task) -> list[str]:
    found = [*_refused_lines(task), *_of_events(task)]
    for testcase in task.checks:
        found += [f"{testcase.title!r}: {problem}" for problem in _of_probes(task, testcase)]
        found += [f"{testcase.title!r}: {problem}" for problem in _of_claims(task, testcase)]
    for solution in task.ground_truth_configs if not task.decline else ():
        found += [f"solution {solution.solution_id}: {problem}" for problem in _of_solution(task, solution)]
    return found or list(_of_variants(task))


def _refused_lines(task: Task) -> Iterator[str]:
    for device in task.topology.of_kind("router", "host"):
        for line in load_config(task.startup_config(device)).lines:
            if line.verdict == "invalid" or (line.failed and not task.drop_unsupported):
                where = f"startup config of {device}, line {line.number}"
                yield f"{where}: `{line.text.strip()}` is {line.verdict}"
        for solution in task.ground_truth_configs:
            config = load_config(task.startup_config(device), ports(task, device)).config
            for line in apply_commands(config, solution.configs.get(device, ())):
                if line.failed:
                    reason = line.message.strip().rpartition("\n")[2]
                    yield f"solution {solution.solution_id}, on {device}: `{line.text.strip()}`: {reason}"


def _of_events(task: Task) -> Iterator[str]:
    for index, event in enumerate(task.events):
        for device, lines in event.configs.items():
            before = task.after(task.events[:index]).startup_config(device)
            for line in apply_commands(load_config(before, ports(task, device)).config, lines):
                if line.failed:
                    yield f"event {event.title!r}, on {device}: `{line.text.strip()}` is {line.verdict}"


def _of_solution(task: Task, solution: Solution) -> Iterator[str]:
    for node in solution.configs:
        if task.topology.is_closed(node):
            yield f"{node} is closed to an agent's writes"
    if configs_after(task, solution.configs) == configs_after(task, {}):
        yield "it changes nothing"


def _of_probes(task: Task, testcase: Testcase) -> Iterator[str]:
    kinds: set[str] = {each.expect if isinstance(each, Probe) else "delivered" for each in testcase.probes}
    kinds |= {claim.expect.replace("unanswered", "blocked") for claim in testcase.traffic}
    if kinds == {"blocked"} and not (testcase.rates or testcase.routes) and testcase in task.testcases:
        yield "all its traffic is blocked, so cutting the network would pass; add some that is delivered"
    yield from (reason for _, reason in invisible_hops(testcase, task.topology))
    known = owners(task) if testcase.probes else {}
    for traffic in testcase.samples():
        if traffic.to not in known and not traffic.receiver:
            yield f"no interface has {traffic.to}, so any node could take it in; name the `receiver`"
    flows: list[Flow | FlowClaim] = [flow for claim in testcase.rates for flow in claim.flows]
    for flow in flows + [each for each in testcase.samples() if isinstance(each, Flow)]:
        if flow.delivered_kbps and 1.5 * (flow.delivered_kbps.max or 0) > flow.offered_kbps:
            yield f"{flow}: offer at least 1.5 times the most that may be delivered, or a limit will not show"


def _of_claims(task: Task, testcase: Testcase) -> Iterator[str]:
    """A part of a set that no node stands for is passed over, which must not go unnoticed."""
    homes, known = Homes(task).with_leases(dict.fromkeys(dhcp_clients(task))), Knowledge(cuts_of(()))
    for text in dict.fromkeys(text for claim in testcase.load for text in homeless(homes, claim)):
        yield f"no node has any address of {text}; give a demand the LAN of a host, or a router's loopback"
    for scope in testcase.scopes():
        packets = [choice.packet for choice in choose(task, homes, scope, known)[0]]
        if not packets:
            yield f"no node can send any {scope}; name `from` or `receiver`, or add a host"
        for key in ("source", "to") if packets else ():
            for text in filter(is_address, getattr(scope, key)):
                held = (
                    address
                    for lan in homes.lans
                    for address in networks(text)
                    if lan.own.network.overlaps(address)
                )
                sent = (getattr(packet, key) in network for packet in packets for network in networks(text))
                if not any(sent) and not next(held, None):
                    yield f"no node has any address of {text}; name `from` or `receiver`, or leave it out"


def _of_variants(task: Task) -> Iterator[str]:
    for seed in _SEEDS:
        try:
            broken = next(_refused_lines(variant(task, seed)), None)
        except InputError as error:
            broken = str(error)
        if broken:
            yield f"at seed {seed}, {broken}; adjust `variation`"
            return
