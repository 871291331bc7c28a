"""Clears up after an agent when this process cannot, as after `kill -9`."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def if_we_die(*command: str) -> Iterator[int]:
    """Meanwhile a shell waits for our end of a pipe to close, and would then run the command.

    It leads a process group of its own, whose id is given.
    """
    shell = ["/bin/sh", "-c", "trap '' TERM INT HUP; read -r _; \"$@\"", "sh", *command]
    with subprocess.Popen(
        shell, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0
    ) as watcher:
        try:
            yield watcher.pid
        finally:
            watcher.kill()
