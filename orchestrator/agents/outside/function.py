"""A Python function as the agent. It gets a process of its own, so that a hang or a crash is only its own."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from orchestrator.agents.builtin.prompts import opening
from orchestrator.agents.outside import caller
from orchestrator.agents.outside.command import CommandAgent
from orchestrator.agents.protocol import Assignment, Outcome
from orchestrator.agents.specs import CommandSpec, PythonSpec
from orchestrator.ani.operations import as_tools
from orchestrator.errors import InputError

_IMPORT_SECONDS = 300


@dataclass(frozen=True)
class FunctionAgent:
    spec: PythonSpec
    folder: Path

    def run(self, assignment: Assignment) -> Outcome:
        spec, briefing = self.spec, assignment.ani.task()
        with tempfile.NamedTemporaryFile("w", suffix=".json") as given:
            json.dump({"briefing": briefing, "tools": as_tools(), "prompts": opening(briefing)}, given)
            given.flush()
            command = [*_command(spec), given.name]
            program = CommandSpec(
                name=spec.name, kind="command", command=command, env=spec.env, model=spec.model
            )
            return CommandAgent(program, self.folder).run(assignment)


def require_function(spec: PythonSpec, folder: Path) -> None:
    """A function that cannot be loaded is a mistake in the pipeline, and must not be scored as a crash."""
    try:
        done = subprocess.run(
            _command(spec),
            cwd=folder,
            env=os.environ | spec.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_IMPORT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{spec.function} was still loading after {_IMPORT_SECONDS} seconds") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"cannot load {spec.function} from {folder}: {cause}")


def _command(spec: PythonSpec) -> list[str]:
    # -P: a file in the user's folder must not stand in for one of our modules.
    return [sys.executable, "-P", "-m", caller.__name__, spec.function]
