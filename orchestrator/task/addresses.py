"""The addresses that a task's configs give to interfaces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface

from orchestrator.ios.features.interface import ADDRESS6, DHCP_ADDRESS, interfaces
from orchestrator.ios.text import load_config
from orchestrator.task.model import Task
from orchestrator.task.topology import Endpoint

IpAddress = IPv4Address | IPv6Address
IpInterface = IPv4Interface | IPv6Interface

_ADDRESS_LINE = re.compile(r"\s*ip\w*\s+a", re.IGNORECASE)
_DHCP_LINE = re.compile(r"ip\s+a\w*\s+d", re.IGNORECASE)


@lru_cache(maxsize=256)
def interface_addresses(config: str) -> tuple[tuple[str, IpInterface], ...]:
    """Each address with its interface's name, an interface's primary one first."""
    found: list[tuple[str, IpInterface]] = []
    for name, interface in interfaces(load_config(config).config).items():
        given = [
            entry.args["address"] for entry in interface.entry.all(ADDRESS6) if "eui-64" not in entry.args
        ]
        found += [(name, address) for address in (*interface.addresses, *given)]
    return tuple(found)


def known_configs(task: Task) -> Iterator[tuple[str, str]]:
    """Each node with its startup config, and then with each that a known solution gives an address in."""
    yield from task.startup_configs.items()
    for solution in task.ground_truth_configs:
        for node, lines in solution.configs.items():
            if any(_ADDRESS_LINE.match(line) for line in lines):
                yield node, "\n".join([task.startup_config(node), "end", "configure terminal", *lines])


def known_addresses(task: Task) -> Iterator[tuple[str, str, IpInterface]]:
    """Each node, interface and address that there is at startup, or in a known solution."""
    for node, config in known_configs(task):
        yield from ((node, name, address) for name, address in interface_addresses(config))


def dhcp_clients(task: Task) -> list[Endpoint]:
    """The interfaces that ask for an address, at startup or in a known solution."""
    found = (Endpoint(node, name) for node, config in known_configs(task) for name in _asking(config))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=256)
def _asking(config: str) -> tuple[str, ...]:
    found = interfaces(load_config(config).config) if _DHCP_LINE.search(config) else {}
    return tuple(name for name, interface in found.items() if interface.entry.has(DHCP_ADDRESS))


def owners(task: Task) -> dict[IpAddress, set[str]]:
    """The nodes that may hold each address."""
    found: defaultdict[IpAddress, set[str]] = defaultdict(set)
    for node, _, address in known_addresses(task):
        found[address.ip].add(node)
    return dict(found)
