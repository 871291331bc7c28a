"""Work for executors to run. It has a module of its own because workers import it by name."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from orchestrator.errors import LabError


def count(emit):
    for number in range(3):
        emit(number)
    return os.getpid()


def fail(emit):
    raise LabError("zebra died")


def crash(emit):
    raise KeyError("a bug")


def die(emit):
    os.kill(os.getpid(), signal.SIGKILL)


def litter(emit):
    """Leave a file and a process, say where they are, and stay."""
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
    emit((os.getpid(), child.pid, tempfile.mkdtemp()))
    time.sleep(300)


def meet(folder, count, emit):
    """Return only once `count` workers are here at the same time."""
    Path(folder, str(os.getpid())).touch()
    deadline = time.monotonic() + 120
    while len(os.listdir(folder)) < count and time.monotonic() < deadline:  # noqa: PTH208
        time.sleep(0.05)
    return len(os.listdir(folder))  # noqa: PTH208
