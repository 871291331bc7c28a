"""A person at the routers' prompts, who can ask for the score."""

import sys
from contextlib import suppress

from orchestrator.errors import InputError
from orchestrator.evaluation.testcases import evaluate
from orchestrator.ios.guard import refusal
from orchestrator.ios.reply import Terminal
from orchestrator.lab import requirements
from orchestrator.lab.launch import open_lab
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task

_HELP = """\
Type IOS commands, or:
  :NAME    go to that device       :task    the intents and the topology
  :score   run the testcases       :quit    remove the lab (as Ctrl-D does)"""


def run_shell(task: Task, device: str | None) -> None:
    devices = task.topology.of_kind("router", "host")
    if device is not None and device not in devices:
        raise InputError(f"the task has no device {device!r}; it has: {', '.join(devices)}")
    settings = LabSettings()
    requirements.require(settings)
    with suppress(ImportError):
        import readline  # noqa: F401  # Importing it gives input() history and editing.
    with open_lab(task, settings) as lab:
        _Shell(lab, task, device or devices[0]).run()


class _Shell:
    def __init__(self, lab: Lab, task: Task, device: str) -> None:
        self._lab, self._task, self._device = lab, task, device
        self._terminals: dict[str, Terminal] = {}

    def run(self) -> None:
        _say(f"{self._describe()}\n\n{_HELP}\n")
        self._lab.settle()
        while True:
            if self._device not in self._terminals:
                self._terminals[self._device] = self._lab.terminal(self._device)
            try:
                line = input(self._terminals[self._device].prompt)
            except EOFError:
                return
            if not sys.stdin.isatty():
                _say(line)
            if line.strip() == ":quit":
                return
            _say(self._obey(line.strip()[1:]) if line.startswith(":") else self._send(line))

    def _send(self, line: str) -> str:
        if refusal(line) is None:
            self._lab.settle()
        reply = self._terminals[self._device].send(line)
        if reply.closed:
            self._terminals.pop(self._device).close()
            return "Type :quit to remove the lab."
        return reply.output

    def _obey(self, order: str) -> str:
        if order == "score":
            return self._score()
        if order == "task":
            return self._describe()
        if order not in self._task.topology.of_kind("router", "host"):
            return _HELP
        self._device = order
        return ""

    def _describe(self) -> str:
        intents = [f"{number}. {intent}" for number, intent in enumerate(self._task.intents, 1)]
        return "\n".join([*intents, "", *(f"  {link}" for link in self._task.topology.links)])

    def _score(self) -> str:
        result = evaluate(self._lab, self._task)
        lines = []
        for kind, verdicts in (("testcase", result.testcases), ("guard", result.guards)):
            for verdict in verdicts:
                lines.append(f"{verdict.status:<5} {kind}: {verdict.name}")
                if verdict.status != "pass":
                    lines += [f"      expected: {verdict.expected}", f"      seen: {verdict.seen}"]
        return "\n".join(
            [*lines, f"Testcase score {result.score:.2f}, {'' if result.solved else 'not '}solved."]
        )


def _say(text: str) -> None:
    """A task's text must not drive the terminal."""
    if text:
        print("".join(char if char.isprintable() or char in "\n\t" else "?" for char in text))
