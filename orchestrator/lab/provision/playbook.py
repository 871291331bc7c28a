"""Runs a playbook against a lab's routers, through ansible-runner, leaving nothing behind."""

import json
import os
import re
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from orchestrator.errors import LabError
from orchestrator.router.ssh.devices import Login

# The user's own ansible.cfg is not read, so that a baseline scores the same on every machine.
_SETTINGS = """\
[defaults]
forks = 16
gathering = explicit
host_key_checking = false
deprecation_warnings = false
nocolor = true
[persistent_connection]
command_timeout = 120
connect_timeout = 60
connect_retry_timeout = 60
"""
_LONGEST_TMPDIR = 70
_CONNECTION = {
    "ansible_connection": "ansible.netcommon.network_cli",
    "ansible_network_os": "cisco.ios.ios",
    "ansible_network_cli_ssh_type": "paramiko",
    # Our replies come whole, so there is no need to wait for more after a prompt.
    "ansible_buffer_read_timeout": 0,
}
_ENVIRONMENT = {"ANSIBLE_PARAMIKO_LOOK_FOR_KEYS": "false", "ANSIBLE_PARAMIKO_RECORD_HOST_KEYS": "false"}


@dataclass
class Played:
    succeeded: bool = False
    log: str = ""
    # The result of each host's last task that succeeded, and the message of each that failed.
    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    changed: bool = False


def host_name(node: str) -> str:
    """Ansible reads colons, brackets and braces in a host's name as syntax."""
    return re.sub(r"[^\w.-]", "_", node)


def play(
    playbook: Path,
    logins: Mapping[str, Login],
    variables: Mapping[str, Any] | None = None,
    *,
    roles: Path | None = None,
    hidden: Iterable[str] = (),
    cancelled: Callable[[], bool] = lambda: False,
) -> Played:
    """`hidden` names variables of the environment that the playbook must not see."""
    import ansible_runner

    played = Played()

    def note(event: dict[str, Any]) -> bool:
        data = event.get("event_data", {})
        played.log += f"{event['stdout']}\n".replace("\r", "") if event.get("stdout") else ""
        if event["event"] == "runner_on_ok":
            played.results[data["host"]] = data["res"]
            played.changed |= bool(data["res"].get("changed"))
        elif event["event"] in ("runner_on_failed", "runner_on_unreachable") and not data.get(
            "ignore_errors"
        ):
            played.failures.append(f"{data['host']}: {data['task']}: {data['res'].get('msg', 'failed')}")
        return False

    # Ansible puts sockets here and resolves any link to them, so the path itself must be short.
    place = None if len(tempfile.gettempdir()) <= _LONGEST_TMPDIR else "/tmp"
    with tempfile.TemporaryDirectory(prefix="ncb-", dir=place) as name:
        folder = Path(name)
        runner = ansible_runner.interface.init_runner(
            private_data_dir=name,
            playbook=str(playbook.absolute()),
            inventory=str(_write_inputs(folder, logins, variables or {})),
            cmdline=f"--extra-vars @{folder / 'variables.json'}",
            envvars=_environment(folder) | ({"ANSIBLE_ROLES_PATH": str(roles)} if roles else {}),
            settings={"pexpect_timeout": 0.1},
            event_handler=note,
            # Without a callback of ours, the runner would take over SIGINT and SIGTERM.
            cancel_callback=cancelled,
            quiet=True,
        )
        for key in hidden:
            runner.config.env.pop(key, None)
        _, status = runner.run()
    if status == 127:
        raise LabError(f"ansible-playbook did not start: {played.log.strip()}")
    played.succeeded = status == 0
    return played


def _write_inputs(folder: Path, logins: Mapping[str, Login], variables: Mapping[str, Any]) -> Path:
    hosts = {
        host_name(node): {
            "ansible_host": login.host,
            "ansible_port": login.port,
            "ansible_user": login.username,
            "ansible_password": login.password,
        }
        for node, login in logins.items()
    }
    (folder / "ansible.cfg").write_text(_SETTINGS)
    (folder / "variables.json").write_text(json.dumps(variables))
    inventory = folder / "inventory.json"
    inventory.write_text(json.dumps({"routers": {"hosts": hosts, "vars": _CONNECTION}}))
    return inventory


def _environment(folder: Path) -> dict[str, str]:
    return _ENVIRONMENT | {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]),
        "ANSIBLE_CONFIG": str(folder / "ansible.cfg"),
        "ANSIBLE_HOME": str(folder / "home"),
        "ANSIBLE_PERSISTENT_CONTROL_PATH_DIR": str(folder),
        "LC_ALL": "C.UTF-8",
    }
