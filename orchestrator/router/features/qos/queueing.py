"""Keeps the kernel's queues in line with the trees that policies ask for."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from orchestrator.router.faults import Refused
from orchestrator.router.system import System

_STATISTICS = re.compile(
    r"class htb 1:(\w+) .*?Sent (\d+) bytes (\d+) pkt \(dropped (\d+).*?backlog \S+ (\d+)p", re.DOTALL
)


class Layout(NamedTuple):
    device: str
    commands: list[str]
    # A port and its subinterfaces share their queues: `device` is then one made for the purpose, and
    # these hand it their packets.
    feeders: list[str]


class QueueCount(NamedTuple):
    bytes: int
    packets: int
    drops: int
    depth: int


class Queueing:
    def __init__(self, system: System) -> None:
        self._system = system
        self._loaded: dict[str, Layout] = {}

    def load(self, wanted: dict[str, Layout]) -> None:
        """By interface."""
        self._remove(old for name, old in self._loaded.items() if wanted.get(name) != old)
        added = {name: new for name, new in wanted.items() if self._loaded.get(name) != new}
        self._loaded = {name: each for name, each in wanted.items() if name not in added}
        try:
            self._add(added.values())
        except Refused:
            self._remove(added.values())
            raise
        self._loaded = wanted

    def reset(self, names: list[str] | None) -> None:
        """The kernel forgets a queue's figures only with the queue."""
        chosen = [layout for name, layout in self._loaded.items() if names is None or name in names]
        self._remove(chosen)
        self._add(chosen)

    def _remove(self, layouts: Iterable[Layout]) -> None:
        for device, _, feeders in layouts:
            # A subinterface that is gone has taken its queues with it.
            lines = [f"qdisc del dev {each} clsact\n" for each in feeders] or [
                f"qdisc del dev {device} root\n"
            ]
            self._system.run(["tc", "-force", "-batch", "-"], "".join(lines), check=False)
            if feeders:
                self._system.run(["ip", "link", "del", device], check=False)

    def _add(self, layouts: Iterable[Layout]) -> None:
        for device, commands, feeders in layouts:
            self._system.batch("ip", [f"link add {device} mtu 9216 up type ifb"] if feeders else [])
            redirect = f"egress u32 match u32 0 0 action mirred egress redirect dev {device}"
            feeds = [f"qdisc add dev {each} clsact" for each in feeders]
            feeds += [f"filter add dev {each} {redirect}" for each in feeders]
            self._system.batch("tc", [*commands, *feeds])


def queue_counts(system: System, device: str) -> dict[int, QueueCount]:
    listing = system.run(["tc", "-s", "class", "show", "dev", device])
    return {int(number, 16): QueueCount(*map(int, rest)) for number, *rest in _STATISTICS.findall(listing)}
