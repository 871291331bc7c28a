"""Structured events: all go to a run's events.jsonl, and warnings to the terminal too."""

import json
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

import structlog
from structlog.typing import EventDict

from orchestrator.results.files import encode, writing
from orchestrator.results.text import printable

Event = dict[str, Any]
Sink = Callable[[Event], None]

_CONTEXT = ("run", "task", "agent", "seed", "repeat")
_OWN_KEYS = {*_CONTEXT, "event", "level", "timestamp", "exception"}


def event(text: str, **fields: object) -> Event:
    """For a sink at hand. Unlike `sent_to`, it leaves the logging of the process alone."""
    stamp = datetime.now(UTC).isoformat().replace("+00:00", "Z")
    return {"event": text, "level": "info", "timestamp": stamp, **fields}


@contextmanager
def sent_to(sink: Sink, **context: object) -> Iterator[None]:
    """Meanwhile, what any thread of this process logs goes to `sink`, as plain JSON values."""

    def deliver(_logger: object, _method: str, event: EventDict) -> NoReturn:
        sink(json.loads(json.dumps({**context, **event}, default=str)))
        raise structlog.DropEvent

    earlier = structlog.get_config()["processors"]
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            structlog.processors.format_exc_info,
            deliver,
        ]
    )
    try:
        yield
    finally:
        structlog.configure(processors=earlier)


def show_warning(event: Event) -> None:
    if event["level"] in ("debug", "info"):
        return
    subject = [str(event[key]) for key in ("task", "agent") if key in event]
    details = [f"{key}={value}" for key, value in event.items() if key not in _OWN_KEYS]
    say(": ".join([event["level"], *subject, " ".join([event["event"], *details])]))


def say(text: str) -> None:
    """Write a line for the person at the terminal."""
    print(printable(text), file=sys.stderr, flush=True)


class EventFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        # After a kill, the last line may be cut short, and the next would be glued to it.
        with writing(path), path.open("r+b") as file:
            file.truncate(file.read().rfind(b"\n") + 1)

    def __call__(self, event: Event) -> None:
        with self._lock, writing(self._path), self._path.open("ab") as file:
            file.write(encode(json.dumps(event, ensure_ascii=False) + "\n"))
        show_warning(event)
