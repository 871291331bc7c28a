"""From any source to a task that runs, with an example intent for its author to replace."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from orchestrator.errors import InputError
from orchestrator.ios.text import load_config
from orchestrator.task.document import validate
from orchestrator.task.importing.containerlab import read_topology
from orchestrator.task.importing.gns3 import read_project
from orchestrator.task.importing.network import Network
from orchestrator.task.importing.running import read_folder
from orchestrator.task.importing.secrets import Secrets
from orchestrator.task.importing.wiring import wire
from orchestrator.task.model import Task

_PROJECT_FILES = ("*.gns3", "*.clab.yml", "*.clab.yaml")


def import_task(source: Path, *, keep_secrets: bool, stubs: bool) -> tuple[Task, list[str]]:
    """The task, which has no guards yet, and notes on what was left out or made up."""
    path = _project_file(source) or source
    if path.is_dir():
        network = read_folder(path)
    elif path.suffix.lower() == ".gns3":
        network = read_project(path)
    elif path.suffix.lower() in (".yml", ".yaml"):
        network = read_topology(path)
    else:
        raise InputError(
            f"{source}: give a .gns3 project, a containerlab .yml file or a folder of running configs"
        )
    if not keep_secrets:
        secrets = Secrets()
        network.configs = {node: secrets.replace(config) for node, config in network.configs.items()}
        if secrets.replacements:
            network.notes.append(f"replaced {len(secrets.replacements)} passwords, keys and communities")
    wire(network, infer=path.is_dir(), stubs=stubs)
    if bare := [
        node for node, kind in network.kinds.items() if kind != "switch" and node not in network.configs
    ]:
        network.notes.append(f"no IOS config was found for {', '.join(bare)}")
    return validate(_data(network), Task, str(source)), network.notes


def _project_file(source: Path) -> Path | None:
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    found = (
        sorted(path for pattern in _PROJECT_FILES for path in source.glob(pattern)) if source.is_dir() else []
    )
    if len(found) > 1:
        raise InputError(f"{source} holds {', '.join(path.name for path in found)}; name one")
    return found[0] if found else None


def _data(network: Network) -> dict[str, Any]:
    router = next((node for node, kind in network.kinds.items() if kind == "router"), None)
    if router is None:
        raise InputError(f"{network.name} has no router, so there is nothing for an agent to configure")
    return {
        "task_name": network.name,
        "intents": [f"An example to replace. {router}: add Loopback999 with the address 198.18.255.1/32."],
        "topology": {
            "nodes": list(network.kinds),
            "links": list(map(str, network.links)),
            "kinds": {node: kind for node, kind in network.kinds.items() if kind != "router"},
            "closed": network.closed,
        },
        "startup_configs": network.configs,
        "drop_unsupported": _note_refused_lines(network),
        "testcases": [
            {
                "name": "An example to replace",
                "device": router,
                "expected_result": {"prefix": "198.18.255.1/32", "interface": "Loopback999"},
            }
        ],
    }


def _note_refused_lines(network: Network) -> bool:
    """Whether there were any."""
    places: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for node, config in network.configs.items():
        for line in load_config(config).lines:
            if line.failed and node not in (nodes := places[line.verdict, line.text.strip()]):
                nodes.append(node)
    for (verdict, text), nodes in places.items():
        reason = "does not support" if verdict == "unsupported" else "does not recognise"
        network.notes.append(f"the open router {reason} `{text}`, and runs without it ({', '.join(nodes)})")
    return bool(places)
