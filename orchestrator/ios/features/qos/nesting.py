"""Maps that name other maps of their kind. The running config must define the inner one first."""

from collections.abc import Callable

from orchestrator.ios.command import Rejected
from orchestrator.ios.tree import Entry

MAX_DEPTH = 3


def rank_by_depth(maps: list[Entry], inner: Callable[[Entry], list[str]]) -> None:
    """Raises Rejected for a loop, which is as deep as can be."""
    names = {each.args["name"]: inner(each) for each in maps}
    depths = dict.fromkeys(names, 1)
    for _ in range(MAX_DEPTH):
        depths = {name: 1 + max((depths[each] for each in some), default=0) for name, some in names.items()}
    if any(depth > MAX_DEPTH for depth in depths.values()):
        raise Rejected(f"% Maps may not be nested in a loop, or more than {MAX_DEPTH} deep")
    for each in maps:
        each.notes["depth"] = depths[each.args["name"]]


def inner_first(entry: Entry) -> tuple[int | str, ...]:
    return entry.notes.get("depth", 1), entry.args["name"]
