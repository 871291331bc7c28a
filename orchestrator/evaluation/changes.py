"""The commands that take one config to another: a hierarchical diff of their canonical forms."""

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from orchestrator.ios.text import load_config
from orchestrator.ios.tree import Block, Entry

Item = TypeVar("Item")

_SEQUENCES = ("sequence", "seq")
_ACTIONS = {"permit": "deny", "deny": "permit"}


class Name(NamedTuple):
    """A freely chosen name or number."""

    namespace: str
    text: str
    # A sequence number means something only within its list.
    within: str = ""


Words = tuple[str | Name, ...]


@dataclass(frozen=True)
class Node:
    """A line of a config."""

    text: str
    words: Words
    ordered: bool = False
    children: list["Node"] = field(default_factory=list)

    @property
    def list_name(self) -> Words:
        """What ordered lines of one list, such as a prefix list's, have in common."""
        first = next((index for index, word in enumerate(self.words) if isinstance(word, Name)), -1)
        return self.words[: first + 1]

    def walk(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.walk()


@dataclass(frozen=True)
class Change:
    # The line's parents, and then the line.
    path: tuple[Node, ...]
    removed: bool
    # Of a line added to a list: the last line before it that was there already, and that it must follow.
    after: Words = ()


def outline(config: str) -> Node:
    """The canonical form of `config`. Lines that our grammar lacks, a vendor's, are kept as they are."""
    loaded = load_config(config)
    lines = list(_lines(loaded.config, 0))
    foreign = (line.text.split() for line in loaded.lines if line.failed)
    lines += [(0, Node(" ".join(words), tuple(words))) for words in foreign]
    # Quoted, so that the parser cannot take a line for the start of a banner, or for a comment.
    parsed = _parser()(['"config"', *(" " * (depth + 1) + json.dumps(node.text) for depth, node in lines)])
    nodes = [Node("", ()), *(node for _, node in lines)]
    for line in parsed.ConfigObjs:
        nodes[line.linenum].children.extend(nodes[child.linenum] for child in line.children)
    return nodes[0]


def changes(before: Node, after: Node, parents: tuple[Node, ...] = ()) -> Iterator[Change]:
    kept = dict(_pairs(before.children, after.children))
    for index in sorted(set(range(len(before.children))) - set(kept.values())):
        yield from _whole(before.children[index], parents, removed=True)
    landmarks: list[Node] = []
    for index, node in enumerate(after.children):
        if index in kept:
            landmarks += [node] * node.ordered
            yield from changes(before.children[kept[index]], node, (*parents, node))
        else:
            head, *rest = _whole(node, parents, removed=False)
            yield from (replace(head, after=_landmark(node, landmarks, nested=bool(parents))), *rest)


def common_subsequence(
    first: Sequence[Item], second: Sequence[Item], key: Callable[[Item], Hashable]
) -> list[tuple[int, int]]:
    """Index pairs of a longest common subsequence, by the bit-parallel method: lists may be long."""
    places: dict[Hashable, int] = {}
    for index, item in enumerate(second):
        places[key(item)] = places.get(key(item), 0) | 1 << index
    rows = [everything := (1 << len(second)) - 1]
    for item in first:
        matched = rows[-1] & places.get(key(item), 0)
        rows.append((rows[-1] + matched | rows[-1] - matched) & everything)
    pairs, i, j = [], len(first), len(second)
    while i and j:
        if key(first[i - 1]) == key(second[j - 1]):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif rows[i] >> j - 1 & 1:
            j -= 1
        else:
            i -= 1
    return pairs[::-1]


@cache
def _parser() -> Any:
    from ciscoconfparse import CiscoConfParse
    from loguru import logger

    # It logs to stdout, which carries results and, under MCP, the protocol.
    logger.disable("ciscoconfparse")
    return CiscoConfParse


def _lines(block: Block, depth: int) -> Iterator[tuple[int, Node]]:
    for entry in block.children:
        yield depth, Node(entry.text, _words(entry), entry.ordered)
        yield from _lines(entry, depth + 1)


def _words(entry: Entry) -> Words:
    words: list[str | Name] = ["no"] * entry.negated
    within = next((token.text for token in entry.tokens if token.namespace), "")
    for token in entry.tokens:
        if not token.namespace:
            words.append(token.text)
        elif not token.namespace.endswith(_SEQUENCES):
            words.append(Name(token.namespace, token.text))
        elif entry.command.enters:
            # It tells the clauses of a route map apart. On a single line it only gives the order.
            words.append(Name(token.namespace, token.text, within))
    return tuple(words)


def _pairs(before: list[Node], after: list[Node]) -> Iterator[tuple[int, int]]:
    """Indexes, in `after` and in `before`, of the lines that stayed."""
    unordered: dict[Words, list[int]] = {}
    for index, node in enumerate(before):
        if not node.ordered:
            unordered.setdefault(node.words, []).append(index)
    for index, node in enumerate(after):
        if not node.ordered and unordered.get(node.words):
            yield index, unordered[node.words].pop()
    old, new = (
        [(index, node) for index, node in enumerate(nodes) if node.ordered] for nodes in (before, after)
    )
    for i, j in common_subsequence(old, new, lambda item: item[1].words):
        yield new[j][0], old[i][0]


def _whole(node: Node, parents: tuple[Node, ...], *, removed: bool) -> Iterator[Change]:
    yield Change((*parents, node), removed)
    for child in node.children:
        yield from _whole(child, (*parents, node), removed=removed)


def _landmark(node: Node, kept: list[Node], *, nested: bool) -> Words:
    if not node.ordered:
        return ()
    # Among plain entries, a permit may move past another permit with no change of meaning.
    opposite = next(
        (_ACTIONS[word] for word in node.words if isinstance(word, str) and word in _ACTIONS), None
    )
    for other in reversed(kept):
        same_list = nested or other.list_name == node.list_name
        if same_list and (node.children or other.children or opposite is None or opposite in other.words):
            return other.words
    return ()
