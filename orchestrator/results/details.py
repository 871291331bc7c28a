"""One trial as the report shows it: bounded in size, with its configs diffed and its links parsed."""

import difflib
import math
from collections.abc import Sequence
from typing import Any

from orchestrator.results.model import Artefacts, Trial
from orchestrator.results.stored import trial_directory

LONGEST_TEXT = 20_000
LONGEST_CONFIG = 200_000
MOST_ITEMS = 1_000
DEEPEST = 12


class Details:
    """Describes trials, keeping one copy of each config that they share."""

    def __init__(self) -> None:
        self.configs: dict[str, int] = {}
        self._diffs: dict[tuple[str, str], list[str]] = {}

    def describe(self, trial: Trial, artefacts: Artefacts, *, has_files: bool) -> object:
        task: dict[str, Any] = artefacts.task
        topology = task.get("topology") or {}
        nodes = [str(node) for node in topology.get("nodes", [])]
        description = {
            **trial.model_dump(),
            "directory": trial_directory(trial),
            "has_files": has_files,
            "title": task.get("task_name"),
            "intents": task.get("intents", []),
            "nodes": nodes,
            "kinds": topology.get("kinds") or {},
            "links": [ends for link in topology.get("links", []) if (ends := _ends(str(link), nodes))],
            "known_reasoning": _known_reasoning(trial, task),
            "transcript": [
                entry.model_dump(exclude={"request"}, exclude_none=True)
                for entry in artefacts.transcript[:MOST_ITEMS]
            ],
            "entries": len(artefacts.transcript),
            "devices": [self._device(name, artefacts) for name in artefacts.initial | artefacts.final],
            "logs": artefacts.logs,
        }
        return _bounded(description)

    def _device(self, name: str, artefacts: Artefacts) -> dict[str, object]:
        before = artefacts.initial.get(name, artefacts.final.get(name, ""))
        after = artefacts.final.get(name, before)
        if (before, after) not in self._diffs:
            self._diffs[before, after] = [] if before == after else _diff(before, after)
        config = self.configs.setdefault(_clipped(after, LONGEST_CONFIG), len(self.configs))
        return {"name": name, "diff": self._diffs[before, after], "config": config}


def _known_reasoning(trial: Trial, task: dict[str, Any]) -> object:
    closest = trial.reasoning.solution if trial.reasoning else None
    solutions = [known for known in task.get("ground_truth_configs") or [] if isinstance(known, dict)]
    chosen = [known for known in solutions if known.get("solution_id") == closest] or solutions
    return chosen[0].get("reasoning") if chosen else None


def _ends(link: str, nodes: Sequence[str]) -> list[tuple[str, str]] | None:
    """Parsed here, not by the task model, so that a stored task never has to meet a later version's rules."""
    ends = []
    for end in map(str.strip, link.split("<->")):
        named = [node for node in nodes if end.startswith((f"{node} ", f"{node}:"))]
        if not named:
            return None
        node = max(named, key=len)
        ends.append((node, end[len(node) :].strip(" :")))
    return ends if len(ends) == 2 else None


def _with_parents(config: str) -> list[tuple[str, ...]]:
    paths: list[tuple[str, ...]] = []
    for line in config.splitlines():
        if line.strip() in ("", "!") or line.startswith("Current configuration"):
            continue
        depth = len(line) - len(line.lstrip())
        above = paths[-1] if paths else ()
        paths.append((*(parent for parent in above if len(parent) - len(parent.lstrip()) < depth), line))
    return paths


def _diff(before: str, after: str) -> list[str]:
    """Added and removed lines, each under its parents, since a line means little without them."""
    old, new = _with_parents(before), _with_parents(after)
    lines: list[str] = []
    shown: tuple[str, ...] = ()
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        for sign, paths in (("-", old[old_start:old_end]), ("+", new[new_start:new_end])):
            for path in paths:
                lines += [f" {path[n]}" for n in range(len(path) - 1) if path[: n + 1] != shown[: n + 1]]
                lines.append(sign + path[-1])
                shown = path
    return lines


def _clipped(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    gap = f"\n[{len(text) - longest:,} characters are left out here; the run folder has them]\n"
    return text[: longest // 2] + gap + text[-longest // 2 :]


def _bounded(value: object, depth: int = 0) -> object:
    """A flooding agent must not swell the report, nor a NaN stop the browser from parsing it."""
    if isinstance(value, str):
        return _clipped(value, LONGEST_TEXT)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if not isinstance(value, dict | list | tuple):
        return value
    if depth > DEEPEST:
        return "[nested too deeply to show]"
    if isinstance(value, dict):
        return {key: _bounded(item, depth + 1) for key, item in value.items()}
    return [_bounded(item, depth + 1) for item in value]
