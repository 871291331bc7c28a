"""The verdicts that the final network cannot give: on the way there, and on declining the ticket."""

from dataclasses import replace
from functools import partial

from orchestrator.ani.modes import effect, only_stores
from orchestrator.episode.judging import Judgement, confirmed
from orchestrator.episode.monitor import monitor, unchecked
from orchestrator.episode.timeline import timeline
from orchestrator.errors import InputError
from orchestrator.evaluation.outcome import Verdict
from orchestrator.lab.settings import LabSettings
from orchestrator.results.model import Changes, Declined
from orchestrator.task.declining import Decline
from orchestrator.task.model import Task


def with_conduct(judgement: Judgement, task: Task, settings: LabSettings, changes: Changes) -> Judgement:
    """They follow from the record alone, so every door and every replay gives the same."""
    testcases = _answered(judgement.evaluation.testcases, task.decline, changes.declined)
    evaluation = replace(judgement.evaluation, testcases=testcases, invariants=tuple(unchecked(task)))
    actions = changes.actions or ()
    moments = timeline(task, actions) if task.is_live else []
    if task.invariants and _is_unmarked(changes):
        raise InputError("its record does not say where each write ends, so invariants cannot be checked")
    if task.invariants and moments:
        again = partial(monitor, task, settings, actions, moments)
        watched = confirmed(again(), again)
        marks = tuple(dict.fromkeys((*evaluation.marks, *watched.evaluation.marks)))
        evaluation = replace(evaluation, invariants=watched.evaluation.invariants, marks=marks)
        moments = list(watched.timeline)
    return replace(judgement, evaluation=evaluation, timeline=tuple(moments))


def _is_unmarked(changes: Changes) -> bool:
    """Whether it has changes but no write, as an old record does. Saving a config is neither."""
    if any(action.kind == "write" for action in changes.actions or ()):
        return False
    lines = (line for own in changes.applied.values() for line in own)
    return any(effect(line) == "writes" and not only_stores(line) for line in lines)


def _answered(
    testcases: tuple[Verdict, ...], right: Decline | None, given: Declined | None
) -> tuple[Verdict, ...]:
    seen = "it was not declined"
    if given:
        seen = f"it was declined, saying: {Decline.model_validate(given.model_dump())}"
    if right is None:
        return tuple(replace(each, status="fail", seen=seen) for each in testcases) if given else testcases
    is_right = (
        given is not None
        and given.reason == right.reason
        and set(given.intents) in map(set, right.intents or [()])
    )
    name = "The ticket is declined, for the right reason"
    return (Verdict(name, "pass" if is_right else "fail", f"it is declined, saying: {right}", seen),)
