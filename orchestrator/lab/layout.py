"""Which port of which node each link plugs into."""

from orchestrator.ios.names import is_physical
from orchestrator.ios.text import load_config
from orchestrator.task.model import Task


def ports(task: Task, node: str) -> dict[str, str | None]:
    """The Linux name of each physical interface: None for one that only the startup config names."""
    linked = [end.interface for link in task.topology.links for end in link.ends if end.node == node]
    found: dict[str, str | None] = {interface: f"eth{number}" for number, interface in enumerate(linked)}
    if task.topology.kind(node) != "switch":
        for entry in load_config(task.startup_config(node)).config.children:
            keyword, *rest = entry.text.split()
            if keyword == "interface" and is_physical(rest[0]):
                found.setdefault(rest[0], None)
    return found
