"""What the processes of one network namespace use."""

import contextlib
import os
import re
import time
from pathlib import Path


class Usage:
    """For the network namespace that the calling thread is in."""

    def __init__(self) -> None:
        self._namespace = Path("/proc/thread-self/ns/net").readlink()
        self._last = time.monotonic(), 0.0

    def read(self) -> tuple[float, int]:
        """Percent of a core since the last reading, and bytes of memory, with shared pages shared out."""
        seconds, memory = 0.0, 0
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "ns/net").readlink() == self._namespace:
                    seconds += _cpu_seconds(process)
                    memory += _memory(process)
        (then, before), self._last = self._last, (time.monotonic(), seconds)
        return round(100 * max(0, seconds - before) / (self._last[0] - then), 1), memory


def _cpu_seconds(process: Path) -> float:
    user, system = (process / "stat").read_bytes().rpartition(b")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _memory(process: Path) -> int:
    shares = re.findall(r"^Pss: +(\d+)", (process / "smaps_rollup").read_text(), re.MULTILINE)
    return 1024 * sum(map(int, shares))
