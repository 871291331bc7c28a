"""What commands and containers share: their model, their logs and the watch on their budget."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from orchestrator.agents.models.relay import Relay
from orchestrator.agents.protocol import Outcome, conclude
from orchestrator.agents.specs import ModelSpec
from orchestrator.ani.session import Ani

# How long a program whose turn has ended gets to hand in its reasoning and exit.
GRACE_SECONDS = 3.0
_KEPT_BYTES = 256 << 10


@contextmanager
def open_relay(model: ModelSpec | None, ani: Ani) -> Iterator[Relay | None]:
    with ExitStack() as stack:
        with ani.clock.paused():
            relay = stack.enter_context(closing(Relay(model, ani))) if model else None
        yield relay


def watch(ani: Ani, exits_within: Callable[[float], bool]) -> None:
    """Return once the program has exited, or should be killed."""
    while not exits_within(0.05):
        # While a request is out, the time that it takes may yet prove to be the endpoint's fault.
        if ani.finished.is_set() or (not ani.awaited and ani.is_over()):
            exits_within(GRACE_SECONDS)
            return


def outcome_of(ani: Ani, relay: Relay | None, failure: str | None) -> Outcome:
    """`failure` says how the program ended, unless that was with status 0."""
    cause = relay.explain() if relay else None
    if failure is None:
        outcome = conclude(ani)
    elif cause:
        outcome = conclude(ani, cause[0], "; ".join(filter(None, (failure, cause[1]))))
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
