"""Cables and switches: veth pairs and Linux bridges."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from orchestrator.errors import LabError
from orchestrator.lab.embedded.namespaces import NETWORKS
from orchestrator.lab.switches import bridge_commands, forwarding_plugs

# The kernel hurries news of a lost carrier only if the two ends have different indexes.
_FIRST_INDEX = 1000
_LARGEST_MTU = 65535


@dataclass(frozen=True)
class Plug:
    # The node's network namespace.
    network: str
    # What IOS and Linux call the port.
    interface: str
    port: str


Cable = tuple[Plug, Plug]


class Wiring:
    """Lays the cables. Routers look after their own ends; this looks after the switches'."""

    def __init__(self, cables: Sequence[Cable], switches: Iterable[str]) -> None:
        self.cables = cables
        self._switches = set(switches)
        self._pulled: set[int] = set()
        self._forwarding: set[Plug] = set()
        _ip(None, [_veth(number, cable) for number, cable in enumerate(cables)])
        for switch in self._switches:
            ports = [plug.port for cable in cables for plug in cable if plug.network == switch]
            _ip(switch, bridge_commands(ports, _LARGEST_MTU))
        self._span()

    def set_plugged(self, number: int, plugged: bool) -> None:
        (self._pulled.discard if plugged else self._pulled.add)(number)
        self._span()

    def _span(self) -> None:
        plugged = [cable for number, cable in enumerate(self.cables) if number not in self._pulled]
        forwarding = forwarding_plugs(plugged, self._switches, lambda plug: plug.network)
        # Down before up, or there would be a loop for a moment.
        for state, plugs in (("down", self._forwarding - forwarding), ("up", forwarding - self._forwarding)):
            for switch in {plug.network for plug in plugs}:
                _ip(switch, [f"link set {plug.port} {state}" for plug in plugs if plug.network == switch])
        self._forwarding = forwarding


def _veth(number: int, cable: Cable) -> str:
    ends = []
    for index, plug in enumerate(cable, _FIRST_INDEX + 2 * number):
        # The same addresses on every run, since link-local addresses and IS-IS elections follow them.
        address = f"02:00:00:00:{index >> 8:02x}:{index & 0xFF:02x}"
        ends.append(f"name {plug.port} index {index} address {address} netns {plug.network}")
    return f"link add {ends[0]} type veth peer {ends[1]}"


def _ip(network: str | None, commands: Sequence[str]) -> None:
    enter = ["nsenter", f"--net={NETWORKS / network}"] if network else []
    script = "".join(f"{command}\n" for command in commands)
    done = subprocess.run([*enter, "ip", "-batch", "-"], input=script, text=True, capture_output=True)
    if done.returncode:
        raise LabError(f"the lab cannot lay its links: {done.stderr.strip()}")
