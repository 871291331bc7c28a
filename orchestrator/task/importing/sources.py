"""From any source to a task that runs, with an example intent for its author to replace."""

from pathlib import Path
from typing import Any

from orchestrator.errors import InputError
from orchestrator.task.document import validate
from orchestrator.task.importing.containerlab import read_topology
from orchestrator.task.importing.gns3 import read_project
from orchestrator.task.importing.network import Network
from orchestrator.task.importing.refusals import refusals
from orchestrator.task.importing.running import read_folder
from orchestrator.task.importing.sifting import Sieve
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
    refused = refusals(network.configs)
    network.notes += refused
    if not keep_secrets:
        _sift(network)
    wire(network, infer=path.is_dir(), stubs=stubs)
    if bare := [
        node for node, kind in network.kinds.items() if kind != "switch" and node not in network.configs
    ]:
        network.notes.append(f"no IOS config was found for {', '.join(bare)}")
    data = _data(network) | {"drop_unsupported": keep_secrets and bool(refused)}
    return validate(data, Task, str(source)), network.notes


def _sift(network: Network) -> None:
    sieve = Sieve()
    sifted = {node: sieve.sift(config) for node, config in network.configs.items()}
    network.configs = {node: config for node, config in sifted.items() if config}
    if sieve.secrets.numbers:
        network.notes.append(f"replaced {len(sieve.secrets.numbers)} passwords and keys")
    if sieve.left_out:
        kinds = ", ".join(sorted(sieve.left_out))
        network.notes.append(f"left out what has no effect in the lab and may hold a secret: {kinds}")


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
        "format": 2,
        "task_name": network.name,
        "intents": [f"An example to replace. {router}: add Loopback999 with the address 198.18.255.1/32."],
        "topology": {
            "nodes": list(network.kinds),
            "links": list(map(str, network.links)),
            "kinds": {node: kind for node, kind in network.kinds.items() if kind != "router"},
            "closed": network.closed,
        },
        "startup_configs": network.configs,
        "testcases": [
            {
                "name": "An example to replace",
                "routes": [
                    {"device": router, "where": {"interface": "Loopback999"}, "exactly": "198.18.255.1/32"}
                ],
            }
        ],
    }
