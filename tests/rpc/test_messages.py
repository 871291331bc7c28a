import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.errors import LabError
from orchestrator.rpc import messages
from orchestrator.rpc.messages import RpcError, answer


def handler(method, params):
    if method == "echo":
        return params
    if method == "fail":
        raise LabError("ospfd has died")
    if method == "unencodable":
        return {1, 2}
    raise RpcError(messages.METHOD_NOT_FOUND, "no such method", {"known": ["echo"]})


def ask(request):
    reply = answer(request if isinstance(request, bytes) else json.dumps(request).encode(), handler)
    assert reply.count(b"\n") == 1
    return json.loads(reply)


def test_a_request_in_the_drafts_form_gets_the_bare_result():
    assert ask({"method": "echo", "params": {"device": "R1"}}) == {"device": "R1"}
    assert ask({"method": "echo"}) == {}


def test_a_request_in_the_drafts_form_gets_a_bare_error():
    assert ask({"method": "fail"}) == {"error": {"code": messages.FAILED, "message": "ospfd has died"}}


@pytest.mark.parametrize("number", [0, "a", None, 1.5])
def test_json_rpc_replies_carry_the_id(number):
    request = {"jsonrpc": "2.0", "id": number, "method": "echo", "params": {"a": "\n\ud800"}}
    assert ask(request) == {"jsonrpc": "2.0", "id": number, "result": {"a": "\n\ud800"}}
    assert ask(request | {"method": "other"}) == {
        "jsonrpc": "2.0",
        "id": number,
        "error": {"code": -32601, "message": "no such method", "data": {"known": ["echo"]}},
    }


def test_a_notification_is_carried_out_and_not_answered():
    seen = []
    assert answer(b'{"jsonrpc": "2.0", "method": "note"}', lambda method, _: seen.append(method)) == b""
    assert seen == ["note"]


def test_a_batch_gets_one_line():
    echo = {"jsonrpc": "2.0", "method": "echo"}
    first, second = ask([echo | {"id": 1}, echo, 7])
    assert (first["id"], second["error"]["code"]) == (1, messages.INVALID_REQUEST)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b'{"method": "echo",', messages.PARSE_ERROR),
        (b"\xff\xfe", messages.PARSE_ERROR),
        (b"[" * 100_000, messages.PARSE_ERROR),
        (b'{"method": "echo", "params": {"seconds": NaN}}', messages.PARSE_ERROR),
        (b'{"method": "echo", "params": {"seconds": 1e999}}', messages.PARSE_ERROR),
        (b"[]", messages.INVALID_REQUEST),
        (b'"echo"', messages.INVALID_REQUEST),
        (b'{"method": 1}', messages.INVALID_REQUEST),
        (b'{"jsonrpc": "2.0"}', messages.INVALID_REQUEST),
        (b'{"jsonrpc": "1.0", "id": 1, "method": "echo"}', messages.INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "echo"}', messages.INVALID_REQUEST),
        (b'{"method": "echo", "params": ["R1"]}', messages.INVALID_PARAMS),
        (b'{"method": "unencodable"}', messages.INTERNAL_ERROR),
    ],
    ids=lambda value: str(value)[:50],
)
def test_each_fault_has_its_code(line, code):
    assert ask(line)["error"]["code"] == code


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["2.0", "echo", "fail", ""]),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["jsonrpc", "id", "method", "params"]), inner)
    ),
    max_leaves=8,
)


@given(st.binary() | _VALUES.map(lambda value: json.dumps(value).encode()))
def test_any_line_gets_at_most_one_line_of_json(line):
    reply = answer(line, handler)
    assert not reply or (reply.count(b"\n") == 1 and isinstance(json.loads(reply), dict | list))


def test_an_error_crosses_to_another_process_whole():
    error = pickle.loads(pickle.dumps(RpcError(5, "no", [1])))
    assert (error.code, str(error), error.data) == (5, "no", [1])
