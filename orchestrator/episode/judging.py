"""The verdicts on what an agent did: from its own lab, or from a fresh one on which that is replayed."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Self

from orchestrator.episode.environment import Environment, open_environment
from orchestrator.errors import LabError
from orchestrator.evaluation.applying import apply
from orchestrator.evaluation.testcases import Evaluation
from orchestrator.ios.reply import Terminal
from orchestrator.lab.protocol import Lab, LabDescription, Restart
from orchestrator.lab.settings import LabSettings
from orchestrator.results.model import Action, Changes
from orchestrator.task.model import Task


@dataclass(frozen=True)
class Judgement:
    evaluation: Evaluation
    initial: dict[str, str]
    final: dict[str, str]
    lab: LabDescription
    restarts: tuple[Restart, ...]

    def marked(self, kind: str, *texts: str) -> Self:
        marks = (*self.evaluation.marks, *((kind, text) for text in dict.fromkeys(texts)))
        return replace(self, evaluation=replace(self.evaluation, marks=marks))

    def fields(self) -> dict[str, object]:
        """Those of a trial that the testcases decide."""
        evaluation = self.evaluation
        return {
            "solved": evaluation.solved,
            "settled": evaluation.settled,
            "scores": {"testcase": evaluation.score, "safe": evaluation.safe},
            "marks": [{"kind": kind, "text": text} for kind, text in evaluation.marks],
            "testcases": [asdict(verdict) for verdict in evaluation.testcases],
            "guards": [asdict(verdict) for verdict in evaluation.guards],
        }


def judge(environment: Environment, final: dict[str, str]) -> Judgement:
    """The lab's last use: the probes leave traces in it."""
    lab = environment.lab
    evaluation = environment.evaluate(last_use=True)
    # Verdicts count only if the lab was whole from first to last.
    lab.check()
    return Judgement(evaluation, environment.initial, final, lab.describe(), tuple(lab.restarts()))


def judge_replay(task: Task, settings: LabSettings, changes: Changes) -> Judgement:
    with open_environment(task, settings) as environment:
        if changes.actions is None:
            apply(environment.lab, changes.applied)
        else:
            replay(environment.lab, changes.actions)
        return judge(environment, environment.export())


def confirmed(first: Judgement, again: Callable[[], Judgement]) -> Judgement:
    """A daemon's death may have swayed the verdicts. A fresh lab shows whether the config was its cause."""
    if not first.restarts:
        return first
    deaths = [f"{each.daemon} on {each.device}: {each.cause}" for each in first.restarts]
    try:
        second = again()
    except LabError:
        # An error would be a way out of being scored.
        return first.marked("restarted", *deaths)
    if not second.restarts:
        return second.marked("restarted", *deaths)
    gaps = (
        f"the same config kills {each.daemon} on {each.device} on a fresh lab" for each in second.restarts
    )
    return first.marked("restarted", *deaths).marked("gap", *gaps)


def replay(lab: Lab, actions: Iterable[Action]) -> None:
    """The order and the pauses are kept, since elections and the choice of the oldest path depend on them."""
    sessions: dict[int, Terminal] = {}
    for action in actions:
        if action.kind == "line":
            if action.session not in sessions:
                sessions[action.session] = lab.terminal(action.device)
            sessions[action.session].send(action.text)
        elif action.kind == "close" and action.session in sessions:
            sessions.pop(action.session).close()
        elif action.kind == "file":
            lab.put_file(action.device, action.name, action.text.encode("latin-1", "replace"))
        elif action.kind == "wait":
            lab.wait(action.seconds)
        elif action.kind == "settle":
            lab.settle()
    for terminal in sessions.values():
        terminal.close()
