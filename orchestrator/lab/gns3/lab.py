"""The GNS3 lab: a project of its own, on the real clock."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from orchestrator.containers.images import IMAGES
from orchestrator.errors import LabError
from orchestrator.lab import layout, settling
from orchestrator.lab.gns3 import server
from orchestrator.lab.gns3.api import NodeInfo, Port
from orchestrator.lab.gns3.cabling import Cabling
from orchestrator.lab.gns3.checks import require_router_image
from orchestrator.lab.gns3.container import Container
from orchestrator.lab.gns3.member import Member
from orchestrator.lab.gns3.project import Project
from orchestrator.lab.gns3.vendor.captures import Captures
from orchestrator.lab.gns3.vendor.guest import Guest
from orchestrator.lab.protocol import LabDescription, Restart
from orchestrator.lab.served import ServedLab
from orchestrator.lab.settings import Gns3Settings
from orchestrator.task.model import Link, Task
from orchestrator.task.topology import Endpoint

T = TypeVar("T")

_AT_ONCE = 16
# A node loses its ports a moment before its link's process has ended. Told to stop the node in that moment,
# GNS3 2.2.61 and 3.0.6 loop for good on the reset connection, and every project on the server is lost.
_REAPING_SECONDS = 5


class _Clock:
    """Real time. Each node waits for its own processes before it gives a sample."""

    step = 2.0

    def __init__(self) -> None:
        self._start = time.monotonic()
        self.stopped = threading.Event()

    def now(self) -> float:
        return time.monotonic() - self._start

    def wait(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise LabError("the lab is closed")

    def drain(self) -> bool:
        return True


class Gns3Lab(ServedLab):
    relays_frames = True

    def __init__(self, task: Task, configs: Mapping[str, str], settings: Gns3Settings) -> None:
        super().__init__(task.topology)
        self._settings = settings
        self._clock = _Clock()
        self._devices: dict[str, Member] = {}
        self._switches: dict[str, Container] = {}
        self._versions = ("", "")
        self._software: dict[str, str] = {}
        self._kept = False
        self._closing = threading.Lock()
        self._held = contextlib.ExitStack()
        try:
            self._boot(task, configs)
        except BaseException as error:
            self.__exit__(type(error))
            raise

    def __exit__(self, *raised: object) -> None:
        if isinstance(raised[0], type) and issubclass(raised[0], Exception):
            self.keep()
        self.close()

    def keep(self) -> None:
        self._kept = self._settings.keep

    def now(self) -> float:
        return self._clock.now()

    def describe(self) -> LabDescription:
        frr, kernel = self._versions
        templates = dict.fromkeys((each.template for each in self._settings.routers.values()), "")
        named = [" ".join(pair).strip() for pair in (templates | self._software).items()]
        routers = ", ".join([*named, *([f"FRRouting {frr}"] if frr else [])])
        platform = f"GNS3 {self.project.controller.version}, {IMAGES['router'].tag}"
        return LabDescription("gns3", "real", frr, kernel, f"{routers} ({platform})")

    def close(self) -> None:
        with self._closing:
            self._clock.stopped.set()
            self._held.close()

    def _boot(self, task: Task, configs: Mapping[str, str]) -> None:
        controller = self._held.enter_context(server.reach(self._settings))
        require_router_image(controller)
        self.project = Project(controller, task)
        self._held.callback(self._leave_project)
        self.project.create()
        guests, ours = self._build(task)

        def start(node: str) -> None:
            if node in guests:
                self._devices[node] = guests[node].start(self._hold)
                self._software[guests[node].template] = guests[node].software
            else:
                self._start_ours(node, ours[node])

        self._each(start, task.topology.nodes)
        self._cabling = Cabling(task.topology, self._devices, self._switches)
        booted = [node for node in self._devices if node in ours]
        self._each(lambda node: self._devices[node].call("boot", {"config": configs[node]}), booted)
        self._sync()

    def _build(self, task: Task) -> tuple[dict[str, Guest], dict[str, NodeInfo]]:
        """Add the nodes and their links to the project."""
        captures = Captures(self.project)
        guests = {
            node: Guest(self.project, captures, task, node, appliance)
            for node in task.topology.of_kind("router")
            if (appliance := self._settings.appliance(node))
        }
        ports = {node: layout.ports(task, node) for node in task.topology.nodes if node not in guests}
        ours = {node: self.project.add_ours(node, each) for node, each in ports.items()}

        def port(end: Endpoint) -> Port:
            if end.node in guests:
                return guests[end.node].ports[end.interface]
            return next(each for each in ours[end.node].ports if each.name == ports[end.node][end.interface])

        for link in task.topology.links:
            self.project.add_link(link, port(link.a), port(link.b))
        return guests, ours

    def _start_ours(self, node: str, info: NodeInfo) -> None:
        container = Container(node, self.project.start(node, info))
        self._hold(container.close)
        self._versions = container.greet()
        if self._topology.kind(node) == "switch":
            self._switches[node] = container
        else:
            self._devices[node] = container

    def _hold(self, close: Callable[[], None]) -> None:
        """Close it with the lab, which another thread may have closed already."""
        with self._closing:
            if not self._clock.stopped.is_set():
                self._held.callback(close)
                return
        close()
        raise LabError("the lab is closed")

    def _leave_project(self) -> None:
        if not self._kept:
            nodes = (*self._devices.values(), *self._switches.values())
            if any(isinstance(node, Container) and node.has_failed for node in nodes):
                time.sleep(_REAPING_SECONDS)
            self.project.delete()
            return
        with contextlib.suppress(LabError):
            self.project.keep()
            logging.getLogger(__name__).warning("kept the GNS3 project %s", self.project.name)

    def _call(self, device: str, method: str, params: dict[str, Any]) -> Any:
        result = self._devices[device].call(method, params)
        self._cabling.pass_on_carriers()
        return result

    def _check(self) -> list[Restart]:
        for switch in self._switches.values():
            switch.check()
        devices = sorted(self._devices)
        # A vendor's router has no faults to tell of.
        faults = self._each(lambda node: self._devices[node].call("check", {}) or (), devices)
        return [Restart(node, *each) for node, some in zip(devices, faults, strict=True) for each in some]

    def _set_link(self, link: Link, up: bool) -> None:
        self._cabling.set_plugged(link, up)
        self._sync()

    def _settle(self) -> bool:
        self._sync()
        self._on_devices("forget_neighbours", resolved=True)
        devices = sorted(self._devices)
        settled = settling.settle(
            self._clock, lambda: self._each(lambda n: self._devices[n].sample(), devices)
        )
        self._on_devices("forget_neighbours", resolved=False)
        return settled

    def _wait(self, seconds: float) -> None:
        self._sync()
        self._clock.wait(seconds)

    def _sync(self) -> None:
        self._on_devices("sync")
        self._cabling.pass_on_carriers()
        self._on_devices("sync")

    def _on_devices(self, method: str, **params: Any) -> None:
        self._each(lambda node: self._devices[node].call(method, params), self._devices)

    @staticmethod
    def _each(action: Callable[[str], T], nodes: Iterable[str]) -> list[T]:
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            return list(pool.map(action, nodes))
        finally:
            # After a failure or Ctrl-C, closing the lab ends what still waits for a node.
            pool.shutdown(wait=False, cancel_futures=True)
