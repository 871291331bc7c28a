"""Keeps a node's FRR daemons, and their configuration, in line with what the features ask for."""

import contextlib
import itertools
import json
import re
import socket
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.daemon import BEGIN, COMMIT, Daemon, start
from orchestrator.router.faults import Died, Fault
from orchestrator.router.system import System

ZEBRA = "zebra"
# As a line's `undo`: FRR cannot take the line back, or change it, while it runs.
RESTART = "restart"
# Lines that come by the thousand.
_BULK = re.compile(r"(no )?ip(v6)? (route|prefix-list) ")
# One of several ospfds puts this before some of its JSON.
_HEADING = re.compile(r"\A\s*OSPF Instance: \d+")
_LEARNING_SECONDS = 120
# A daemon that dies this often under one configuration stays down until it gets another.
_MOST_DEATHS = 3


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
    # A show command that ends in a device. A new daemon gets the line once zebra has told it of that.
    awaits: str = field(default="", compare=False)

    @property
    def undone(self) -> str:
        if self.undo is not None:
            return self.undo
        return self.line.removeprefix("no ") if self.line.startswith("no ") else f"no {self.line}"


_Line = tuple[tuple[str, ...], str]


def _changes(old: list[Setting], wanted: list[Setting]) -> list[_Line] | None:
    """The commands, each with its context, from one configuration to another. None if it takes a restart."""
    kept = set(old) & set(wanted)
    gone = [setting for setting in reversed(old) if setting not in kept]
    new = [setting for setting in wanted if setting not in kept]
    if old and any(setting.undo == RESTART for setting in gone + new):
        return None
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
    def __init__(self, system: System, faults: list[Fault]) -> None:
        """Each death of a daemon is added to `faults`."""
        self._system, self._faults = system, faults
        self._daemons: dict[str, Daemon] = {}
        # For each daemon that should run: its configuration, and why it lacks some of that.
        self._applied: dict[str, list[Setting]] = {}
        self._refusals: dict[str, list[str]] = {}
        self._deaths: Counter[str] = Counter()

    @property
    def refusals(self) -> list[str]:
        return [reason for reasons in self._refusals.values() for reason in reasons]

    @property
    def running(self) -> list[str]:
        return list(self._daemons)

    @property
    def pids(self) -> dict[str, int]:
        return {name: daemon.process.pid for name, daemon in self._daemons.items()}

    def ask(self, daemon: str, command: str) -> str:
        """An exec command's output; nothing if the daemon does not run."""
        try:
            return self._daemons[daemon].send(command)[1] if daemon in self._daemons else ""
        except Died:
            return ""

    def json(self, daemon: str, command: str) -> Any:
        """The answer to `command json`; an empty object where FRR has nothing to say."""
        text = _HEADING.sub("", self.ask(daemon, f"{command} json"), 1).strip()
        return json.loads(text) if text.startswith(("{", "[")) else {}

    def apply(self, settings: Iterable[Setting]) -> None:
        wanted: dict[str, list[Setting]] = {ZEBRA: []}
        for setting in dict.fromkeys(settings):
            wanted.setdefault(setting.daemon, []).append(setting)
        needed = [name for name, lines in wanted.items() if any(line.starts for line in lines)]
        for name in [name for name in self._applied if name not in (*needed, ZEBRA)]:
            self._stop(name)
            del self._applied[name], self._refusals[name]
        kept = {ZEBRA, *needed} if needed or self._applied else set()
        changed = {name for name in kept if self._applied.get(name) != wanted[name]}
        afresh = []
        for name in _in_order(changed):
            old, self._applied[name] = self._applied.get(name), wanted[name]
            del self._deaths[name]
            if name in self._daemons and old is not None and self._update(name, old):
                continue
            afresh.append(name)
            if name == ZEBRA:
                self._applied |= {each: wanted[each] for each in changed}
                break
        self._rebuild(afresh)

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
            # A zebra that has died reads them all when it is back.
            while (told := self.ask(ZEBRA, f"show interface {device}")) and f" index {index} " not in told:
                _pause(deadline, f"zebra never learned of the device {device}")

    def dismiss(self, device: str, index: int) -> None:
        """Wait until zebra knows that a device has left, so that `introduce` can tell when it is back."""
        deadline = time.monotonic() + _LEARNING_SECONDS
        while f" index {index} " in self.ask(ZEBRA, f"show interface {device}"):
            _pause(deadline, f"zebra never let go of the device {device}")

    def restart(self, name: str) -> None:
        if name in self._applied:
            self._rebuild([name])

    def repeat(self, setting: Setting) -> None:
        """Undo a line that is in effect and send it again, for what that sets off."""
        for command in ("configure terminal", *setting.context, setting.undone, setting.line, "end"):
            self.ask(setting.daemon, command)

    def revive(self) -> bool:
        """Start again the daemons that have died. True if there were any."""
        dead = [name for name in list(self._daemons) if not self._lives(name)]
        self._rebuild([name for name in dead if self._deaths[name] < _MOST_DEATHS])
        return bool(dead)

    def close(self) -> None:
        while self._daemons:
            self._daemons.popitem()[1].stop(gracefully=False)

    def _lives(self, name: str) -> bool:
        try:
            self._daemons[name].check()
        except Died as death:
            self._bury(name, death)
            return False
        self._daemons[name].trim_log()
        return True

    def _bury(self, name: str, death: Died) -> None:
        self._faults.append(Fault(name, str(death)))
        self._deaths[name] += 1
        if daemon := self._daemons.pop(name, None):
            daemon.stop(gracefully=False)

    def _stop(self, name: str) -> None:
        if name in self._daemons and self._lives(name):
            self._daemons.pop(name).stop(gracefully=True)

    def _update(self, name: str, old: list[Setting]) -> bool:
        """False if the daemon must start afresh. It may take from scratch what it refuses on the way."""
        lines = None if self._refusals[name] else _changes(old, self._applied[name])
        try:
            return lines is not None and not next(self._configure(name, lines), None)
        except Died as death:
            self._bury(name, death)
            return False

    def _rebuild(self, names: list[str]) -> None:
        # What the others have told zebra goes with it.
        names = _in_order(self._applied if ZEBRA in names else names)
        for name in reversed(names):
            self._stop(name)
        # Side by side. One that dies here is started again below.
        for name in names:
            with contextlib.suppress(Died):
                self._start(name)
        for name in names:
            self._fill(name)

    def _start(self, name: str) -> None:
        self._daemons[name] = start(name, self._system)
        # A daemon that misses zebra at its start tries again only seconds later, so this waits for it.
        if name == ZEBRA:
            # The kernel deletes a dead link's next hop objects, and zebra may use them again long after.
            for command in ("configure terminal", "no zebra nexthop kernel enable", "end"):
                self._daemons[name].send(command)

    def _fill(self, name: str) -> None:
        """Give a new daemon its whole configuration."""
        while True:
            try:
                if name not in self._daemons:
                    self._start(name)
                self._refusals[name] = []
                for awaits, group in itertools.groupby(self._applied[name], lambda each: each.awaits):
                    if awaits:
                        self._await(name, awaits)
                    self._refusals[name] += self._configure(name, _changes([], list(group)) or [])
                return
            except Died as death:
                self._bury(name, death)
                if self._deaths[name] >= _MOST_DEATHS:
                    self._refusals[name] = [f"{name} dies of this config ({death})"]
                    return

    def _await(self, name: str, command: str) -> None:
        deadline = time.monotonic() + _LEARNING_SECONDS
        with self._system.entered():
            index = {each: number for number, each in socket.if_nameindex()}.get(command.split()[-1])
        while index and f"ifindex {index}," not in self._daemons[name].send(command)[1]:
            _pause(deadline, f"{name} never learned of the device in `{command}`")

    def _configure(self, name: str, lines: list[_Line]) -> Iterator[str]:
        """Sends the lines, and says of each that the daemon refuses, why."""
        daemon = self._daemons[name]
        current: tuple[str, ...] | None = None
        for context, line in _batched(lines):
            # From the top each time, since the line before may have opened a block.
            opening = [] if context == current else ["end", "configure terminal", *context]
            current = context
            for command in (*opening, line):
                taken, output = daemon.send(command)
                if not taken:
                    daemon.send("end")
                    current = None
                    yield f"{name} refused `{command[:100]}`: {' '.join(output.split())[:200]}"
                    break
        daemon.send("end")


def _pause(deadline: float, failure: str) -> None:
    """Between two questions to a daemon that has yet to learn something."""
    if time.monotonic() > deadline:
        raise LabError(failure)
    time.sleep(0.004)


def _in_order(daemons: Iterable[str]) -> list[str]:
    return sorted(daemons, key=lambda name: (name != ZEBRA, name))
