"""A listener for each device, all with one random password."""

import asyncio
import hmac
import secrets
import threading
from collections.abc import Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Self, TypeVar

import asyncssh

from orchestrator.errors import NetConfBenchError
from orchestrator.router.ssh import scp, shell
from orchestrator.router.ssh.devices import Devices, Login

_HOST, _USERNAME = "127.0.0.1", "netconfbench"
_MOST_CONNECTIONS = 256

T = TypeVar("T")


class SshServer:
    def __init__(self, devices: Devices, names: Iterable[str]) -> None:
        self._devices = devices
        self._password = secrets.token_hex(16)
        self._listeners: list[asyncssh.SSHAcceptor] = []
        self._connections: set[asyncssh.SSHServerConnection] = set()
        self._loop = asyncio.new_event_loop()
        # Each session waits on its device in a thread, and the default pool has only a few.
        self._loop.set_default_executor(ThreadPoolExecutor(64))
        self._thread = threading.Thread(target=self._loop.run_forever, name="ssh", daemon=True)
        self._thread.start()
        key = asyncssh.generate_private_key("ssh-ed25519")
        self.logins = {name: self._await(self._listen(name, key)) for name in names}

    def close(self) -> None:
        if not self._loop.is_closed():
            self._await(self._shut_down())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _await(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self, name: str, key: asyncssh.SSHKey) -> Login:
        listener = await asyncssh.listen(
            _HOST,
            0,
            server_factory=partial(_Gate, self._password, self._connections),
            server_host_keys=[key],
            process_factory=partial(self._serve, name),
            config=None,
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            gss_host=None,
        )
        self._listeners.append(listener)
        return Login(_HOST, listener.get_port(), _USERNAME, self._password)

    async def _serve(self, name: str, process: asyncssh.SSHServerProcess[bytes]) -> None:
        status = 1
        try:
            serve = scp.serve if (process.command or "").startswith("scp ") else shell.serve
            status = await serve(process, self._devices, name)
        except NetConfBenchError as error:
            process.stderr.write(f"% Error: {error}\r\n".encode())
        except (asyncssh.Error, asyncio.IncompleteReadError, OSError):
            pass  # The client has gone.
        finally:
            process.exit(status)

    async def _shut_down(self) -> None:
        for listener in self._listeners:
            listener.close()
        for connection in list(self._connections):
            connection.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await asyncio.gather(*(listener.wait_closed() for listener in self._listeners))


class _Gate(asyncssh.SSHServer):
    """Passwords only. Forwarding of any kind is refused, as asyncssh does unless told otherwise."""

    def __init__(self, password: str, connections: set[asyncssh.SSHServerConnection]) -> None:
        self._password = password
        self._connections = connections

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self._connections.add(conn)
        if len(self._connections) > _MOST_CONNECTIONS:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self._connection)

    def password_auth_supported(self) -> bool:
        return True

    def validate_password(self, username: str, password: str) -> bool:
        return hmac.compare_digest(password.encode(), self._password.encode()) and username == _USERNAME
