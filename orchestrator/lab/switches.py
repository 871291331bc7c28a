"""Switches are Linux bridges, whose loops the lab breaks at once. Spanning tree would take seconds."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Plug = TypeVar("Plug")


def bridge_commands(ports: Sequence[str], mtu: int) -> list[str]:
    """For `ip`. The ports stay down."""
    return [
        "link add bridge0 type bridge mcast_snooping 0",
        # A switch says nothing itself, and passes frames of any size that its neighbours use.
        *(f"link set {port} addrgenmode none mtu {mtu}" for port in ports),
        "link set bridge0 addrgenmode none",
        "link set bridge0 up",
        *(f"link set {port} master bridge0" for port in ports),
    ]


def forwarding_plugs(
    cables: Iterable[tuple[Plug, Plug]], switches: Iterable[str], node_of: Callable[[Plug], str]
) -> set[Plug]:
    """The switches' ends of those cables that close no loop of switches."""
    tree = {switch: switch for switch in switches}
    forwarding: set[Plug] = set()
    for cable in cables:
        a, b = map(node_of, cable)
        if a in tree and b in tree:
            joined, into = tree[a], tree[b]
            if joined == into:
                continue
            tree = {switch: into if root == joined else root for switch, root in tree.items()}
        forwarding |= {plug for plug in cable if node_of(plug) in tree}
    return forwarding
