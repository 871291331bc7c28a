"""Configs through Ansible's `cisco.ios`."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from orchestrator.errors import LabError
from orchestrator.lab.provision.playbook import Played, play
from orchestrator.router.ssh.devices import Login

# As a file, a config arrives byte for byte; ios_config would render it as a template and reflow banners.
_PUSH = [
    {
        "name": "Upload",
        "ansible.netcommon.net_put": {"src": "{{ inventory_hostname }}.cfg", "dest": "flash:/startup.cfg"},
    },
    {
        "name": "Merge and save",
        "cisco.ios.ios_command": {"commands": ["copy flash:/startup.cfg running-config", "write memory"]},
    },
]
_COLLECT = [
    {
        "name": "Collect",
        "cisco.ios.ios_command": {"commands": ["show running-config"]},
        # A description may hold words that Ansible takes for an error.
        "vars": {"ansible_terminal_stderr_re": [{"pattern": "^% Invalid input"}]},
    }
]


def push(logins: Mapping[str, Login], configs: Mapping[str, str]) -> None:
    _run(_PUSH, logins, configs)


def collect(logins: Mapping[str, Login]) -> dict[str, str]:
    results = _run(_COLLECT, logins, {}).results
    return {node: results[host]["stdout"][0] for node, host in _hosts(logins).items()}


def _hosts(logins: Mapping[str, Login]) -> dict[str, str]:
    """Numbered, so that no node's name becomes a path or a pattern."""
    return {node: f"router{index}" for index, node in enumerate(logins)}


def _run(tasks: Any, logins: Mapping[str, Login], configs: Mapping[str, str]) -> Played:
    hosts = _hosts(logins)
    with tempfile.TemporaryDirectory(prefix="ncb-") as name:
        for node, text in configs.items():
            Path(name, f"{hosts[node]}.cfg").write_text(text, encoding="utf-8")
        playbook = Path(name, "playbook.yml")
        playbook.write_text(json.dumps([{"hosts": "routers", "tasks": tasks}]))
        played = play(playbook, {hosts[node]: login for node, login in logins.items()})
    if not played.succeeded:
        legend = ", ".join(f"{host} is {node}" for node, host in hosts.items())
        raise LabError(f"Ansible failed ({legend}): {'; '.join(played.failures) or played.log[-1000:]}")
    return played
