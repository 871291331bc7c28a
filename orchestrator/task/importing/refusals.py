"""Tells of the lines that the open router refuses, without their values: any of those may be a secret."""

from collections import defaultdict
from collections.abc import Mapping

from orchestrator.ios.grammar import grammar, starts
from orchestrator.ios.text import load_config
from orchestrator.task.importing.sifting import without_refused_bodies

_GAP = "..."


def refusals(configs: Mapping[str, str]) -> list[str]:
    """A note for each kind of line, with the places that have it."""
    places: defaultdict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    for node, config in configs.items():
        for line in load_config("\n".join(without_refused_bodies(config))).lines:
            if line.failed:
                places[line.verdict, _keywords(line.text)].setdefault(node, []).append(str(line.number))
    notes = []
    for (verdict, keywords), numbers in places.items():
        reason = "does not support" if verdict == "unsupported" else "does not recognise"
        what = "a command" if keywords == _GAP else f"`{keywords}`"
        where = "; ".join(f"{node}, line {', '.join(own)}" for node, own in numbers.items())
        notes.append(f"the open router {reason} {what}, so it is left out with any lines beneath ({where})")
    return notes


def _keywords(line: str) -> str:
    """Those of the line's first words that the grammar has as keywords at their place."""
    words = line.lower().split()
    shown = [words.pop(0)] if words[:1] == ["no"] else []
    atoms = [atom for mode in grammar().modes for _, atom in starts(mode)]
    for word in words:
        fitting = [atom for atom in atoms if atom.folded == word]
        shown += [word] if fitting else [_GAP] * (shown[-1:] != [_GAP])
        values = (atom for atom in atoms if atom.value and atom.value.span != "rest" and shown != [_GAP])
        atoms = list(dict.fromkeys(after for atom in fitting or values for after in atom.follow))
    return " ".join(shown)
