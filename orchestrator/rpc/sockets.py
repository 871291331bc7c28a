"""Unix sockets at paths of any length. The kernel takes 107 bytes, so we go by descriptor."""

import contextlib
import os
import socket
import stat
from collections.abc import Iterator
from pathlib import Path

from orchestrator.errors import InputError

# Leaves room for a socket's own name.
_LONGEST_FOLDER = 80


@contextlib.contextmanager
def short_way_to(folder: Path) -> Iterator[Path]:
    """A path to the folder for another program of this user, which would fail on a long one."""
    if len(bytes(folder)) <= _LONGEST_FOLDER:
        yield folder
        return
    descriptor = os.open(folder, os.O_PATH | os.O_DIRECTORY)
    try:
        yield Path(f"/proc/{os.getpid()}/fd/{descriptor}")
    finally:
        os.close(descriptor)


def connect(path: Path, timeout: float | None = None) -> socket.socket:
    descriptor = os.open(path, os.O_PATH)
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(timeout)
        connection.connect(f"/proc/self/fd/{descriptor}")
    except BaseException:
        connection.close()
        raise
    finally:
        os.close(descriptor)
    return connection


def listen(path: Path, mode: int) -> socket.socket:
    """Listen at `path`, which appears only once it has its mode and accepts connections."""
    listener = socket.socket(socket.AF_UNIX)
    try:
        _clear_stale(path)
        _bind(listener, path, mode)
    except BaseException as error:
        listener.close()
        if isinstance(error, OSError):
            raise InputError(f"cannot listen at {path}: {error.strerror}") from error
        raise
    return listener


def _bind(listener: socket.socket, path: Path, mode: int) -> None:
    directory = os.open(path.parent, os.O_PATH | os.O_DIRECTORY)
    draft = Path(f"/proc/self/fd/{directory}/.{os.urandom(8).hex()}")
    try:
        os.fchmod(listener.fileno(), 0o600)
        listener.bind(str(draft))
        draft.chmod(mode)
        listener.listen(socket.SOMAXCONN)
        # Unlike a rename, this fails if another server took the name meanwhile.
        path.hardlink_to(draft)
    finally:
        draft.unlink(missing_ok=True)
        os.close(directory)


def _clear_stale(path: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        if not stat.S_ISSOCK(path.lstat().st_mode):
            raise InputError(f"cannot listen at {path}: it exists and is not a socket")
        try:
            connect(path, timeout=5).close()
        except ConnectionRefusedError:
            path.unlink()
        else:
            raise InputError(f"cannot listen at {path}: another server is listening there")
