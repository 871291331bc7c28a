"""Judges claims over the running configs, and over how they changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from orchestrator.evaluation.changes import Node, changes, outline
from orchestrator.evaluation.claims.context import Context
from orchestrator.evaluation.outcome import Outcome
from orchestrator.task.claims import ConfigClaim
from orchestrator.task.lines import covers, leads_to, names

Line = tuple[str, ...]

_SEQUENCE = re.compile(r"^(sequence )?\d+ (?=permit|deny|remark)")
_VTY = re.compile(r"line vty (\d+)(?: (\d+))?")
# They change nothing, whatever they say.
_COMMENT = re.compile(r"(neighbor \S+ |ip(v6)? prefix-list \S+ )?description |remark |alias |banner ")


def run_config(context: Context, claim: ConfigClaim) -> list[Outcome]:
    outcomes = [
        Outcome(not fault, f"{device}'s config {expected}", f"{device} {fault}" if fault else "it does")
        for device in claim.device or context.bench.task.topology.writable
        for expected, fault in check(claim, context.origin.configs[device], context.bench.config(device))
    ]
    return [outcome for outcome in outcomes if not outcome.holds][:1] or [
        Outcome(True, "the configs keep to their limits", "no line breaks them")
    ]


def check(claim: ConfigClaim, initial: str, final: str) -> Iterator[tuple[str, str | None]]:
    """What is expected, and the line that breaks it, if one does."""

    def looked_at(line: Line) -> bool:
        return not any(covers(each, line) for each in claim.but)

    def first(verb: str, lines: Iterator[Line]) -> str | None:
        return next((f"{verb} `{' > '.join(line)}`" for line in lines), None)

    added, removed = ([line for line in each if looked_at(line)] for each in _changed(initial, final))
    for verb, lines in (("added", added), ("removed", removed)) if claim.may_change else ():
        free = claim.may_change
        others = (line for line in lines if not any(covers(p, line) or leads_to(p, line) for p in free))
        yield f"changes in nothing but {_quoted(free)}", first(verb, others)
    for pattern in claim.never_add:
        yield f"gains no `{pattern}`", first("added", (line for line in added if covers(pattern, line)))
    for pattern in claim.keep:
        yield f"keeps each `{pattern}`", first("lost", (line for line in removed if covers(pattern, line)))
    for pattern, most in claim.most_changed.items():
        blocks = list(dict.fromkeys(line[0] for line in (*added, *removed) if covers(pattern, line)))
        fault = f"changed it in {_quoted(blocks)}" if len(blocks) > most else None
        yield f"changes `{pattern}` in at most {most} blocks", fault
    lines = list(filter(looked_at, _lines(final))) if claim.has or claim.lacks or claim.most_lines else []
    for pattern in claim.has:
        yield f"has `{pattern}`", None if any(covers(pattern, line) for line in lines) else "has no such line"
    for pattern in claim.lacks:
        yield f"has no `{pattern}`", first("has", (line for line in lines if covers(pattern, line)))
    for pattern, most in claim.most_lines.items():
        found = [line for line in lines if names(pattern, line)]
        yield f"has at most {most} of `{pattern}`", first(f"has {len(found)}, such as", iter(found[most:]))


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"`{text}`" for text in texts)


@lru_cache(maxsize=128)
def _changed(initial: str, final: str) -> tuple[list[Line], list[Line]]:
    """The lines that were added, and those that were removed."""
    found: tuple[list[Line], list[Line]] = [], []
    for change in changes(_outline(initial), _outline(final)) if initial != final else ():
        if not _COMMENT.match(change.path[-1].text):
            found[change.removed].append(tuple(_SEQUENCE.sub("", node.text) for node in change.path))
    return found


@lru_cache(maxsize=128)
def _lines(config: str) -> list[Line]:
    def below(node: Node, parents: Line) -> Iterator[Line]:
        for child in node.children:
            if not _COMMENT.match(child.text):
                yield (line := (*parents, _SEQUENCE.sub("", child.text)))
                yield from below(child, line)

    return list(below(_outline(config), ()))


@lru_cache(maxsize=128)
def _outline(config: str) -> Node:
    """With a block for each vty line, since IOS regroups them as they come to differ."""
    blocks = []
    for node in outline(config).children:
        vty = _VTY.fullmatch(node.text)
        for number in range(int(vty[1]), int(vty[2] or vty[1]) + 1) if vty else ():
            blocks.append(replace(node, text=f"line vty {number}", words=("line", "vty", str(number))))
        blocks += [node] * (not vty)
    return Node("", (), children=blocks)
