"""A trial's project on the server: its nodes and links."""

import contextlib
import json
import math
import re
import shlex
import time
from collections.abc import Mapping

from orchestrator.containers.images import IMAGES
from orchestrator.errors import LabError
from orchestrator.lab.gns3 import leases
from orchestrator.lab.gns3.api import Controller, NodeInfo, Port
from orchestrator.lab.gns3.inside.keeper import KEPT
from orchestrator.lab.gns3.line import Telnet
from orchestrator.task.model import Link, Task

# Between neighbours, in the GUI's pixels.
_SPACING = 180


class Project:
    def __init__(self, controller: Controller, task: Task) -> None:
        self.controller = controller
        self._task = task
        leases.sweep(controller.access.url, controller.delete_project)
        self._lease = leases.Lease(controller.access.url)
        self.id = self._lease.project
        self.links: dict[Link, str] = {}
        title = _plain(task.task_name or "task")
        self.name = f"netconfbench-{title}-{time.strftime('%Y%m%d-%H%M%S')}-{self.id[:8]}"

    def create(self) -> None:
        self.controller.create_project(self.id, self.name)

    def add_ours(self, node: str, ports: Mapping[str, str | None]) -> NodeInfo:
        plan = {"name": node, "kind": self._task.topology.kind(node), "ports": ports}
        return self.controller.add_container(
            self.id,
            *self._name_and_place(node),
            image=IMAGES["router"].tag,
            adapters=max(1, sum(map(bool, ports.values()))),
            start_command=shlex.quote(json.dumps(plan)),
        )

    def add_from_template(self, node: str, template: str, suffix: str = "") -> NodeInfo:
        name, place = self._name_and_place(node)
        # The server locks its choice of an IOU node's application id within one project only.
        with leases.turn(self.controller.access.url):
            return self.controller.add_from_template(self.id, name + suffix, place, template)

    def add_link(self, link: Link, a: Port, b: Port) -> None:
        self.links[link] = self.join(a, b)

    def join(self, a: Port, b: Port) -> str:
        # GNS3 3 picks UDP ports in threads with no lock, so two links made at once may get the same one.
        is_safe = self.controller.version.startswith("2.")
        with contextlib.nullcontext() if is_safe else leases.turn(self.controller.access.url):
            return self.controller.add_link(self.id, a, b)

    def start(self, node: str, info: NodeInfo) -> Telnet:
        """Returns its console."""
        if not info.console:
            raise LabError(f"{node} has no telnet console; give its template one")
        self.controller.start(self.id, info.id)
        try:
            return Telnet(*info.console)
        except OSError as error:
            host, port = info.console
            raise LabError(f"{node}'s console at {host}, port {port}, cannot be reached: {error}") from error

    def keep(self) -> None:
        try:
            self.controller.mark_project(self.id, KEPT)
        finally:
            self._lease.end()

    def delete(self) -> None:
        """If the server cannot now, the next lab on it will."""
        try:
            self.controller.delete_project(self.id)
            self._lease.end()
        except LabError:
            self._lease.abandon()

    def _name_and_place(self, node: str) -> tuple[str, tuple[int, int]]:
        nodes = self._task.topology.nodes
        number = nodes.index(node)
        angle, radius = math.tau * number / len(nodes), _SPACING * max(len(nodes), 4) / math.tau
        name = node if _plain(node) == node else f"{_plain(node)}-{number}"
        return name, (round(radius * math.sin(angle)), round(-radius * math.cos(angle)))


def _plain(name: str) -> str:
    """What both GNS3 and Docker take as a host's name."""
    return re.sub(r"^(?![A-Za-z])", "n", re.sub(r"[^A-Za-z0-9]+", "-", name)[:40].strip("-"))
