"""The state of a project's links: pulled or not, and whether each end has a carrier."""

import threading
from collections.abc import Mapping

from orchestrator.lab.gns3.container import Container
from orchestrator.lab.gns3.member import Member
from orchestrator.lab.switches import forwarding_plugs
from orchestrator.task.topology import Endpoint, Link, Topology


class Cabling:
    def __init__(
        self, topology: Topology, devices: Mapping[str, Member], switches: Mapping[str, Container]
    ) -> None:
        self._links = topology.links
        self._devices, self._switches = devices, switches
        self._lock = threading.RLock()
        self._pulled: set[Link] = set()
        self._forwarding: set[Endpoint] = set()
        self._dark: set[Endpoint] = set()
        self._span()

    def set_plugged(self, link: Link, plugged: bool) -> None:
        """Both ends go down. GNS3's own way, suspending the link, cannot be undone in 3.0."""
        with self._lock:
            (self._pulled.discard if plugged else self._pulled.add)(link)
            self._span()
            for end in link.ends:
                if device := self._devices.get(end.node):
                    device.call("set_cable", {"interface": end.interface, "plugged": plugged})

    def pass_on_carriers(self) -> None:
        """Tell each device what the far ends of its links last said of themselves."""
        with self._lock:
            dark = {
                link.other(end)
                for link in self._links
                for end in link.ends
                if link.other(end).node in self._devices and not self._is_up(end)
            }
            for end in sorted(dark ^ self._dark):
                self._devices[end.node].set_carrier(end.interface, end not in dark)
            self._dark = dark

    def _is_up(self, end: Endpoint) -> bool:
        if end.node in self._switches:
            return end in self._forwarding
        return end.interface not in self._devices[end.node].shut

    def _span(self) -> None:
        plugged = [link.ends for link in self._links if link not in self._pulled]
        forwarding = forwarding_plugs(plugged, self._switches, lambda end: end.node)
        # Down before up, or there would be a loop for a moment.
        for end in (*(self._forwarding - forwarding), *(forwarding - self._forwarding)):
            self._switches[end.node].set_forwarding(end.interface, end in forwarding)
        self._forwarding = forwarding
