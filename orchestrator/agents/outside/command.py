"""A program on this machine as the agent. It runs with the user's rights, and is not isolated."""

import json
import os
import re
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import IO

from orchestrator.agents.models.providers import key_variable
from orchestrator.agents.outside.harness import Log, open_relay, outcome_of, watch
from orchestrator.agents.outside.services import filled_in, open_services
from orchestrator.agents.outside.watcher import if_we_die
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import CommandSpec
from orchestrator.ani.session import Ani
from orchestrator.errors import InputError
from orchestrator.task.sealed import IDENTITY_VARIABLE, PASSPHRASE_VARIABLE

_SECRET_NAMES = ("KEY", "TOKEN", "SECRET", "PASSWORD")
# These would lead a program back to the settings and memories in the user's home.
_IN_HOME = re.compile(r"XDG_\w+_HOME|CODEX_HOME|CLAUDE_CONFIG_DIR")


@dataclass(frozen=True)
class CommandAgent:
    spec: CommandSpec
    folder: Path

    def run(self, assignment: Assignment) -> Outcome:
        ani = assignment.ani
        with (
            open_relay(self.spec.model, ani) as relay,
            open_services(ani, relay, mcp=self.spec.mcp) as services,
            _ssh(ani, self.spec.ssh) as logins,
            tempfile.TemporaryDirectory(prefix="agent-", ignore_cleanup_errors=True) as scratch,
        ):
            empty: dict[str, Path] = {name: Path(tempfile.mkdtemp(dir=scratch)) for name in self.spec.empty}
            given = {**services.variables, **logins}
            own = {name: filled_in(value, given) for name, value in self.spec.env.items()}
            environment = {**self._inherited(empty.get("home")), **services.for_sdks, **own, **given}
            command = [filled_in(word, given) for word in self._command()]
            with started(command, empty.get("folder", self.folder), environment, assignment.logs) as process:
                watch(ani, partial(_exits_within, process))
                status = process.poll()
                ani.clock.stop()
            return outcome_of(ani, relay, None if status == 0 else _failure(status))

    def _command(self) -> list[str]:
        """From another folder too, a word that names a file of the pipeline's still finds it."""
        if "folder" not in self.spec.empty:
            return self.spec.command
        paths = [(word, self.folder.absolute() / word) for word in self.spec.command]
        return [
            str(path) if (place or "/" in word) and os.path.isfile(path) else word  # noqa: PTH113
            for place, (word, path) in enumerate(paths)
        ]

    def _inherited(self, home: Path | None) -> dict[str, str]:
        # The first two open sealed tasks, ground truth and all.
        hidden = {IDENTITY_VARIABLE, PASSPHRASE_VARIABLE, self.spec.model and key_variable(self.spec.model)}
        inherited = {name: value for name, value in os.environ.items() if name not in hidden}
        if home is None:
            return inherited
        return {name: value for name, value in inherited.items() if not _IN_HOME.fullmatch(name)} | {
            "HOME": str(home)
        }


@contextmanager
def _ssh(ani: Ani, wanted: bool) -> Iterator[dict[str, str]]:
    if not wanted:
        yield {}
        return
    with ani.clock.paused():
        from orchestrator.ani.ssh import serve_ssh

        server = serve_ssh(ani)
    with server:
        yield {"SSH_LOGINS": json.dumps({device: asdict(login) for device, login in server.logins.items()})}


@contextmanager
def started(
    command: list[str], folder: Path, environment: dict[str, str], logs: dict[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a program. On the way out, its process group is killed and its output goes to `logs`."""
    streams = {"stdout": Log(), "stderr": Log()}
    readers = []
    try:
        with _process_group() as group:
            process = _spawn(command, folder, environment, group)
            for name, log in streams.items():
                readers.append(
                    threading.Thread(target=_drain, args=(getattr(process, name), log), daemon=True)
                )
                readers[-1].start()
            try:
                yield process
            finally:
                process.kill()
                process.wait()
    finally:
        for reader in readers:
            # A child that left the group may hold the pipe open.
            reader.join(2)
        logs |= {
            name: _without_secrets(text, environment) for name, log in streams.items() if (text := log.text())
        }


def _exits_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


@contextmanager
def _process_group() -> Iterator[int]:
    with if_we_die("kill", "-KILL", "0") as group:
        try:
            yield group
        finally:
            os.killpg(group, signal.SIGKILL)


def _spawn(
    command: list[str], folder: Path, environment: dict[str, str], group: int
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command,
            cwd=folder,
            env={"PYTHONUNBUFFERED": "1", **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            process_group=group,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run {command[0]!r} in {folder}: {error}") from error


def _drain(pipe: IO[bytes], log: Log) -> None:
    with pipe:
        while data := pipe.read(1 << 16):
            log.add(data)


def _failure(status: int | None) -> str:
    if status is None:
        return "it was still running"
    return f"it exited with status {status}" if status > 0 else f"it was killed by signal {-status}"


def _without_secrets(text: str, environment: dict[str, str]) -> str:
    """Logs are published with the results, and a traceback may well print a key."""
    for name, value in environment.items():
        if len(value) >= 8 and any(word in name.upper() for word in _SECRET_NAMES):
            text = text.replace(value, f"[{name}]")
    return text
