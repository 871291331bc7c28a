"""Listens on TCP ports, greets each caller, and hangs up."""

import selectors
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress

from orchestrator.router.system import System

_BACKLOG = 1024


class Doors:
    def __init__(self, system: System) -> None:
        self._system = system
        self._greetings: dict[int, bytes] = {}
        self._serving: tuple[threading.Thread, socket.socket] | None = None

    def open(self, greetings: Mapping[int, bytes]) -> None:
        """Exactly these ports."""
        if greetings == self._greetings:
            return
        self.close()
        self._greetings = dict(greetings)
        if greetings:
            listeners = {self._listen(port): greeting for port, greeting in greetings.items()}
            stop, stopped = socket.socketpair()
            thread = threading.Thread(target=_serve, args=(listeners, stopped), daemon=True)
            thread.start()
            self._serving = (thread, stop)

    def close(self) -> None:
        if self._serving:
            thread, stop = self._serving
            stop.close()
            thread.join()
        self._serving, self._greetings = None, {}

    def _listen(self, port: int) -> socket.socket:
        with self._system.entered():
            both = socket.has_dualstack_ipv6()
            family = socket.AF_INET6 if both else socket.AF_INET
            listener = socket.create_server(("", port), family=family, backlog=_BACKLOG, dualstack_ipv6=both)
        listener.setblocking(False)
        return listener


def _serve(listeners: Mapping[socket.socket, bytes], stopped: socket.socket) -> None:
    with selectors.DefaultSelector() as selector:
        for each in (stopped, *listeners):
            selector.register(each, selectors.EVENT_READ, each)
        while stopped not in (ready := [key.data for key, _ in selector.select()]):
            for listener in ready:
                # The caller may have gone already.
                with suppress(OSError), listener.accept()[0] as caller:
                    caller.send(listeners[listener], socket.MSG_DONTWAIT)
    for each in (stopped, *listeners):
        each.close()
