"""Cuts a solution down to the lines without which it fails."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from orchestrator.evaluation.changes import changes, outline
from orchestrator.evaluation.commands import configs_after
from orchestrator.task.model import Task

Configs = dict[str, tuple[str, ...]]
# Each line with its device.
Lines = tuple[tuple[str, str], ...]

_LONGEST_BLOCK = 60


def pruned(
    task: Task, configs: Mapping[str, Sequence[str]], solves: Callable[[Configs], bool]
) -> Configs | None:
    """None if the whole does not solve the task. `solves` boots a lab, so it is asked as seldom as can be."""
    passes = cache(lambda lines: solves(_configs(lines)))
    effect = _Effect(task)
    lines = tuple((device, line) for device, own in configs.items() for line in own)
    # Mistakes that were undone, looks and saves go first, and all at once.
    bare = _reduced(lines, effect, lambda rest: effect.of(rest) == effect.of(lines))
    start = next((each for each in (bare, lines) if passes(each)), None)
    return None if start is None else _configs(_reduced(start, effect, passes))


class _Effect:
    """What lines change in the startup configs, worked out with no lab."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._outline = cache(outline)
        self._before = configs_after(task, {})
        self._on = cache(self._on_device)

    def of(self, lines: Lines) -> frozenset[object]:
        return frozenset().union(*(self._on(device, own) for device, own in _configs(lines).items()))

    def _on_device(self, device: str, lines: tuple[str, ...]) -> frozenset[object]:
        after = self._outline(configs_after(self._task, {device: lines})[device])
        return frozenset(
            (device, change.removed, tuple(node.words for node in change.path))
            for change in changes(self._outline(self._before[device]), after)
        )


def _reduced(lines: Lines, effect: _Effect, acceptable: Callable[[Lines], bool]) -> Lines:
    """Until no cut is left, since a list is needless only once the line that applies it has gone."""
    while True:
        kept = set(range(len(lines)))
        for places in _cuts(lines, effect):
            rest = _only(lines, kept - places)
            if (
                rest
                and kept & places
                and effect.of(rest) <= effect.of(_only(lines, kept))
                and acceptable(rest)
            ):
                kept -= places
        if len(kept) == len(lines):
            return lines
        lines = _only(lines, kept)


def _cuts(lines: Lines, effect: _Effect) -> Iterator[set[int]]:
    """Each line, with as many after it as would otherwise lose their parent. Then the lines of one kind."""
    whole, everything = effect.of(lines), set(range(len(lines)))
    for start in reversed(range(len(lines))):
        for end in range(start + 1, min(start + _LONGEST_BLOCK, len(lines)) + 1):
            if effect.of(_only(lines, everything.difference(range(start, end)))) <= whole:
                yield set(range(start, end))
                break
    # A setting that two neighbours share, such as a password, can only go from both.
    kinds = [re.sub(r"\S*\d\S*", "", line).split() for _, line in lines]
    for _, group in groupby(sorted(everything, key=kinds.__getitem__), kinds.__getitem__):
        if len(places := set(group)) > 1:
            yield places


def _only(lines: Lines, places: set[int]) -> Lines:
    return tuple(lines[place] for place in sorted(places))


def _configs(lines: Lines) -> Configs:
    return {device: tuple(line for _, line in own) for device, own in groupby(lines, lambda each: each[0])}
