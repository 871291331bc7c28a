"""`area range`, and what ospfd gets wrong as ranges come and go."""

from collections.abc import Iterator
from functools import partial
from ipaddress import IPv4Address, IPv4Network
from typing import Any

from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios
from orchestrator.ios.tree import Entry
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.features.ospf.shared import Process
from orchestrator.router.frr import Setting

_BACKBONE = "0.0.0.0"


def settings(process: Process, ospfd: Ospfd) -> Iterator[Setting]:
    lines = [*process.areas(ospfd.links, partial(_least_cost, process)), *_hidden_hosts(process, ospfd)]
    yield from lines
    # Ospfd would keep the summaries and routes that it made under other ranges and filters.
    yield _rfc1583(process, basis=repr([lines, _active_ranges(process)]))


def _rfc1583(process: Process, basis: str = "") -> Setting:
    """Sent again, this line has ospfd run SPF."""
    return process.line(f"{'no ' * process.block.denies(ios.RFC1583)}compatible rfc1583", basis=basis)


def _active_ranges(process: Process) -> list[str]:
    """SPF goes by those that were active before it ran, so each change calls for another."""

    def read() -> list[str]:
        table = process.router.frr.json(process.daemon, "show ip ospf route")
        return [prefix for prefix, each in table.items() if each.get("routeType") == "D IA"]

    return (
        process.router.facts.watch(f"{process.daemon} ranges", read) if process.block.all(area.RANGE) else []
    )


def mend(process: Process, ospfd: Ospfd) -> None:
    """An ospfd that has, or has had, an NSSA now and then forgets that its ranges are in use.

    It drops their discard routes. At the next SPF it takes another border router's summary into the range's
    own area, and at the one after that all is well.
    """
    ranges = [entry for entry in ospfd.block.all(area.RANGE) if "not-advertise" not in entry.args]
    table = ospfd.show("route") if ranges and "abrType" in ospfd.show() else {}
    held = {key for key, each in table.items() if each.get("routeType") in ("N", "D IA")}
    in_use = (entry for entry in ranges if _costs_within(entry, table))
    if any(str(area.prefix_of(each.parsed)) not in held or _is_sent_back(ospfd, each) for each in in_use):
        ospfd.router.frr.repeat(_rfc1583(process))


def _is_sent_back(ospfd: Ospfd, entry: Entry) -> bool:
    return str(IPv4Address(entry.args["area"])) in _sent_into(
        ospfd, IPv4Network(area.prefix_of(entry.parsed))
    )


def _sent_into(ospfd: Ospfd, prefix: IPv4Network) -> list[str]:
    """The areas that hold this router's summary of the prefix."""
    found = ospfd.show(f"database summary {prefix.network_address}").get("summaryLinkStates", {})
    own = str(ospfd.id), prefix.prefixlen
    return [
        name
        for name, lsas in found.get("areas", {}).items()
        if any((each["advertisingRouter"], each["networkMask"]) == own for each in lsas)
    ]


def _hidden_hosts(process: Process, ospfd: Ospfd) -> Iterator[Setting]:
    """Ospfd takes a former range's LSA for that of a host with its address. So the host waits for its end."""
    facts = process.router.facts
    present = {str(area.prefix_of(each.parsed)) for each in ospfd.block.all(area.RANGE)}
    former = [IPv4Network(each) for each in facts.former(f"{process.daemon} ranges", present)]

    def heads() -> Iterator[str]:
        for prefix in former:
            host, areas = f"{prefix.network_address}/32", _sent_into(ospfd, prefix)
            table = ospfd.show("route") if areas and host not in present else {}
            kind = table.get(str(prefix), {}).get("routeType")
            # Another router's summary is passed on, but never into the backbone.
            is_due = kind == "N" or (kind == "N IA" and _BACKBONE not in areas)
            if not is_due and table.get(host, {}).get("routeType") == "N":
                yield f"area {table[host]['area']} range {host}"

    for head in facts.watch(f"{process.daemon} hidden hosts", lambda: list(heads())) if former else ():
        yield process.line(f"{head} not-advertise", f"no {head}")


def _costs_within(entry: Entry, table: dict[str, Any]) -> set[int]:
    """Of the networks that a range covers."""
    covered, where = IPv4Network(area.prefix_of(entry.parsed)), ("N", str(IPv4Address(entry.args["area"])))
    inside = (
        (key, each) for key, each in table.items() if (each.get("routeType"), each.get("area")) == where
    )
    return {each["cost"] for key, each in inside if IPv4Network(key).subnet_of(covered)}


def _least_cost(process: Process, entry: Entry) -> int | None:
    """A range costs as much as its nearest network under RFC 1583; ospfd always takes the farthest."""
    if process.block.denies(ios.RFC1583):
        return None
    router = process.router

    def read() -> list[str]:
        costs = _costs_within(entry, router.frr.json(process.daemon, "show ip ospf route"))
        return [str(min(costs))] if len(costs) > 1 else []

    return next(map(int, router.facts.watch(f"{process.daemon} {entry.text}", read)), None)
