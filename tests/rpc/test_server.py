import contextlib
import json
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import InputError
from orchestrator.rpc import messages, server, sockets
from orchestrator.rpc.client import Client
from orchestrator.rpc.messages import RpcError
from orchestrator.rpc.server import Server


def echo(method, params):
    if method != "echo":
        raise RpcError(messages.METHOD_NOT_FOUND, "no such method", method)
    return params


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rpc.sock"


def echoes(path):
    with Client(path, timeout=60) as client:
        return client.call("echo", method="x") == {"method": "x"}


def test_the_socket_is_private_and_goes_with_the_server(path):
    with Server(path, echo):
        assert echoes(path)
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert list(path.parent.iterdir()) == [path]
    assert not list(path.parent.iterdir())


def test_an_error_reply_raises_and_the_connection_goes_on(path):
    with Server(path, echo), Client(path) as client:
        with pytest.raises(RpcError, match="no such method") as raised:
            client.call("other")
        assert (raised.value.code, raised.value.data) == (messages.METHOD_NOT_FOUND, "other")
        assert client.call("echo", text="x" * 1_000_000) == {"text": "x" * 1_000_000}


def test_a_path_may_be_longer_than_the_kernel_allows(tmp_path):
    path = tmp_path / ("a folder " * 20) / ("s" * 200)
    path.parent.mkdir()
    with Server(path, echo):
        assert echoes(path)


def test_a_stale_socket_is_replaced(path):
    sockets.listen(path, 0o600).close()
    with Server(path, echo):
        assert echoes(path)


def test_a_live_socket_is_left_alone(path):
    with Server(path, echo):
        with pytest.raises(InputError, match="another server"):
            Server(path, echo)
        assert echoes(path)


def test_a_file_is_left_alone(path):
    path.write_text("precious")
    with pytest.raises(InputError, match="not a socket"):
        Server(path, echo)
    assert path.read_text() == "precious"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent/s: No such file"):
        Server(tmp_path / "absent/s", echo)


def test_bad_lines_are_answered_in_order_and_the_last_needs_no_newline(path):
    with Server(path, echo, max_request=100), sockets.connect(path, 60) as raw:
        raw.sendall(b"nonsense\r\n\n" + b"x" * 200_000 + b'\n{"method": "echo", "params": {"a": 1}}')
        raw.shutdown(socket.SHUT_WR)
        with raw.makefile() as lines:
            unparsed, too_long, good = map(json.loads, lines)
    assert unparsed["error"]["code"] == messages.PARSE_ERROR
    assert "100 bytes" in too_long["error"]["message"]
    assert good == {"a": 1}


def test_clients_that_hang_or_flood_stall_no_other(path):
    with Server(path, echo), sockets.connect(path) as hanging, sockets.connect(path, 0.1) as flooding:
        hanging.sendall(b'{"method": ')
        with pytest.raises(TimeoutError):
            flooding.sendall(b'{"method": "echo"}\n' * 1_000_000)
        assert echoes(path)


def test_too_many_connections_are_told_so(path, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 1)
    with Server(path, echo), sockets.connect(path), pytest.raises(RpcError, match="close one"):
        echoes(path)


def test_calls_from_many_threads_overlap(path):
    together = threading.Barrier(5, timeout=60)
    with Server(path, lambda *_: together.wait()), Client(path) as client, ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(client.call, "abcde")) == [0, 1, 2, 3, 4]


def test_a_reply_on_its_way_outlasts_closing(path, monkeypatch):
    monkeypatch.setattr(server, "_GRACE_SECONDS", 60)
    asked, closing = threading.Event(), threading.Event()

    def slow(*_):
        asked.set()
        while path.exists():
            closing.wait(0.01)
        return "done"

    with Client(path) as client, ThreadPoolExecutor(1) as pool:
        with Server(path, slow):
            reply = pool.submit(client.call, "submit")
            assert asked.wait(60)
        assert reply.result() == "done"
        with pytest.raises(ConnectionError):
            client.call("again")


def test_a_late_reply_is_not_taken_for_the_next(path):
    release = threading.Event()

    def handler(method, _):
        if method == "slow":
            release.wait(60)
        return method

    with Server(path, handler), Client(path, timeout=0.05) as client:
        with pytest.raises(TimeoutError):
            client.call("slow")
        release.set()
        replies = []
        for _ in range(1000):
            with contextlib.suppress(TimeoutError):
                replies.append(client.call("quick"))
                break
        assert replies == ["quick"]
