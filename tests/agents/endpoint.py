"""A scripted model on loopback that speaks the providers' APIs, and is as strict about histories."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.agents.wire import FORMS
from tests.agents.wire import VERSION as VERSION

# What `Endpoint.model` takes, for each API.
APIS = ["openai", "responses", "anthropic"]


@dataclass
class Say:
    """A reply. A call is a tool's name and its arguments, which may be a broken string."""

    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    # As (OpenAI's word, Anthropic's word).
    finish: tuple | None = None
    usage: dict | None = None
    # Anthropic's `stop_details`, and its thinking block with no text.
    details: dict | None = None
    hidden_thinking: bool = False


@dataclass
class Events:
    """A stream. A function among its events is called when its turn comes, and a text is sent as data."""

    events: list


@dataclass
class Raw:
    status: int
    body: str = '{"error": {"message": "scripted fault"}}'
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float


# Answers nothing until the endpoint closes.
HANG = object()


def tool(name, thought="", **arguments):
    return Say(thought, [(name, arguments)])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.server.next_step(Request(self.path, headers, body, time.monotonic()))
        if step is HANG:
            self.server.closing.wait(300)
        elif isinstance(step, Events):
            self.stream(step.events)
        else:
            self.whole(step)

    def whole(self, step):
        content = step.body.encode()
        with contextlib.suppress(OSError):
            self.send_response(step.status)
            for name, value in {"content-length": len(content), **step.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def stream(self, events):
        with contextlib.suppress(OSError):
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in events:
                if callable(event):
                    event()
                elif isinstance(event, str):
                    self.wfile.write(f"data: {event}\n\n".encode())
                else:
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    """Plays its steps in order, and the last one for ever. A step may be a function of the request."""

    def __init__(self, *steps):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps = steps
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def model(self, provider="openai", **keys):
        chosen = {"api": provider} if provider == "responses" else {"provider": provider}
        return {**chosen, "name": "scripted", "base_url": self.url, **keys}

    def sent(self, number=-1):
        return json.dumps(self.history(number))

    def history(self, number=-1):
        body = self.requests[number].body
        return body.get("messages") or body["input"]

    def next_step(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
        if request.path.endswith(("/count_tokens", "/input_tokens")):
            return Raw(200, '{"input_tokens": 7}')
        if request.path not in FORMS:
            return Raw(404)
        check, whole, streamed = FORMS[request.path]
        try:
            check(request.body)
        except (AssertionError, LookupError, TypeError, ValueError) as error:
            return Raw(400, json.dumps({"error": {"message": f"invalid history: {error}"}}))
        step = self.steps[min(number, len(self.steps) - 1)]
        step = step(request) if callable(step) else step
        if isinstance(step, Say):
            body = whole(step, number)
            streams = request.body.get("stream")
            return Events(list(streamed(body, request.body))) if streams else Raw(200, json.dumps(body))
        return step
