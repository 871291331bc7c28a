"""A lab, with what the task says of it: the context of every check."""

import contextlib
import secrets
from collections.abc import Iterator, Sequence
from functools import cached_property
from ipaddress import ip_network
from typing import Any

from orchestrator.errors import LabError
from orchestrator.lab.protocol import Lab
from orchestrator.task.addresses import IpAddress, owners
from orchestrator.task.model import Task
from orchestrator.task.probe import Traffic

_VTY_PORTS = (22, 23)
# The embedded lab carries a packet before `send` returns. Others relay it through processes and emulators.
_PATIENCE_ELSEWHERE = 12


class Bench:
    def __init__(self, lab: Lab, task: Task) -> None:
        self.lab = lab
        self.task = task
        self.devices = task.topology.of_kind("router", "host")
        self._ports: dict[str, dict[str, str]] = {}
        self._multipath: dict[str, list[str]] | None = None
        self._balancers: dict[tuple[object, ...], list[str]] = {}

    @cached_property
    def owners(self) -> dict[IpAddress, set[str]]:
        return owners(self.task)

    @cached_property
    def is_relayed(self) -> bool:
        """Whether processes carry the frames of its links."""
        return self.lab.describe().backend != "embedded"

    @property
    def patience(self) -> int:
        """The factor on every wait for a packet."""
        return _PATIENCE_ELSEWHERE if self.is_relayed else 1

    def call(self, device: str, method: str, /, **params: Any) -> Any:
        return self.lab.call(device, f"traffic.{method}", **params)

    def port_names(self, device: str) -> dict[str, str]:
        """IOS names by Linux name."""
        if device not in self._ports:
            self._ports[device] = {
                linux: name for name, linux in self.lab.call(device, "ports").items() if linux
            }
        return self._ports[device]

    def links_changed(self) -> None:
        self._multipath, self._balancers = None, {}

    def prepare(self) -> dict[str, list[str]]:
        """Ready the nodes, once for each state of the links. Returns their prefixes with several paths."""
        if self._multipath is None:
            for router in self.task.topology.of_kind("router"):
                self._free_nat_pools(router)
            self._multipath = {device: self.call(device, "prepare") for device in self.devices}
        return self._multipath

    def balancers(self, traffic: Traffic) -> list[str]:
        """The routers that may share this traffic, or its answer, among equal-cost paths."""
        key = traffic.sender, traffic.source, traffic.receiver, traffic.to
        if key not in self._balancers:
            self._balancers[key] = self._find_balancers(traffic)
        return self._balancers[key]

    def _find_balancers(self, traffic: Traffic) -> list[str]:
        nodes = {traffic.receiver} if traffic.source else {traffic.receiver, traffic.sender}
        ends = [
            traffic.to,
            traffic.source,
            *(address for address, held in self.owners.items() if held & nodes),
        ]
        return [
            device
            for device, prefixes in self.prepare().items()
            if any(each == "default" or end in ip_network(each) for each in prefixes for end in ends if end)
        ]

    def receivers(self, traffic: Traffic) -> list[str]:
        """Who may take the traffic in. The agent's config has no say, so a local loopback earns nothing."""
        if traffic.receiver:
            return [traffic.receiver]
        others = [device for device in self.devices if device != traffic.sender]
        return [device for device in self.devices if device in self.owners.get(traffic.to, others)]

    def listen(self, traffic: Traffic, echoed: list[str]) -> None:
        for node in self.receivers(traffic):
            port = traffic.arrival_port
            is_vty = (
                traffic.protocol == "tcp" and port in _VTY_PORTS and self.task.topology.kind(node) == "router"
            )
            version, held = traffic.to.version, None if is_vty else port
            self.call(node, "listen", protocol=traffic.protocol, version=version, port=held, echoed=echoed)

    def open(self, traffic: Traffic, token: str) -> tuple[bool, str]:
        """Ready a sender. Returns whether its source is spoofed, and why it cannot send, if so."""
        stream = {
            "token": token,
            "protocol": traffic.protocol,
            "to": str(traffic.to),
            "port": traffic.port or 0,
            "source": traffic.source and str(traffic.source),
            "source_port": traffic.source_port or 0,
            "dscp": traffic.dscp,
            "size": traffic.size,
        }
        foreign = traffic.source is not None and traffic.sender not in self.owners.get(traffic.source, ())
        opened = self.call(traffic.sender, "open", stream=stream, may_spoof=foreign)
        return opened["spoofed"], opened["obstacle"]

    @contextlib.contextmanager
    def exchange(
        self, traffic: Sequence[Traffic], *, tap: bool, spread: bool = False
    ) -> Iterator[dict[str, Any]]:
        """On leaving, all that was opened is closed, and the dictionary holds what each device's tap saw."""
        self.prepare()
        sightings: dict[str, Any] = {}
        # With a fixed source port, an earlier connection's tracked state would decide this one's fate.
        forget = any(each.source_port for each in traffic)
        try:
            for device in self.devices:
                self.call(device, "begin", tap=tap, spread=spread, forget_connections=forget)
            yield sightings
        except Exception:
            with contextlib.suppress(LabError):
                self._finish()
            raise
        sightings |= self._finish()

    def _free_nat_pools(self, router: str) -> None:
        """An address that the agent's own pings took from a pool would be missed by a probe."""
        if "\nip nat pool " in self.lab.running_config(router):
            with contextlib.closing(self.lab.terminal(router)) as terminal:
                terminal.send("clear ip nat translation *")

    def _finish(self) -> dict[str, Any]:
        return {device: self.call(device, "finish") for device in self.devices}


def new_token() -> str:
    return secrets.token_hex(8)
