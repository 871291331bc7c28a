"""One FRR daemon, and its command socket."""

import socket
import subprocess
import threading
import time
from pathlib import Path

from orchestrator.errors import LabError
from orchestrator.router.system import System

FRR_FOLDERS = (Path("/usr/lib/frr"), Path("/usr/libexec/frr"))
_ANSWER_SECONDS = 120
_STOP_SECONDS = 5


class Daemon:
    def __init__(self, name: str, system: System) -> None:
        """Starts the process; the first command waits for it, so that several can start side by side."""
        self.name = name
        folder = system.directory
        self._path, self._log = folder / f"{name}.vty", folder / f"{name}.log"
        self._socket: socket.socket | None = None
        self._lock = threading.Lock()
        self._path.unlink(missing_ok=True)
        program = next((each / name for each in FRR_FOLDERS if (each / name).exists()), FRR_FOLDERS[0] / name)
        argv = [str(program), "-u", "root", "-g", "root", "-P", "0", "-f", "/dev/null"]
        argv += ["--vty_socket", str(folder), "-i", f"{folder}/{name}.pid", "-z", f"{folder}/zserv.api"]
        # Daemons size their poll arrays by the descriptor limit, which may be a million.
        self.process = system.spawn([*argv, "--limit-fds", "2048"], self._log)

    def send(self, command: str) -> tuple[bool, str]:
        """Whether the command was taken, and what it printed."""
        if not command.isprintable():
            raise LabError(f"unchecked text on its way to {self.name}: {command!r}")
        with self._lock:
            try:
                if self._socket is None:
                    self._socket = self._connect()
                    self._exchange(self._socket, "enable")
                return self._exchange(self._socket, command)
            except OSError as error:
                raise LabError(f"{self.name} does not answer: {error}{self._last_words()}") from error

    def check(self) -> None:
        if (status := self.process.poll()) is not None:
            raise LabError(f"{self.name} has died (status {status}){self._last_words()}")

    def stop(self, *, gracefully: bool) -> None:
        """A graceful stop lets the daemon tell its neighbours."""
        if self._socket:
            self._socket.close()
        if gracefully:
            self.process.terminate()
            try:
                self.process.wait(_STOP_SECONDS)
                return
            except subprocess.TimeoutExpired:
                pass
        self.process.kill()
        self.process.wait()

    def _connect(self) -> socket.socket:
        deadline = time.monotonic() + _ANSWER_SECONDS
        while True:
            connection = socket.socket(socket.AF_UNIX)
            connection.settimeout(_ANSWER_SECONDS)
            if connection.connect_ex(str(self._path)) == 0:
                return connection
            connection.close()
            self.check()
            if time.monotonic() > deadline:
                raise TimeoutError("it never opened its socket")
            time.sleep(0.004)

    @staticmethod
    def _exchange(connection: socket.socket, command: str) -> tuple[bool, str]:
        connection.sendall(command.encode() + b"\0")
        reply = bytearray()
        while reply[-4:-1] != b"\0\0\0":
            if not (chunk := connection.recv(1 << 16)):
                raise ConnectionError("it closed its socket")
            reply += chunk
        return reply[-1] == 0, reply[:-4].decode(errors="replace")

    def _last_words(self) -> str:
        text = self._log.read_text(errors="replace").strip()[-500:] if self._log.exists() else ""
        return f": {text}" if text else ""
