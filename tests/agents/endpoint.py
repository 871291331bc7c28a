"""A scripted model on loopback that speaks either provider's protocol, and is as strict about histories."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

VERSION = "scripted-2026-01"
PATHS = {"/v1/chat/completions": "openai", "/v1/messages": "anthropic"}


@dataclass
class Say:
    """A reply. A call is a tool's name and its arguments, which may be a broken string."""

    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    # As (OpenAI's word, Anthropic's word).
    finish: tuple | None = None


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


def _openai(say, number):
    message = {"role": "assistant", "content": say.text or None}
    if say.reasoning:
        message["reasoning_content"] = say.reasoning
    if say.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{number}_{index}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for index, (name, given) in enumerate(say.calls)
        ]
    finish = say.finish[0] if say.finish else "tool_calls" if say.calls else "stop"
    return {
        "object": "chat.completion",
        "model": VERSION,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10},
    }


def _anthropic(say, number):
    content = (
        [{"type": "thinking", "thinking": say.reasoning, "signature": "signed"}] if say.reasoning else []
    )
    content += [{"type": "text", "text": say.text}] if say.text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": given}
        for index, (name, given) in enumerate(say.calls)
    ]
    return {
        "type": "message",
        "role": "assistant",
        "model": VERSION,
        "content": content,
        "stop_reason": say.finish[1] if say.finish else "tool_use" if say.calls else "end_turn",
        "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10},
    }


def _check_history(messages):
    """Every call has well-formed arguments and is answered next, and no message is empty."""
    waiting = []
    for message in messages:
        blocks = message["content"] if isinstance(message["content"], list) else []
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        answered += [message["tool_call_id"]] if message["role"] == "tool" else []
        assert answered == waiting[: len(answered)] and (answered or not waiting), "a call has no result"
        del waiting[: len(answered)]
        calls = [(block["id"], block["input"]) for block in blocks if block["type"] == "tool_use"]
        calls += [(c["id"], json.loads(c["function"]["arguments"])) for c in message.get("tool_calls", [])]
        assert all(isinstance(arguments, dict) for _, arguments in calls), "arguments are no object"
        assert message["content"] or calls, "a message is empty"
        waiting += [identifier for identifier, _ in calls]
    assert not waiting and messages[-1]["role"] != "assistant", "it is not the model's turn"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.server.next_step(Request(self.path, headers, body, time.monotonic()))
        if step is HANG:
            self.server.closing.wait(300)
            return
        content = step.body.encode()
        with contextlib.suppress(OSError):
            self.send_response(step.status)
            for name, value in {"content-length": len(content), **step.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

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
        return {"provider": provider, "name": "scripted", "base_url": self.url, **keys}

    def sent(self, number=-1):
        return json.dumps(self.requests[number].body["messages"])

    def next_step(self, request):
        with self._lock:
            number = len(self.requests)
            self.requests.append(request)
        if request.path not in PATHS:
            return Raw(404)
        try:
            _check_history(request.body["messages"])
        except (AssertionError, LookupError, ValueError) as error:
            return Raw(400, json.dumps({"error": {"message": f"invalid history: {error}"}}))
        step = self.steps[min(number, len(self.steps) - 1)]
        step = step(request) if callable(step) else step
        if isinstance(step, Say):
            form = _openai if PATHS[request.path] == "openai" else _anthropic
            return Raw(200, json.dumps(form(step, number)))
        return step
