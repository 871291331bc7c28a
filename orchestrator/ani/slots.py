"""A semaphore between the processes of one machine."""

import errno
import hashlib
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def slot(name: str, count: int = 1) -> Iterator[None]:
    """Wait for one of `count` slots.

    A slot is an abstract socket address: the kernel frees it however its holder ends, and no file is left.
    """
    digest = hashlib.sha256(name.encode()).hexdigest()[:32]
    addresses = [f"\0netconfbench-{os.getuid()}-{digest}-{number}" for number in range(count)]
    with socket.socket(socket.AF_UNIX) as holder:
        while not any(_take(holder, address) for address in addresses):
            time.sleep(0.02)
        yield


def _take(holder: socket.socket, address: str) -> bool:
    try:
        holder.bind(address)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
