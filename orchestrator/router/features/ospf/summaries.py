"""`summary-address`, which stands for external routes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from ipaddress import ip_network

from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios
from orchestrator.ios.tree import Block
from orchestrator.router.features.ospf.shared import Process, external_defaults
from orchestrator.router.features.policy.redistribution import source_of
from orchestrator.router.frr import RESTART
from orchestrator.router.members import source_networks
from orchestrator.router.plan import Want
from orchestrator.router.rib import Network, discard_route

_DISTANCE = 254


def metric_of(block: Block) -> int:
    metrics = (external_defaults(block, entry)["metric"] for entry in block.all(ios.REDISTRIBUTE))
    return min((int(str(each)) for each in metrics), default=20)


def settings(process: Process) -> Iterator[Want]:
    block, facts = process.block, process.router.facts
    entries = block.all(ios.SUMMARY)
    if not entries:
        return
    # Each source has its metric from its route map, which leaves this one to the summaries.
    metric = metric_of(block)
    yield process.line(f"default-metric {metric}", slot="metric")
    for entry in entries:
        tag = f" tag {entry.args['tag']}" if "tag" in entry.args else ""
        head = f"summary-address {area.prefix_of(entry.parsed)}"
        yield process.line(head + (" no-advertise" if "not-advertise" in entry.args else tag), f"no {head}")
    originated = facts.watch(f"{process.daemon} summaries", partial(_originated, process))
    for prefix in originated:
        route = discard_route(ip_network(prefix), "ospf", "O", _DISTANCE, metric)
        yield replace(route, process=process.instance)
    key = f"{process.daemon} summaries with parts"
    if lapses := facts.lapses(key, set(facts.watch(key, partial(_with_parts, process))), set(originated)):
        # Ospfd goes on counting a part that once changed its next hop. The line sets the default.
        yield process.line("aggregation timer 5", RESTART, basis=str(lapses))


def _originated(process: Process) -> list[str]:
    found = process.router.frr.json(process.daemon, "show ip ospf summary-address")
    return [
        prefix
        for prefix, each in found.items()
        if isinstance(each, dict) and each.get("externalRouteCount", each.get("External route count"))
    ]


def _with_parts(process: Process) -> list[str]:
    parts = _redistributable(process)
    prefixes = (area.prefix_of(entry.parsed) for entry in process.block.all(ios.SUMMARY))
    return [str(each) for each in prefixes if any(_is_within(part, each) for part in parts)]


def _is_within(part: Network, whole: Network) -> bool:
    return part.prefixlen >= whole.prefixlen and part.network_address in whole


def _redistributable(process: Process) -> list[Network]:
    """Route maps aside."""
    router, found = process.router, list[Network]()
    for entry in process.block.all(ios.REDISTRIBUTE):
        source = source_of(entry)
        found += source_networks(router, source, 4, entry.args.get("process", 0))
        found += [
            route.prefix
            for route in router.facts.table(4)
            if route.protocol == source and (source, route.process) != ("ospf", process.instance)
        ]
    return found
