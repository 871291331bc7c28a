"""Build hook: compiles the preloaded C libraries, and puts the shipped files into the wheel."""

import os
import shlex
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("tasks", "playbooks", "pipelines", "Dockerfile", "requirements.lock")


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        built = [self._compile(source) for source in sorted(root.glob("orchestrator/**/*.c"))]
        if version == "editable":
            return
        for folder in SHIPPED:
            build_data["force_include"][folder] = f"orchestrator/shipped/{folder}"
        for library in filter(None, built):
            build_data["artifacts"].append(f"/{library.relative_to(root)}")
            # The libraries do not link to Python, so one wheel serves every version of it.
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def _compile(self, source: Path) -> Path | None:
        library = source.with_suffix(".so")
        compiler = shlex.split(os.environ.get("CC", "cc"))
        try:
            subprocess.run([*compiler, "-O2", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            self.app.display_warning(f"{source.name} was not built ({error}): labs will use the real clock")
            return None
        return library
