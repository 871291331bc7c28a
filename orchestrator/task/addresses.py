"""The addresses that a task's configs give to interfaces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface

from orchestrator.ios.features.interface import ADDRESS6, interfaces
from orchestrator.ios.text import load_config
from orchestrator.task.model import Task

IpAddress = IPv4Address | IPv6Address
IpInterface = IPv4Interface | IPv6Interface

_ADDRESS_LINE = re.compile(r"\s*ip\w*\s+a", re.IGNORECASE)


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


def known_addresses(task: Task) -> Iterator[tuple[str, str, IpInterface]]:
    """Each node, interface and address that there is at startup, or in a known solution."""
    configs = list(task.startup_configs.items())
    for solution in task.ground_truth_configs:
        for node, lines in solution.configs.items():
            if any(_ADDRESS_LINE.match(line) for line in lines):
                configs.append(
                    (node, "\n".join([task.startup_config(node), "end", "configure terminal", *lines]))
                )
    for node, config in configs:
        yield from ((node, name, address) for name, address in interface_addresses(config))


def owners(task: Task) -> dict[IpAddress, set[str]]:
    """The nodes that may hold each address."""
    found: defaultdict[IpAddress, set[str]] = defaultdict(set)
    for node, _, address in known_addresses(task):
        found[address.ip].add(node)
    return dict(found)
