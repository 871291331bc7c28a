"""Which projects are ours, and which of those have lost their owner.

A project has a file here from before it is made until after it is deleted, and its owner holds a lock on
that. No other project is ever touched, whatever its name.
"""

import contextlib
import fcntl
import hashlib
import os
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from orchestrator.errors import LabError


class Lease:
    def __init__(self, server: str) -> None:
        self.project = str(uuid.uuid4())
        self._path = _folder(server) / self.project
        # Locked before it has its name, or a sweep could take it for abandoned.
        draft = self._path.with_name(f".{self.project}")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            self._file = draft.open("w")
            fcntl.flock(self._file, fcntl.LOCK_EX)
            draft.rename(self._path)
        except OSError as error:
            raise LabError(f"cannot note a project in {draft.parent}: {error}; set XDG_STATE_HOME") from error

    def end(self) -> None:
        """The project has gone, or is the user's from now on."""
        self._path.unlink(missing_ok=True)
        self._file.close()

    def abandon(self) -> None:
        """Leave the project to the next sweep."""
        self._file.close()


@contextlib.contextmanager
def turn(server: str) -> Iterator[None]:
    """Only one of those who hold a lease on the server is inside at a time."""
    with (_folder(server) / ".turn").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def sweep(server: str, delete: Callable[[str], None]) -> None:
    for path in _folder(server).glob("[!.]*"):
        with contextlib.suppress(OSError, LabError), path.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            delete(path.name)
            path.unlink()


def _folder(server: str) -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return state / "netconfbench" / "gns3" / hashlib.sha256(server.encode()).hexdigest()[:16]
