"""What commands and containers share: their sockets, their logs and the watch on their budget."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from orchestrator.agents.models.relay import Relay
from orchestrator.agents.protocol import Outcome, conclude
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.session import Ani
from orchestrator.rpc.sockets import short_way_to

# How long a program whose turn has ended gets to hand in its reasoning and exit.
GRACE_SECONDS = 3.0
_KEPT_BYTES = 256 << 10


@dataclass(frozen=True)
class Sockets:
    folder: Path
    environment: dict[str, str]


@contextmanager
def open_relay(model: ModelSpec | None, ani: Ani) -> Iterator[Relay | None]:
    with ExitStack() as stack:
        with ani.clock.paused():
            relay = stack.enter_context(closing(Relay(model, ani))) if model else None
        yield relay


@contextmanager
def open_sockets(ani: Ani, relay: Relay | None, mcp: bool, mount: Path | None = None) -> Iterator[Sockets]:
    """A folder that holds only this agent's sockets. `mount` is where a container sees it."""
    with ExitStack() as stack:
        with ani.clock.paused():
            # The outer folder keeps other users out; the inner is open to a container's user.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ani-"))) / "s"
            folder.mkdir()
            folder.chmod(0o755)
            seen = mount or stack.enter_context(short_way_to(folder))
            stack.enter_context(ani.serve(folder / "ani.sock", 0o666))
            environment = {"ANI_SOCKET": str(seen / "ani.sock")}
            if relay:
                from orchestrator.agents.outside.proxy import serve_model

                stack.enter_context(serve_model(relay, folder / "model.sock"))
                environment |= {
                    "MODEL_SOCKET": str(seen / "model.sock"),
                    "MODEL_NAME": relay.gateway.spec.name,
                }
            if mcp:
                from orchestrator.ani.mcp import serve_http

                http = stack.enter_context(serve_http(ani, folder / "mcp.sock" if mount else 0))
                environment |= {"MCP_URL": http.url, "MCP_TOKEN": http.token}
                environment |= {"MCP_SOCKET": str(seen / "mcp.sock")} if mount else {}
        yield Sockets(folder, environment)


def watch(ani: Ani, relay: Relay | None, exits_within: Callable[[float], bool]) -> None:
    """Return once the program has exited, or should be killed."""
    while not exits_within(0.05):
        if ani.finished.is_set() or (not (relay and relay.pending) and ani.is_over()):
            exits_within(GRACE_SECONDS)
            return


def outcome_of(ani: Ani, relay: Relay | None, failure: str | None) -> Outcome:
    """`failure` says how the program ended, unless that was with status 0."""
    if failure is None:
        outcome = conclude(ani)
    elif relay and (overflow := relay.explain_failure()):
        outcome = conclude(ani, "context_limit", overflow)
    else:
        outcome = conclude(ani, "crashed", failure)
    return relay.metered(outcome) if relay else outcome


class Log:
    """The start and the end of a stream, however long it is."""

    def __init__(self) -> None:
        self._head = bytearray()
        self._tail = bytearray()
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        room = _KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[:-_KEPT_BYTES]
        # A flood is slowed down, so that it costs other trials no processor.
        if self._size > 64 * _KEPT_BYTES:
            time.sleep(0.01)

    def text(self) -> str:
        lost = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{lost} bytes left out]\n".encode() if lost else b""
        return (self._head + gap + self._tail).decode(errors="replace")
