"""Puts each attached policy to work."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from orchestrator.ios.features.interface import interfaces
from orchestrator.ios.features.qos.policies import CONTROL_PLANE_NAME, Attachment, attachments, objection
from orchestrator.ios.names import kind_of, parent_of
from orchestrator.router.features.qos.actions import Compiler, spare_routing
from orchestrator.router.features.qos.queues import Tree
from orchestrator.router.kernel.marks import Stage
from orchestrator.router.kernel.ports import devices
from orchestrator.router.kernel.ruleset import Key, Ruleset
from orchestrator.router.kernel.table import TableFeature

if TYPE_CHECKING:
    from orchestrator.router.device import Router

_COUNTER = "class"
_STATISTICS = re.compile(
    r"class htb 1:(\w+) .*?Sent (\d+) bytes (\d+) pkt \(dropped (\d+).*?backlog \S+ (\d+)p", re.DOTALL
)


class QueueCount(NamedTuple):
    bytes: int
    packets: int
    drops: int
    depth: int


def counter_key(attachment: Attachment) -> Key:
    return (_COUNTER, attachment.target, attachment.direction)


class Policies(TableFeature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self.trees: dict[str, Tree] = {}
        self._installed: dict[str, list[str]] = {}

    def build(self, rules: Ruleset) -> None:
        self.trees = {}
        hooked: dict[tuple[str, Stage], list[str]] = {}
        # A subinterface's own policy sees a packet before its port's does.
        for each in reversed(list(attachments(self.router.config))):
            if not objection(each):
                place, condition = self._place(each)
                hooked.setdefault(place, []).append(f"{condition} jump {self._compile(rules, each)}")
        for (hook, stage), lines in hooked.items():
            unqueued = spare_routing("meta priority set 0") if hook == "postrouting" and self.trees else []
            rules.hook(hook, stage, lines + unqueued)

    def apply(self) -> None:
        super().apply()
        self.table.forget(lambda key: key[0] == _COUNTER)
        self._install()

    def clear_counters(self, names: list[str] | None) -> None:
        self.table.clear(lambda key: key[0] == _COUNTER and (names is None or key[1] in names))
        # The kernel resets a queue's figures only with the queue.
        self._installed |= {name: [] for name in self._installed if names is None or name in names}
        self._install()

    def queue_counts(self, name: str) -> dict[int, QueueCount]:
        listing = self.router.system.run(["tc", "-s", "class", "show", "dev", self.router.links.device(name)])
        return {int(n, 16): QueueCount(*map(int, rest)) for n, *rest in _STATISTICS.findall(listing)}

    def _place(self, attachment: Attachment) -> tuple[tuple[str, Stage], str]:
        arriving = attachment.direction == "input"
        which = "iifname" if arriving else "oifname"
        if attachment.target == CONTROL_PLANE_NAME:
            return (attachment.direction, Stage.CONTROL_PLANE), f'{which} != "lo"'
        names = [
            name for name in interfaces(self.router.config) if attachment.target in (name, parent_of(name))
        ]
        # A port's queues are out of its subinterfaces' reach, and its numbers would name other queues there.
        names = [attachment.target] if attachment.policy.queues else names
        place = ("prerouting", Stage.INPUT_POLICY) if arriving else ("postrouting", Stage.OUTPUT_POLICY)
        return place, f"{which} {devices(self.router, names)}"

    def _compile(self, rules: Ruleset, attachment: Attachment) -> str:
        name, policy, key = attachment.target, attachment.policy, counter_key(attachment)
        if not policy.queues:
            return Compiler(rules, self.router, {}).policy(policy, key)
        tree = self.trees[name] = Tree(self.router.links.device(name), policy, key, kind_of(name).kbps * 1000)
        return Compiler(rules, self.router, tree.queues).policy(policy, key)

    def _install(self) -> None:
        wanted = {name: tree.commands for name, tree in self.trees.items()}
        stale = [name for name, commands in self._installed.items() if wanted.get(name) != commands]
        fresh = [name for name, commands in wanted.items() if self._installed.get(name) != commands]
        present = interfaces(self.router.config) if stale else {}
        removals = [
            f"qdisc del dev {self.router.links.device(name)} root" for name in stale if name in present
        ]
        self.router.system.batch("tc", removals + [line for name in fresh for line in wanted[name]])
        self._installed = wanted


FEATURE = Policies
