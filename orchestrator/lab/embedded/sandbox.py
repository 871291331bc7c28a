"""Runs the lab's process in namespaces of its own, tied to the life of this one."""

import contextlib
import fcntl
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

from orchestrator.errors import LabError

# Where AppArmor restricts user namespaces, `make install` allows them to this copy.
ALLOWED_UNSHARE = "/usr/local/libexec/netconfbench/unshare"

# Without Python's own start-up, which runs whatever other packages have installed there. Most of what a
# lab makes lasts as long as it does, so collecting garbage often is a waste.
_START = (
    "import gc, sys; gc.set_threshold(50_000); sys.path += sys.argv[2:]; "
    "from orchestrator.lab.embedded.service import main; main(int(sys.argv[1]))"
)


def isolated(*command: str) -> list[str]:
    """Runs `command` as process 1 of new namespaces. When it ends, the kernel removes all that they hold."""
    unshare = ALLOWED_UNSHARE if os.access(ALLOWED_UNSHARE, os.X_OK) else "unshare"
    namespaces = ["--user", "--map-root-user", "--pid", "--mount-proc", "--net", "--uts", "--ipc"]
    return [unshare, *namespaces, "--fork", "--kill-child", "--", *command]


def environment() -> dict[str, str]:
    """None of the user's keys and settings reach a lab. Its tools are in sbin, which a user's PATH lacks."""
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    path = f"{os.environ.get('PATH', os.defpath)}:/usr/local/sbin:/usr/sbin:/sbin"
    return kept | {"PATH": path, "LC_ALL": "C.UTF-8", "TZ": "UTC"}


class Sandbox:
    def __init__(self) -> None:
        self._log = open(os.memfd_create("lab-log"), "a+b", buffering=0)  # noqa: PTH123, SIM115
        self._control, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        lifeline, self._lifeline = socket.socketpair()
        self._closing = threading.Lock()
        python = [os.path.realpath(sys.executable), "-I", "-S", "-c", _START]
        with control, lifeline:
            try:
                # In its own session, so that Ctrl-C reaches us alone and we close it in good order.
                self._process = subprocess.Popen(
                    isolated(*python, str(control.fileno()), *_package_folders()),
                    stdin=subprocess.DEVNULL,
                    stdout=self._log,
                    stderr=self._log,
                    pass_fds=(control.fileno(), lifeline.fileno()),
                    env=environment(),
                    cwd="/",
                    start_new_session=True,
                )
            except OSError as error:
                raise LabError(
                    f"the lab cannot start: {error}; `netconfbench doctor` has the cure"
                ) from error
            _kill_on_hangup(lifeline, self._process.pid)

    def connect(self) -> socket.socket:
        """A new connection to the lab's service. It has no name, so nobody else can reach it."""
        ours, theirs = socket.socketpair()
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.enter_context(ours)
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
            on_failure.pop_all()
        return ours

    def log(self) -> str:
        """The end of what the lab has printed."""
        with self._closing:
            if self._log.closed:
                return ""
            size = os.fstat(self._log.fileno()).st_size
            return os.pread(self._log.fileno(), 3000, max(0, size - 3000)).decode(errors="replace").strip()

    def close(self) -> None:
        """Returns once every process of the lab has gone."""
        with self._closing:
            with contextlib.suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            try:
                self._process.wait(5)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            for each in (self._control, self._lifeline, self._log):
                each.close()


def _package_folders() -> list[str]:
    installed = [os.path.realpath(folder) for folder in sys.path if folder.endswith("-packages")]
    return [str(Path(__file__).resolve().parents[3]), *installed]


def _kill_on_hangup(lifeline: socket.socket, process: int) -> None:
    """Have the kernel kill `process` when our end closes, however we die and however busy the lab is.

    A parent-death signal would come as soon as the thread that started the lab ends.
    """
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, process)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
