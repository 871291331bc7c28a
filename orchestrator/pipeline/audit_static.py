"""What can be found wrong with a task without a lab."""

from collections.abc import Iterator

from orchestrator.errors import InputError
from orchestrator.evaluation.commands import configs_after
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.lab.layout import ports
from orchestrator.task.addresses import owners
from orchestrator.task.model import Solution, Task, Testcase
from orchestrator.task.probe import Load, Probe
from orchestrator.task.variants import variant

_SEEDS = (1, 2, 3)


def problems(task: Task) -> list[str]:
    found = list(_refused_lines(task))
    for testcase in task.testcases + task.guards:
        found += [f"{testcase.title!r}: {problem}" for problem in _of_probes(task, testcase)]
    for solution in task.ground_truth_configs:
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


def _of_solution(task: Task, solution: Solution) -> Iterator[str]:
    for node in solution.configs:
        if task.topology.is_closed(node):
            yield f"{node} is closed to an agent's writes"
    if configs_after(task, solution.configs) == configs_after(task, {}):
        yield "it changes nothing"


def _of_probes(task: Task, testcase: Testcase) -> Iterator[str]:
    kinds = {probe.expect if isinstance(probe, Probe) else "delivered" for probe in testcase.probes}
    if kinds == {"blocked"} and testcase in task.testcases:
        yield "every probe is blocked, so cutting the network would pass; add one that is delivered"
    known = owners(task) if testcase.probes else {}
    for traffic in testcase.samples():
        if traffic.to not in known and not traffic.receiver:
            yield f"no interface has {traffic.to}, so any node could take it in; name the `receiver`"
    for flow in (flow for probe in testcase.probes if isinstance(probe, Load) for flow in probe.flows):
        if flow.delivered_kbps and 1.5 * (flow.delivered_kbps.max or 0) > flow.offered_kbps:
            yield f"{flow}: offer at least 1.5 times the most that may be delivered, or a limit will not show"


def _of_variants(task: Task) -> Iterator[str]:
    for seed in _SEEDS:
        try:
            broken = next(_refused_lines(variant(task, seed)), None)
        except InputError as error:
            broken = str(error)
        if broken:
            yield f"at seed {seed}, {broken}; adjust `variation`"
            return
