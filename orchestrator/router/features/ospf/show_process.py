"""`show ip ospf` and the other commands on the process as a whole."""

import re
from collections.abc import Iterator
from typing import Any

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios_process
from orchestrator.ios.features.ospf import show as ios
from orchestrator.ios.tree import Entry
from orchestrator.router.feature import Handler
from orchestrator.router.features.ospf import nssa, state, summaries
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.features.ospf.links import LOOPBACK, Link, area_authentication
from orchestrator.router.features.ospf.settings import DIALECT
from orchestrator.router.features.ospf.shared import Dialect
from orchestrator.router.features.policy.redistribution import source_of

_AUTHENTICATION = {"null": "no", "simple": "simple password", "message-digest": "message digest"}
_BORDER_ROUTER = re.compile(
    r"^R +(\S+) +(IA)? *\[(\d+)\] area: (\S+?), (.*)\n +via (\S+), (\S+)", re.MULTILINE
)
_PATH_TYPES = {"N": "Intra", "IA": "Inter", "E1": "Ext1", "E2": "Ext2"}


def areas_of(process: Entry, members: list[Link]) -> list[int]:
    return sorted({link.area for link in members} | ({0} if process.has(area.VIRTUAL_LINK) else set()))


def role_lines(process: Entry, dialect: Dialect, members: list[Link]) -> Iterator[str]:
    """Each starts with `It is` or belongs to the line before."""
    areas, sources = areas_of(process, members), process.all(dialect.redistribute)
    boundary = bool(sources) or process.has(ios_process.DEFAULT_ROUTE)
    roles = ["area border"] * (len(areas) > 1 and 0 in areas) + ["autonomous system boundary"] * boundary
    if roles:
        yield f"It is an {' and '.join(roles)} router"
    if boundary:
        yield "Redistributing External Routes from,"
    for entry in sources:
        args = entry.args
        words = [f"{source_of(entry)} {args.get('process', '')}".strip()]
        words[0] += f" with metric mapped to {args['metric']}" if "metric" in args else ""
        yield "   " + ", ".join(words + ["includes subnets in redistribution"] * ("subnets" in args))


def area_count(process: Entry, members: list[Link]) -> str:
    areas = areas_of(process, members)
    stub, nssas = (
        sum(bool(area.of_area(process, kind, n)) for n in areas) for kind in (area.STUB, area.NSSA)
    )
    return (
        f"Number of areas in this router is {len(areas)}. {len(areas) - stub - nssas} "
        f"normal {stub} stub {nssas} nssa"
    )


def process_lines(
    process: Entry, dialect: Dialect, members: list[Link], facts: dict[int, list[str]]
) -> Iterator[str]:
    """What both versions print below the first line. `facts` are further lines for each area."""
    yield from (f" {line}" for line in role_lines(process, dialect, members))
    if process.has(ios_process.MAX_METRIC):
        yield " Originating router-LSAs with maximum metric"
    yield f" {area_count(process, members)}"
    yield f" Reference bandwidth unit is {process.value(ios_process.REFERENCE, 'mbps', 100)} mbps"
    for number in areas_of(process, members):
        inside = [link for link in members if link.area == number]
        loopbacks = sum(link.network == LOOPBACK for link in inside)
        yield f"    Area {area.area_text(number) if number else 'BACKBONE(0)'}"
        yield (
            f"        Number of interfaces in this area is {len(inside)}"
            + f" ({loopbacks} loopback)" * bool(loopbacks)
        )
        if stub := area.of_area(process, area.STUB, number):
            yield "        It is a stub area" + ", no summary LSA in this area" * ("no-summary" in stub.args)
        if area.of_area(process, area.NSSA, number):
            yield "        It is a NSSA area"
        yield from (f"        {line}" for line in facts.get(number, ()))
        yield "        Area ranges are"
        for entry in process.all(dialect.range):
            if entry.args["area"] == number:
                status = "DoNotAdvertise" if "not-advertise" in entry.args else "Advertise"
                yield f"           {area.prefix_of(entry.parsed)} {status}"


def _area_facts(process: Entry, number: int, live: dict[str, Any]) -> list[str]:
    return [
        f"Area has {_AUTHENTICATION[area_authentication(process, number)]} authentication",
        f"SPF algorithm executed {live.get('spfExecutedCounter', 0)} times",
        f"Number of LSA {live.get('lsaNumber', 0)}",
    ]


def _title(ospfd: Ospfd) -> str:
    return f"\n            OSPF Router with ID ({ospfd.id}) (Process ID {ospfd.number})\n"


@state.per_process
def _show_process(ospfd: Ospfd, args: Args) -> str:
    process, live = ospfd.block, ospfd.show()
    by_area = {state.area_number(name): each for name, each in live.get("areas", {}).items()}
    facts = {number: _area_facts(process, number, each) for number, each in by_area.items()}
    return "\n".join(
        [
            f' Routing Process "ospf {process.args["process"]}" with ID {ospfd.id or state.NO_ADDRESS}',
            *([" Routing Process is shutdown"] if process.has(ios_process.SHUTDOWN) else []),
            " Supports only single TOS(TOS0) routes",
            f" Number of external LSA {live.get('lsaExternalCounter', 0)}. Checksum "
            f"Sum 0x{live.get('lsaExternalChecksum', 0):06X}",
            *process_lines(process, DIALECT, ospfd.links, facts),
        ]
    )


@state.per_process
def _show_border_routers(ospfd: Ospfd, args: Args) -> str:
    rows = [
        f"{'I' if inter else 'i'} {name} [{cost}] via {hop}, {ospfd.router.links.name_of(device)}, "
        f"{roles.replace(', ', '/')}, Area {area.area_text(state.area_number(where))}"
        for name, inter, cost, where, roles, hop, device in _BORDER_ROUTER.findall(
            ospfd.router.frr.ask(ospfd.name, "show ip ospf border-routers")
        )
    ]
    return "\n".join([_title(ospfd), "Codes: i - Intra-area route, I - Inter-area route", "", *rows])


@state.per_process
def _show_summaries(ospfd: Ospfd, args: Args) -> str:
    live, lines = summaries.active(ospfd), [_title(ospfd)]
    for entry in ospfd.block.all(ios_process.SUMMARY):
        prefix = area.prefix_of(entry.parsed)
        metric = summaries.metric(ospfd) if prefix in live else nssa.UNREACHABLE
        lines.append(
            f"{prefix.network_address}/{prefix.netmask} Metric {metric}, "
            f"Type 2, Tag {entry.args.get('tag', 0)}"
        )
    return "\n".join(lines)


@state.per_process
def _show_rib(ospfd: Ospfd, args: Args) -> str:
    lines = [_title(ospfd), "OSPF local RIB", "Codes: * - Best", ""]
    for prefix, each in ospfd.show("route").items():
        if "/" not in prefix or "cost" not in each:
            continue
        where = f", area {area.area_text(state.area_number(each['area']))}" if "area" in each else ""
        cost = (nssa.decode(each["cost"]) or (0, each.get("type2cost", each["cost"])))[1]
        lines.append(
            f"*   {prefix}, {_PATH_TYPES.get(each['routeType'].split()[-1], 'Intra')}, cost {cost}{where}"
        )
        hops = (hop for hop in each.get("nexthops", ()) if "via" in hop)
        lines += [f"      via {hop['ip']}, {ospfd.router.links.name_of(hop['via'])}" for hop in hops]
    return "\n".join(lines)


@state.per_process
def _clear(ospfd: Ospfd, args: Args) -> str:
    if "force-spf" not in args and "redistribution" not in args:
        ospfd.router.frr.restart(ospfd.name)
    return ""


HANDLERS: dict[Command, Handler] = {
    ios.SHOW_PROCESS: _show_process,
    ios.SHOW_BORDER_ROUTERS: _show_border_routers,
    ios.SHOW_SUMMARIES: _show_summaries,
    ios.SHOW_RIB: _show_rib,
    ios.CLEAR: _clear,
}
