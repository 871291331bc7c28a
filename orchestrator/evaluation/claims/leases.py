"""The addresses that DHCP clients have just now."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from orchestrator.evaluation.bench import Bench
from orchestrator.task.homes import Leases
from orchestrator.task.topology import Endpoint

_ROW = re.compile(r"^(\S+) +(\d+\.\d+\.\d+\.\d+) ", re.MULTILINE)


def read_leases(bench: Bench, clients: Iterable[Endpoint]) -> Leases:
    wanted = list(dict.fromkeys(clients))
    shown = {
        Endpoint(node, name): ip_address(address)
        for node in {client.node for client in wanted}
        for name, address in _ROW.findall(bench.show(node, "show ip interface brief"))
    }
    return {client: shown.get(client) for client in wanted}
