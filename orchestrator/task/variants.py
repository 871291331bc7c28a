"""Seeded variants: the same task under other names, addresses and numbers."""

import contextlib
import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_network
from typing import Any

from orchestrator.errors import InputError
from orchestrator.task.document import validate
from orchestrator.task.model import HARVESTED, Task
from orchestrator.task.renumbering import IPV4, IPV6, IpNetwork, Pick, Renumbering, read_address, renumbering

# A node keeps its name, which often tells its role, behind the code of a site.
_SITES = (  # noqa: SIM905
    "akl ams arn ath bcn bog bom bru cph cpt den dub dxb fra gru gva hel hkg icn jnb "
    "kix lim lis los mad mel mex mxp nbo osl prg scl sea sfo syd tpe vie waw yul zrh"
).split()
# Names that a config or a sentence could hold with another meaning: `no`, `1`, `A`, `E2`, `af11`, `OSPF`.
_AMBIGUOUS = re.compile(
    r"[a-z -]+|[\d.]+|."
    r"|(?i:[enl][12]|ia|ef|af\d\d|cs\d|md5|ipv[46]|null0|ip|tcp|udp|icmp|bgp|ospf|rip|nat|ssh)"
)
_NUMBER = r"(?:(?<![^\W_])|(?<=\bAS)|(?<=\b[Vv]lan))(?<!\d[./])\d+(?![^\W_]|[./]\d)"
# Part of an address, as in `10.1.x.x`, `10.1.20.*` or the pattern `10\.1\.\d+`, which no shift can follow.
_PARTIAL = re.compile(r"(?<![\d.])(\d{1,3}(?:\\?\.\d{1,3}){1,2})(?:\\\.(?!\d)|\.(?:[xX]+\b|\*))")
_UNVARIED_KEYS = ("solution_id", "provenance", "origin")


@dataclass(frozen=True)
class Substitution:
    names: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[int, int] = field(default_factory=dict)
    addresses: Renumbering = field(default_factory=Renumbering)

    def text(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def data(self, value: Any) -> Any:
        """Plain data, with keys and values substituted at every depth."""
        if isinstance(value, dict):
            return {self.data(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if isinstance(value, int | float) and not isinstance(value, bool) and value in self.numbers:
            return self.numbers[int(value)]
        return self.text(value) if isinstance(value, str) else value

    def inverse(self) -> "Substitution":
        names = {new: old for old, new in self.names.items()}
        return Substitution(names, {new: old for old, new in self.numbers.items()}, self.addresses.inverse())

    @cached_property
    def _name(self) -> str:
        return "|".join(map(re.escape, sorted(self.names, key=len, reverse=True))) or "(?!)"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        # `R1-R2` is two nodes, but `R1-IN` names something else, which a playbook may spell out.
        names = rf"(?<![\w-])(?:{self._name})(?:-(?:{self._name}))*(?![\w-]|[./]\d)"
        # Only a whole IPv6 address has `::` or eight groups; `65001:100` is two numbers.
        address = rf"{IPV4}|(?=[\w:]*::|(?:\w+:){{7}}){IPV6}"
        return re.compile(rf"(?P<address>{address})(?P<length>/\d+)?|(?P<names>{names})|{_NUMBER}")

    def _replacement(self, match: re.Match[str]) -> str:
        if match["names"]:
            return re.sub(self._name, lambda name: self.names[name[0]], match[0])
        if not (written := match["address"]):
            return next((str(new) for old, new in self.numbers.items() if str(old) == match[0]), match[0])
        address = read_address(written)
        if not address or (moved := self.addresses(address)) == address:
            return match[0]
        text = str(moved).replace(".", r"\." if "\\" in written else ".")
        return (text.upper() if written.isupper() else text) + (match["length"] or "")


def variant(task: Task, seed: int) -> Task:
    """A plain task. Seed 0 is the task as written."""
    if seed == 0:
        return task
    change = substitution(task, seed)
    data = task.to_data()
    solutions = data.pop("ground_truth_configs", [])
    unvaried = ("format", "category", "difficulty", "hints", "limits", "decline")
    fixed = {key: data.pop(key) for key in unvaried if key in data}
    data.pop("variation", None)
    varied = change.data(data) | fixed
    for event, written in zip(varied.get("events", ()), task.events, strict=True):
        event["after_write"] = written.after_write
    varied["ground_truth_configs"] = [
        {key: value if key in _UNVARIED_KEYS else change.data(value) for key, value in solution.items()}
        for solution in solutions
    ]
    return validate(varied, Task, f"{task.task_name or 'the task'} at seed {seed} (see its `variation`)")


def substitution(task: Task, seed: int) -> Substitution:
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    if seed == 0:
        return Substitution()

    def pick(choice: str, count: int) -> int:
        # A hash gives the same variant under every version of Python.
        digest = hashlib.sha256(f"{seed}|{task.task_name}|{choice}".encode()).digest()
        return int.from_bytes(digest) % count

    # Harvesting must not change a task's variants.
    authored = tuple(each for each in task.ground_truth_configs if each.provenance != HARVESTED)
    data = task.model_copy(update={"ground_truth_configs": authored}).to_data()
    data.pop("variation", None)
    text = "\n,\n".join(_strings(data))
    return Substitution(
        _names(task, pick), _numbers(task, text, pick), renumbering(text, _kept(task, text), pick)
    )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    else:
        yield str(value)


def _kept(task: Task, text: str) -> list[IpNetwork]:
    parts = (part.replace("\\", "").split(".") for part in _PARTIAL.findall(text))
    partial = (f"{'.'.join([*octets, '0', '0'][:4])}/{8 * len(octets)}" for octets in parts)
    kept = []
    for item in (*task.variation.keep, *partial):
        with contextlib.suppress(ValueError):
            kept.append(ip_network(item, strict=False))
    return kept


def _names(task: Task, pick: Pick) -> dict[str, str]:
    site = _SITES[pick("site", len(_SITES))]
    return {
        node: f"{site if node.islower() else site.upper()}-{node}"
        for node in task.topology.nodes
        if node not in task.variation.keep and not _AMBIGUOUS.fullmatch(node) and len(node) < 60
    }


def _numbers(task: Task, text: str, pick: Pick) -> dict[int, int]:
    """Each gets a value that the task does not hold yet, so that no two things share a number."""
    taken = {int(number) for number in re.findall(r"(?<!\d)\d{1,10}(?!\d)", re.sub(IPV4, "", text))}
    chosen: dict[int, int] = {}
    for number in task.variation.numbers:
        span = number.max - number.min + 1
        start = pick(f"number {number.value}", span)
        candidates = (number.min + (start + step) % span for step in range(span))
        if (new := next((each for each in candidates if each not in taken), None)) is None:
            raise InputError(
                f"{task.task_name}: no unused number can replace {number.value}; widen its range"
            )
        chosen[number.value] = new
        taken.add(new)
    return chosen
