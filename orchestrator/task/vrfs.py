"""The VRF that each interface of a task is in. A host is in that of its gateway."""

from collections.abc import Iterator
from functools import lru_cache

from orchestrator.ios.features.interface import Interface, interfaces
from orchestrator.ios.features.switching.ports import switchport
from orchestrator.ios.names import GLOBAL_TABLE, parent_of
from orchestrator.ios.text import load_config
from orchestrator.task.addresses import known_addresses, known_configs
from orchestrator.task.model import Task
from orchestrator.task.topology import Endpoint, Topology


def vrfs_of(task: Task) -> dict[Endpoint, str]:
    """As the solutions leave them. What is absent is in the global table."""
    configs = list(known_configs(task))
    if not any("vrf" in config.lower() for _, config in configs):
        return {}
    ports = {Endpoint(node, each.name): each for node, config in configs for each in _interfaces(config)}
    found = {end: each.vrf for end, each in ports.items()}
    addresses = [(Endpoint(node, name), address) for node, name, address in known_addresses(task)]
    routed = [(end, address) for end, address in addresses if task.topology.kind(end.node) == "router"]
    for host, own in (each for each in addresses if task.topology.kind(each[0].node) == "host"):
        gateways = [end for end, address in routed if own.ip in address.network]
        facing = [end for end in _facing(task.topology, host) if end in ports]
        joined = [end for end in gateways if any(_leads_to(each, end, ports) for each in facing)]
        found[host] = next((found[end] for end in (*joined, *gateways)), GLOBAL_TABLE)
    return found


@lru_cache(maxsize=256)
def _interfaces(config: str) -> tuple[Interface, ...]:
    return tuple(interfaces(load_config(config).config).values())


def _facing(topology: Topology, start: Endpoint) -> Iterator[Endpoint]:
    """The ports at the far end of its cable, past any plain switches."""
    waiting, passed = [start], set[str]()
    for near in waiting:
        if not (link := topology.link_at(near)):
            continue
        far = link.other(near)
        if topology.kind(far.node) != "switch":
            yield far
        elif far.node not in passed:
            passed.add(far.node)
            waiting += [end for each in topology.links for end in each.ends if end.node == far.node]


def _leads_to(port: Endpoint, gateway: Endpoint, ports: dict[Endpoint, Interface]) -> bool:
    """Whether the gateway is on that port, or in its VLAN."""
    routed = ports[gateway]
    if switched := switchport(ports[port]):
        return switched.access == (routed.number if routed.kind == "Vlan" else routed.vlan)
    return port == Endpoint(gateway.node, parent_of(routed.name) or routed.name)
