"""Requests and replies, one JSON object a line: JSON-RPC 2.0, or the bare form that the draft shows."""

import json
import logging
import math
from collections.abc import Callable
from typing import Any

from orchestrator.errors import NetConfBenchError

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
# A NetConfBenchError that the handler gave no code of its own.
FAILED = -32000

_MAX_BATCH = 100

# Takes a method's name and its params, and returns what JSON can hold.
Handler = Callable[[str, dict[str, Any]], Any]


class RpcError(NetConfBenchError):
    """An error reply. A handler raises it to send one; a client raises it on getting one."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message} | (
            {} if self.data is None else {"data": self.data}
        )


def encode(message: Any) -> bytes:
    return json.dumps(message, allow_nan=False).encode() + b"\n"


def rejection(code: int, message: str) -> bytes:
    """The reply to a line whose form cannot be told. A reader of either form finds its `error`."""
    return encode({"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": message}})


def answer(line: bytes, handler: Handler) -> bytes:
    """The reply to one line, whatever it holds. Empty for a notification."""
    try:
        request = json.loads(line.decode(), parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        return rejection(PARSE_ERROR, f"a request is one JSON object on one line: {error}")
    if not isinstance(request, list):
        return _answer_one(request, handler)
    if not 0 < len(request) <= _MAX_BATCH:
        return rejection(INVALID_REQUEST, f"a batch holds 1 to {_MAX_BATCH} requests")
    replies = [reply.rstrip() for each in request if (reply := _answer_one(each, handler))]
    return b"[" + b", ".join(replies) + b"]\n" if replies else b""


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a finite number")
    return number


def _answer_one(request: Any, handler: Handler) -> bytes:
    if not isinstance(request, dict):
        return rejection(INVALID_REQUEST, "a request is a JSON object")
    bare = "jsonrpc" not in request
    if not bare and (request["jsonrpc"] != "2.0" or isinstance(request.get("id"), dict | list | bool)):
        return rejection(INVALID_REQUEST, '`jsonrpc` must be "2.0", and `id` a string or a number')
    envelope = {} if bare else {"jsonrpc": "2.0", "id": request.get("id")}
    try:
        result = handler(*_method_and_params(request))
        reply = encode(result if bare else envelope | {"result": result})
    except Exception as error:
        reply = encode(envelope | {"error": _as_rpc_error(error).to_json()})
    notification = not bare and "id" not in request and isinstance(request.get("method"), str)
    return b"" if notification else reply


def _method_and_params(request: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    method, params = request.get("method"), request.get("params")
    if not isinstance(method, str):
        raise RpcError(INVALID_REQUEST, "a request needs a `method`, as a string")
    if params is None or params == []:
        return method, {}
    if not isinstance(params, dict):
        raise RpcError(INVALID_PARAMS, "`params` must be an object")
    return method, params


def _as_rpc_error(error: Exception) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, NetConfBenchError):
        return RpcError(FAILED, str(error))
    logging.getLogger(__name__).error("a request failed", exc_info=error)
    return RpcError(INTERNAL_ERROR, f"internal error: {type(error).__name__}: {error}")
