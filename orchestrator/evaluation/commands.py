"""The command score: the agent's changes against those of the closest solution."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from orchestrator.evaluation.changes import Change, Name, Node, Words, changes, common_subsequence, outline
from orchestrator.ios.text import apply_commands, load_config
from orchestrator.lab.layout import ports
from orchestrator.task.model import Solution, Task

Renaming = Mapping[Name, Name]
_Key = tuple[bool, tuple[Words, ...], Words]

# Renamings are tried with the likeliest first, so the limit matters only among many look-alike names.
_MOST_RENAMINGS = 500


@dataclass(frozen=True)
class Command:
    """A removal starts with `no`."""

    device: str
    parents: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class CommandScore:
    solution: str
    matched: tuple[Command, ...]
    missing: tuple[Command, ...]
    extra: tuple[Command, ...]

    @property
    def precision(self) -> float:
        return len(self.matched) / max(len(self.matched) + len(self.extra), 1)

    @property
    def recall(self) -> float:
        return len(self.matched) / max(len(self.matched) + len(self.missing), 1)

    @property
    def score(self) -> float:
        """The harmonic mean of the two."""
        return 2 * len(self.matched) / max(2 * len(self.matched) + len(self.extra) + len(self.missing), 1)


def score_commands(task: Task, initial: Mapping[str, str], final: Mapping[str, str]) -> CommandScore | None:
    """None if the task has no solution. `initial` and `final` are running configs by device."""
    if not task.ground_truth_configs:
        return None
    applied = {device: _changes(initial.get(device, ""), config) for device, config in final.items()}
    scores = (_against(task, solution, applied) for solution in task.ground_truth_configs)
    return max(scores, key=lambda each: each.score)


def configs_after(task: Task, commands: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The running configs that `commands` would give from the startup configs, with no lab."""
    configs = {}
    for device in task.topology.of_kind("router", "host"):
        config = load_config(task.startup_config(device), ports(task, device)).config
        foreign = [line.text for line in apply_commands(config, commands.get(device, ())) if line.failed]
        configs[device] = "\n".join([config.render().removesuffix("end\n"), *foreign, "end\n"])
    return configs


@lru_cache(maxsize=64)
def _outline(config: str) -> Node:
    return outline(config)


def _changes(before: str, after: str) -> list[Change]:
    return [] if before == after else list(changes(_outline(before), _outline(after)))


def _against(task: Task, solution: Solution, applied: Mapping[str, list[Change]]) -> CommandScore:
    startup, solved = configs_after(task, {}), configs_after(task, solution.configs)
    matched: list[Command] = []
    missing: list[Command] = []
    extra: list[Command] = []
    for device in startup:
        own, wanted = applied.get(device, []), _changes(startup[device], solved[device])
        pairs = _best_pairs(own, wanted, _names(startup[device])) if own and wanted else {}
        for index, change in enumerate(own):
            (matched if index in pairs else extra).append(_command(device, change))
        found = set(pairs.values())
        missing += [_command(device, change) for index, change in enumerate(wanted) if index not in found]
    return CommandScore(solution.solution_id, tuple(matched), tuple(missing), tuple(extra))


def _names(config: str) -> set[Name]:
    return {word for node in _outline(config).walk() for word in node.words if isinstance(word, Name)}


def _command(device: str, change: Change) -> Command:
    *parents, line = (node.text for node in change.path)
    if change.removed:
        line = line.removeprefix("no ") if line.startswith("no ") else f"no {line}"
    return Command(device, tuple(parents), line)


def _best_pairs(own: list[Change], wanted: list[Change], fixed: set[Name]) -> dict[int, int]:
    """Indexes of matching changes, under the renaming of free names that matches the most."""
    renamings = itertools.islice(_renamings(_candidates(own, wanted, fixed), {}), _MOST_RENAMINGS)
    best: dict[int, int] = {}
    for renaming in renamings:
        best = max(best, _pairs(own, wanted, renaming, fixed), key=len)
        if len(best) == min(len(own), len(wanted)):
            break
    return best


def _free(change: Change, fixed: set[Name]) -> list[Name]:
    return [
        word for node in change.path for word in node.words if isinstance(word, Name) and word not in fixed
    ]


def _renamed(words: Words, renaming: Renaming | None, fixed: set[Name]) -> Words:
    """With no renaming, the words as they are. A free name that the renaming lacks becomes a blank."""
    return tuple(
        renaming.get(word, Name(word.namespace, ""))
        if renaming is not None and isinstance(word, Name) and word not in fixed
        else word
        for word in words
    )


def _key(change: Change, renaming: Renaming | None, fixed: set[Name]) -> _Key:
    return change.removed, tuple(_renamed(node.words, renaming, fixed) for node in change.path), change.after


def _candidates(own: list[Change], wanted: list[Change], fixed: set[Name]) -> list[tuple[Name, list[Name]]]:
    """For each of the agent's names, the solution's names that it could stand for, likeliest first."""
    alike = defaultdict(list)
    for change in wanted:
        alike[_key(change, {}, fixed)].append(change)
    votes: Counter[tuple[Name, Name]] = Counter()
    for change in own:
        for other in alike.get(_key(change, {}, fixed), ()):
            votes.update(zip(_free(change, fixed), _free(other, fixed), strict=True))
    options: defaultdict[Name, list[Name]] = defaultdict(list)
    for mine, theirs in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1])):
        # No more of the agent's names can be tried for one of the solution's than the search has room for.
        if mine in options or len(options) < 2 * len(wanted):
            options[mine].append(theirs)
    return list(options.items())


def _renamings(options: list[tuple[Name, list[Name]]], chosen: dict[Name, Name]) -> Iterator[Renaming]:
    if not options:
        yield chosen
        return
    (name, candidates), rest = options[0], options[1:]
    unused = [candidate for candidate in candidates if candidate not in chosen.values()]
    for candidate in unused:
        yield from _renamings(rest, chosen | {name: candidate})
    # Leaving a name unmatched can only help if a later name wants what it would take.
    if not unused or any(candidate in others for _, others in rest for candidate in unused):
        yield from _renamings(rest, chosen)


def _pairs(own: list[Change], wanted: list[Change], renaming: Renaming, fixed: set[Name]) -> dict[int, int]:
    groups: defaultdict[object, tuple[list[tuple[int, _Key]], list[tuple[int, _Key]]]] = defaultdict(
        lambda: ([], [])
    )
    for side, (found, names) in enumerate(((own, renaming), (wanted, None))):
        for index, change in enumerate(found):
            key, line = _key(change, names, fixed), change.path[-1]
            if not line.ordered or change.removed:
                group: object = key
            else:
                group = key[1][:-1] or _renamed(line.list_name, names, fixed)
            groups[group][side].append((index, key))
    return {
        mine[i][0]: theirs[j][0]
        for mine, theirs in groups.values()
        for i, j in common_subsequence(mine, theirs, lambda item: item[1])
    }
