import json
import signal
import socket
import stat
import subprocess
from contextlib import contextmanager

import paramiko
import pytest

from orchestrator.results.stored import open_run
from tests.pipeline.support import ROUTE, netconfbench, started, task

SHOW = "show ip route 203.0.113.0 255.255.255.252"


@contextmanager
def serving(folder, *options, data=None):
    (folder / "task.json").write_text(json.dumps(data or task()))
    arguments = ["serve", "task.json", "--socket", "ani", "--eval-socket", "eval", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(*arguments, scratch=folder / "tmp", cwd=folder, **pipes) as server:
        server.ready = json.loads(server.stdout.readline() or pytest.fail(server.stderr.read()))
        yield server


def send(path, message):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(path))
        connection.sendall(json.dumps(message).encode() + b"\n")
        return json.loads(connection.makefile().readline())


def over_ssh(login, command):
    assert list(login) == ["host", "port", "username", "password"]
    with paramiko.SSHClient() as client:
        client.set_missing_host_key_policy(paramiko.AutoAddPolicy)
        client.connect(*login.values(), allow_agent=False, look_for_keys=False)
        return client.exec_command(command)[1].read().decode().strip()


def test_each_request_of_the_draft_gets_a_reply_of_the_shape_shown(tmp_path):
    ani, evaluation = tmp_path / "ani", tmp_path / "eval"
    with serving(tmp_path) as server:
        assert (server.ready["event"], list(server.ready["devices"])) == ("ready", ["R1", "R2"])
        assert (
            over_ssh(server.ready["devices"]["R2"], "show running-config | include hostname") == "hostname R2"
        )
        assert {stat.S_IMODE(path.stat().st_mode) for path in (ani, evaluation)} == {0o600}

        assert send(ani, {"method": "get-topology", "params": {"devices": ["R1", "R2"]}}) == {
            "topology": {"nodes": ["R1", "R2"], "links": ["R1 GigabitEthernet0/0 <-> R2 GigabitEthernet0/0"]}
        }

        reply = send(ani, {"method": "get-running-cfg", "params": {"device": "R1"}})
        assert list(reply) == ["running_config"]
        assert "interface GigabitEthernet0/0\n ip address 192.0.2.1 " in reply["running_config"]

        commands = ["configure terminal", ROUTE]
        assert send(ani, {"method": "update-cfg", "params": {"device": "R1", "commands": commands}}) == {
            "results": [{"command": command, "status": "success"} for command in commands]
        }

        reply = send(ani, {"method": "execute_validation", "params": {"device": "R1", "command": SHOW}})
        assert list(reply) == ["output"]
        assert "203.0.113.0/30" in reply["output"] and "192.0.2.2" in reply["output"]

        reply = send(evaluation, {"method": "export-final-cfg"})
        assert (list(reply), list(reply["configs"])) == (["configs"], ["R1", "R2"])
        assert ROUTE in reply["configs"]["R1"]

        testcases = [
            {
                "device": "R1",
                "commands": [SHOW],
                "expected_output": f"S 203.0.113.0/30 [{distance}/0] via 192.0.2.2",
            }
            for distance in (1, 100)
        ]
        reply = send(evaluation, {"method": "run-testcases", "params": {"testcases": testcases}})
        assert [(bool(each["name"]), each["status"]) for each in reply["results"]] == [
            (True, "pass"),
            (True, "fail"),
        ]

        assert "error" in send(ani, {"method": "export-final-cfg"})
        assert send(ani, {"jsonrpc": "2.0", "id": 7, "method": "submit"})["id"] == 7
        assert (server.wait(120), server.stdout.read()) == (0, "")
    assert not ani.exists() and not evaluation.exists()


def test_a_task_that_run_would_skip_is_served_only_unscored(tmp_path):
    data = task(startup_configs={"R1": "router eigrp 1"})
    with serving(tmp_path, data=data) as server:
        assert server.signal(signal.SIGTERM) == 0
        assert "left out as unsupported: router eigrp 1" in server.stderr.read()
    done = netconfbench("serve", "task.json", "--socket", "ani", "--out", "run", cwd=tmp_path)
    assert done.returncode == 2 and "drop_unsupported" in done.stderr


def test_a_signal_ends_it_and_a_dropped_line_is_a_warning(tmp_path):
    data = task(drop_unsupported=True)
    data["startup_configs"]["R1"] += "router eigrp 1\n"
    with serving(tmp_path, "--out", "run", data=data) as server:
        send(tmp_path / "ani", {"method": "update-cfg", "params": {"device": "R1", "commands": [ROUTE]}})
        assert server.signal(signal.SIGTERM) == 0
        assert "left out as unsupported: router eigrp 1" in server.stderr.read()
    [trial] = open_run(tmp_path / "run").results.trials
    assert (trial.agent, trial.stop_reason, trial.solved, trial.scores.command) == (
        "outside",
        "interrupted",
        True,
        1,
    )
    assert not (tmp_path / "ani").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--socket", "absent/ani"], "no folder absent"),
        (["--socket", "a", "--eval-socket", "./a"], "the same"),
    ],
)
def test_a_bad_socket_is_refused_before_the_lab_boots(tmp_path, options, message):
    done = netconfbench("serve", "task.json", *options, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
