"""One command-line session on the open router."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from orchestrator.ios.command import EXEC, Rejected, Verdict
from orchestrator.ios.editor import Editor
from orchestrator.ios.execline import asks_nothing, parse_exec, starts_configuring, without_do
from orchestrator.ios.parser import NoMatch, completions
from orchestrator.ios.reply import Failure, Reply
from orchestrator.router.feature import handlers
from orchestrator.router.filters import filtered

if TYPE_CHECKING:
    from orchestrator.router.device import Router

_FAILURES: dict[Verdict, Failure] = {"invalid": "syntax", "unsupported": "unsupported"}


class Session:
    def __init__(self, router: Router) -> None:
        self.router = router
        self.editor: Editor | None = None
        self.privileged = True
        self.closed = False
        self._question: tuple[str, Callable[[str], str]] | None = None

    @property
    def prompt(self) -> str:
        if self._question:
            return self._question[0]
        if self.editor:
            return "" if self.editor.banner else f"{self.router.hostname}({self.editor.label})#"
        return self.router.hostname + ("#" if self.privileged else ">")

    def ask(self, question: str, then: Callable[[str], str]) -> None:
        """The next line goes to `then`, which returns what to print."""
        self._question = (question, then)

    def send(self, line: str) -> Reply:
        with self.router.lock:
            prompt = self.prompt
            try:
                output, verdict = self._answer(line, prompt)
            except NoMatch as error:
                output, verdict = error.printed(prompt), error.verdict
            except Rejected as error:
                output, verdict = str(error), error.verdict
            return Reply(output, self.prompt, _FAILURES.get(verdict), self.closed)

    def close(self) -> None:
        self.closed = True

    def _answer(self, line: str, prompt: str) -> tuple[str, Verdict]:
        if self._question:
            then, self._question = self._question[1], None
            return then(line.strip()), "implemented"
        if self.editor and self.editor.banner:
            return self._configure(self.editor, line, prompt)
        command = without_do(line)
        if line.rstrip().endswith("?") and not line.lstrip().startswith("!"):
            mode = self.editor.mode if self.editor and command is None else EXEC
            if (text := _help(mode, (command or line).rstrip()[:-1])) is not None:
                return text, "implemented"
        if self.editor and starts_configuring(line):
            self.editor = Editor(self.router.config)
            return "", "implemented"
        if self.editor and command is None:
            return self._configure(self.editor, line, prompt)
        # Spaces in place of `do` keep the marker under the right word.
        return self._execute(line if command is None else command.rjust(len(line))), "implemented"

    def _configure(self, editor: Editor, line: str, prompt: str) -> tuple[str, Verdict]:
        outcome = editor.enter(line, prompt)
        if outcome.verdict == "implemented" and not editor.ended:
            self.router.changed()
        if editor.ended:
            self.editor = None
        if outcome.immediate or editor.ended:
            self.router.sync()
        return outcome.message, outcome.verdict

    def _execute(self, line: str) -> str:
        if asks_nothing(line):
            return ""
        parsed, output_filter = parse_exec(line)
        if parsed.command.verdict == "inert":
            return ""
        self.router.sync()
        output = handlers()[parsed.command](self, parsed.args)
        return filtered(output, output_filter.args) if output_filter else output


def _help(mode: str, line: str) -> str | None:
    """None where the question mark is part of free text, such as a pattern or a description."""
    words = line.split()
    if "|" in line or (len(words) > 1 and not line.endswith(" ") and not _rows(mode, line)):
        return None
    rows = _rows(mode, line)
    if not rows:
        raise Rejected("% Unrecognized command")
    if words and not line.endswith(" "):
        return "  ".join(word for word, _ in rows)
    width = max(len(word) for word, _ in rows)
    return "\n".join(f"  {word:<{width}}  {text}".rstrip() for word, text in rows)


def _rows(mode: str, line: str) -> list[tuple[str, str]]:
    try:
        return completions(mode, line.lstrip().removeprefix("no "))
    except NoMatch:
        return []
