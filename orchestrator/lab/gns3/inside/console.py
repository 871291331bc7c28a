"""A node's console. A person gets the router's prompt there, and the lab sends requests between the keys.

The console is the one way into a node that every GNS3 server offers, near or far.
"""

import os
import re
import threading
from collections.abc import Callable

from orchestrator.ios.reply import Terminal
from orchestrator.rpc.messages import Handler, answer

# Each starts a line of JSON. They differ so that an echo of a request is not taken for its reply, and a
# terminal that is not yet raw makes no signal of either.
REQUEST, REPLY = b"\x1e", b"\x1d"

_PARTS = re.compile(rb"(\r[\n\0]?|[\0\n\x08\x15\x16\x1a\x1e\x7f]|\x1b\[[0-9;]*[A-Za-z~])")


class Console:
    def __init__(self, keys: int, screen: int, handler: Handler, connect: Callable[[], Terminal]) -> None:
        self._keys, self._screen = keys, screen
        self._handler = handler
        self._connect = connect
        self._writing = threading.Lock()
        self._terminal: Terminal | None = None
        self._typed = b""

    def run(self) -> None:
        request: list[bytes] | None = None
        while data := os.read(self._keys, 1 << 16):
            for part in filter(None, _PARTS.split(data)):
                if part == REQUEST:
                    request = []
                elif request is None:
                    self._press(part)
                elif part[:1] in b"\r\n":
                    threading.Thread(target=self._answer, args=(b"".join(request),), daemon=True).start()
                    request = None
                else:
                    request.append(part)

    def write(self, text: str) -> None:
        """As a stream, so that no traceback lands in the middle of a reply."""
        self._send(text.replace("\n", "\r\n").encode(errors="replace"))

    def flush(self) -> None:
        """Nothing is held back."""

    def _answer(self, request: bytes) -> None:
        self._send(REPLY + answer(request, self._handler))

    def _press(self, keys: bytes) -> None:
        if keys[:1] in b"\r\n\x1a":
            line, self._typed = self._typed.decode(errors="replace"), b""
            self.write("\n")
            self._enter("end" if keys == b"\x1a" else line)
        elif keys in (b"\x08", b"\x7f", b"\x15"):
            kept = b"" if keys == b"\x15" else self._typed[:-1]
            self._send(b"\x08 \x08" * (len(self._typed) - len(kept)))
            self._typed = kept
        elif keys[:1] not in b"\0\x16\x1b":
            self._typed += keys
            self._send(keys)

    def _enter(self, line: str) -> None:
        self._terminal = self._terminal or self._connect()
        reply = self._terminal.send(line)
        self.write(reply.output + "\n" * bool(reply.output))
        if reply.closed:
            self._terminal.close()
            self._terminal = None
        self.write("Press RETURN to get started.\n" if reply.closed else reply.prompt)

    def _send(self, data: bytes) -> None:
        with self._writing:
            left = memoryview(data)
            while left:
                left = left[os.write(self._screen, left) :]
