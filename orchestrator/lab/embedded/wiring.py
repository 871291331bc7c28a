"""Cables and switches: veth pairs and Linux bridges."""

import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from orchestrator.errors import LabError
from orchestrator.lab.embedded.namespaces import NETWORKS

# The kernel hurries news of a lost carrier only if the two ends have different indexes.
_FIRST_INDEX = 1000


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
            _ip(
                switch,
                [
                    "link add bridge0 type bridge mcast_snooping 0",
                    # A switch says nothing itself, and passes frames of any size that its neighbours use.
                    *(f"link set {port} addrgenmode none mtu 65535" for port in ports),
                    "link set bridge0 addrgenmode none",
                    "link set bridge0 up",
                    *(f"link set {port} master bridge0" for port in ports),
                ],
            )
        self._span()

    def set_plugged(self, number: int, plugged: bool) -> None:
        (self._pulled.discard if plugged else self._pulled.add)(number)
        self._span()

    def _span(self) -> None:
        """Break loops between switches at once. The kernel's spanning tree takes real seconds."""
        tree = {switch: switch for switch in self._switches}
        forwarding: set[Plug] = set()
        for number, (a, b) in enumerate(self.cables):
            if number in self._pulled:
                continue
            if a.network in tree and b.network in tree:
                joined, into = tree[a.network], tree[b.network]
                if joined == into:
                    continue
                tree = {switch: into if root == joined else root for switch, root in tree.items()}
            forwarding |= {plug for plug in (a, b) if plug.network in tree}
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
