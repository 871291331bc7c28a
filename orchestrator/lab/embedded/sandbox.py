"""Runs each lab's process in namespaces of its own, tied to the life of this one."""

import atexit
import contextlib
import fcntl
import os
import selectors
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import BinaryIO

from orchestrator.errors import LabError

# Where AppArmor restricts user namespaces, `make install` allows them to this copy.
ALLOWED_UNSHARE = "/usr/local/libexec/netconfbench/unshare"

# Without Python's own start-up, which runs whatever other packages have installed there.
_START = (
    "import sys; sys.path += sys.argv[2:]; "
    "from orchestrator.lab.embedded.template import main; main(int(sys.argv[1]))"
)
_START_SECONDS = 300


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


class _Template:
    """The process that this one's labs are forked from. They end with it, and it ends with us."""

    def __init__(self) -> None:
        self.log = _new_log()
        self.control, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        lifeline, self._lifeline = socket.socketpair()
        python = [os.path.realpath(sys.executable), "-I", "-S", "-c", _START]
        with control, lifeline:
            # In its own session, so that Ctrl-C reaches us alone and we close the labs in good order.
            self.process = subprocess.Popen(
                isolated(*python, str(control.fileno()), *_package_folders()),
                stdin=subprocess.DEVNULL,
                stdout=self.log,
                stderr=self.log,
                pass_fds=(control.fileno(), lifeline.fileno()),
                env=environment(),
                cwd="/",
                start_new_session=True,
            )
            _kill_on_hangup(lifeline, self.process.pid)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for each in (self.control, self._lifeline, self.log):
            each.close()


# By the id of the owning process, which a fork of it does not share.
_templates: dict[int, _Template] = {}
_starting = threading.Lock()


@atexit.register
def _drop_template() -> None:
    if template := _templates.pop(os.getpid(), None):
        template.close()


def _fork_lab(log: BinaryIO) -> tuple[socket.socket, int]:
    """A new lab's control socket and pidfd."""
    with _starting:
        # The template may have died since the last lab, or be dying now.
        if (template := _templates.get(os.getpid())) and (forked := _request_lab(template, log)):
            return forked
        _drop_template()
        template = _templates[os.getpid()] = _Template()
        if forked := _request_lab(template, log):
            return forked
        words = _end_of(log) or _end_of(template.log)
        raise OSError(words.rpartition("\n")[2] or "its process did not answer")


def _request_lab(template: _Template, log: BinaryIO) -> tuple[socket.socket, int] | None:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with contextlib.ExitStack() as on_failure:
        on_failure.enter_context(ours)
        with theirs, contextlib.suppress(ConnectionError):
            socket.send_fds(template.control, [b"."], [theirs.fileno(), log.fileno()])
        if not _is_ready(ours.fileno(), _START_SECONDS) or not (pidfds := socket.recv_fds(ours, 1, 1)[1]):
            return None
        os.set_inheritable(pidfds[0], False)
        on_failure.pop_all()
    return ours, pidfds[0]


class Sandbox:
    def __init__(self) -> None:
        self._log = _new_log()
        self._closing = threading.Lock()
        try:
            self._control, self._pidfd = _fork_lab(self._log)
        except OSError as error:
            self._log.close()
            raise LabError(f"the lab cannot start: {error}; `netconfbench doctor` has the cure") from error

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
            return "" if self._log.closed else _end_of(self._log)

    def close(self) -> None:
        """Returns once every process of the lab has gone."""
        with self._closing:
            if self._log.closed:
                return
            with contextlib.suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._pidfd, signal.SIGKILL)
            _is_ready(self._pidfd, None)
            os.close(self._pidfd)
            self._control.close()
            self._log.close()


def _is_ready(descriptor: int, seconds: float | None) -> bool:
    with selectors.PollSelector() as selector:
        selector.register(descriptor, selectors.EVENT_READ)
        return bool(selector.select(seconds))


def _new_log() -> BinaryIO:
    return open(os.memfd_create("lab-log"), "a+b", buffering=0)  # noqa: PTH123


def _end_of(log: BinaryIO) -> str:
    size = os.fstat(log.fileno()).st_size
    return os.pread(log.fileno(), 3000, max(0, size - 3000)).decode(errors="replace").strip()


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
