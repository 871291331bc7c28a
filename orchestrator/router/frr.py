"""Keeps a node's FRR daemons, and their configuration, in line with what the features ask for."""

import itertools
import json
import re
import socket
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.daemon import BEGIN, COMMIT, Daemon, start
from orchestrator.router.system import System

ZEBRA = "zebra"
# As a line's `undo`: FRR cannot take the line back, or change it, while it runs.
RESTART = "restart"
# Lines that come by the thousand.
_BULK = re.compile(r"(no )?ip(v6)? (route|prefix-list) ")
_LEARNING_SECONDS = 120


@dataclass(frozen=True)
class Setting:
    """One line of a daemon's configuration. Every value in it is one that the parser has checked."""

    daemon: str
    # The lines that open its block. A block that must go with its lines is a Setting too.
    context: tuple[str, ...]
    line: str
    # By default `no` and the line; empty if nothing need be undone.
    undo: str | None = field(default=None, compare=False)
    # False for a line that matters only if its daemon runs anyway, such as a route map's.
    starts: bool = field(default=True, compare=False)
    # A new line of the same context and slot overwrites this one, so nothing is undone in between.
    slot: str = field(default="", compare=False)
    # Undone after the new lines are in, as a list that old lines may still refer to must be.
    late: bool = field(default=False, compare=False)
    # When this changes, the line is undone and sent again.
    basis: str = ""

    @property
    def undone(self) -> str:
        if self.undo is not None:
            return self.undo
        return self.line.removeprefix("no ") if self.line.startswith("no ") else f"no {self.line}"


class _NotTaken(LabError):
    """A daemon refused a line."""


_Line = tuple[tuple[str, ...], str]


def _changes(old: list[Setting], wanted: list[Setting]) -> list[_Line]:
    """The commands, each with its context, that lead from one configuration to another."""
    kept = set(old) & set(wanted)
    gone = [setting for setting in reversed(old) if setting not in kept]
    new = [setting for setting in wanted if setting not in kept]
    if old and any(setting.undo == RESTART for setting in gone + new):
        raise _NotTaken("the daemon must restart")
    blocks_gone = {(*setting.context, setting.line) for setting in gone}
    overwritten = {(setting.context, setting.slot, setting.basis) for setting in new if setting.slot}
    undo = [
        setting
        for setting in gone
        if setting.undone
        and (setting.context, setting.slot, setting.basis) not in overwritten
        and not any(setting.context[: depth + 1] in blocks_gone for depth in range(len(setting.context)))
    ]
    return [
        *((setting.context, setting.undone) for setting in undo if not setting.late),
        *((setting.context, setting.line) for setting in new),
        *((setting.context, setting.undone) for setting in undo if setting.late),
    ]


def _batched(lines: list[_Line]) -> Iterator[_Line]:
    """FRR checks its whole configuration at each line, unless they come as one transaction."""

    def kind(line: _Line) -> tuple[str | None, ...] | None:
        # Removals and additions stay apart, or one could cancel the other.
        found = None if line[0] else _BULK.match(line[1])
        return found.groups() if found else None

    for bulk, group in itertools.groupby(lines, kind):
        run = list(group)
        if bulk and len(run) > 1:
            run = [((), BEGIN), *run, ((), COMMIT)]
        yield from run


class Frr:
    def __init__(self, system: System) -> None:
        self._system = system
        self._daemons: dict[str, Daemon] = {}
        self._applied: dict[str, list[Setting]] = {}

    @property
    def running(self) -> list[str]:
        return list(self._daemons)

    @property
    def pids(self) -> dict[str, int]:
        return {name: daemon.process.pid for name, daemon in self._daemons.items()}

    def ask(self, daemon: str, command: str) -> str:
        """An exec command's output; nothing if the daemon is not configured."""
        return self._daemons[daemon].send(command)[1] if daemon in self._daemons else ""

    def json(self, daemon: str, command: str) -> Any:
        """The answer to `command json`; an empty object where FRR has nothing to say."""
        text = self.ask(daemon, f"{command} json").strip()
        return json.loads(text) if text.startswith(("{", "[")) else {}

    def apply(self, settings: Iterable[Setting]) -> set[str]:
        """Returns the daemons whose configuration changed."""
        wanted: dict[str, list[Setting]] = {ZEBRA: []}
        for setting in dict.fromkeys(settings):
            wanted.setdefault(setting.daemon, []).append(setting)
        needed = [name for name, lines in wanted.items() if any(line.starts for line in lines)]
        for name in [name for name in self._daemons if name not in (*needed, ZEBRA)]:
            self._stop(name)
        if needed and ZEBRA not in self._daemons:
            self._start(ZEBRA)
            # A daemon that misses zebra at its start tries again only seconds later.
            self.ask(ZEBRA, "show version")
        for name in needed:
            if name not in self._daemons:
                self._start(name)
        changed = {name for name in self._daemons if self._applied.get(name) != wanted[name]}
        for name in sorted(changed, key=lambda name: (name != ZEBRA, name)):
            self._update(name, wanted[name])
        return changed

    def introduce(self, devices: Iterable[str]) -> None:
        """Wait until zebra knows these new Linux devices. Call it before they get addresses.

        Zebra 8 hears of devices and of addresses on two threads, and drops for good an address that
        overtakes its device.
        """
        deadline = time.monotonic() + _LEARNING_SECONDS
        for device in devices if ZEBRA in self._daemons else ():
            # The name alone may be a setting's, or that of a device since deleted.
            with self._system.entered():
                index = socket.if_nametoindex(device)
            while f" index {index} " not in self.ask(ZEBRA, f"show interface {device}"):
                if time.monotonic() > deadline:
                    raise LabError(f"zebra never learned of the device {device}")
                time.sleep(0.004)

    def restart(self, name: str) -> None:
        if name in self._daemons:
            self._reload(name, self._applied[name])

    def check(self) -> None:
        for daemon in list(self._daemons.values()):
            daemon.check()

    def close(self) -> None:
        while self._daemons:
            self._daemons.popitem()[1].stop(gracefully=False)

    def _start(self, name: str) -> None:
        self._daemons[name] = start(name, self._system)

    def _stop(self, name: str) -> None:
        self._daemons[name].check()
        self._daemons.pop(name).stop(gracefully=True)
        self._applied.pop(name, None)

    def _reload(self, name: str, settings: list[Setting]) -> None:
        self._stop(name)
        self._start(name)
        self._update(name, settings)

    def _update(self, name: str, settings: list[Setting]) -> None:
        old = self._applied.get(name, [])
        try:
            self._configure(name, _changes(old, settings))
        except _NotTaken:
            # A daemon that takes a configuration from scratch may still refuse the way there.
            if not old or name == ZEBRA:
                raise
            self._reload(name, settings)
        self._applied[name] = settings

    def _configure(self, name: str, lines: list[_Line]) -> None:
        daemon = self._daemons[name]
        current: tuple[str, ...] | None = None
        for context, line in _batched(lines):
            # From the top each time, since the line before may have opened a block.
            opening = [] if context == current else ["end", "configure terminal", *context]
            for command in (*opening, line):
                taken, output = daemon.send(command)
                if not taken:
                    daemon.send("end")
                    raise _NotTaken(f"{name} refused `{' / '.join((*context, line))}`: {output.strip()}")
            current = context
        daemon.send("end")
