"""Finds the library that gives daemons the fast clock."""

import contextlib
import ctypes
import functools
import os
import subprocess
from pathlib import Path

_SOURCE = Path(__file__).resolve().with_name("preload.c")
_LIBRARY = _SOURCE.with_suffix(".so")

CURE = "install a C compiler (sudo apt-get install gcc libc6-dev), then install netconfbench again"


@functools.cache
def find() -> Path | None:
    """None if it was not built, or does not load here."""
    # Packaging builds it. In a checkout, the source can change after that.
    if (_SOURCE.parents[3] / "pyproject.toml").exists() and _is_stale():
        _build()
    try:
        # The loader would only warn about a library that it cannot preload.
        ctypes.CDLL(str(_LIBRARY))
    except OSError:
        return None
    return _LIBRARY


def _is_stale() -> bool:
    return not _LIBRARY.exists() or _LIBRARY.stat().st_mtime < _SOURCE.stat().st_mtime


def _build() -> None:
    # Other labs may be running on the old one, or building too.
    draft = _LIBRARY.with_suffix(f".{os.urandom(4).hex()}.so")
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        command = ["cc", "-O2", "-shared", "-fPIC", "-o", str(draft), str(_SOURCE), "-ldl"]
        subprocess.run(command, check=True, capture_output=True)
        draft.replace(_LIBRARY)
