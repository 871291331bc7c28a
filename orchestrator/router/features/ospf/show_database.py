"""`show ip ospf database`."""

from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address
from itertools import groupby
from typing import Any

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features.ospf import show as ios
from orchestrator.ios.features.ospf.area import area_text
from orchestrator.router.feature import Handler
from orchestrator.router.features.ospf import nssa, state
from orchestrator.router.features.ospf.daemon import MAX_AGE, Ospfd

# The heading of each type, its name, and what its link state ID is.
_TYPES = {
    "router": ("Router", "Router Links", ""),
    "network": ("Net", "Network Links", " (address of Designated Router)"),
    "summary": ("Summary Net", "Summary Links(Network)", " (summary Network Number)"),
    "asbr-summary": ("Summary ASB", "Summary Links(AS Boundary Router)", " (AS Boundary Router address)"),
    "nssa-external": ("Type-7 AS External", "AS External Link", " (External Network Number )"),
    "external": ("Type-5 AS External", "AS External Link", " (External Network Number )"),
}
_LINK_IDS = {
    "neighborRouterId": "Neighboring Router ID",
    "designatedRouterAddress": "Designated Router address",
    "networkAddress": "Network/subnet number",
}
_LINK_DATA = {"routerInterfaceAddress": "Router Interface address", "networkMask": "Network Mask"}


@dataclass(frozen=True)
class Lsa:
    area: int | None
    type: str
    fields: dict[str, Any]

    @property
    def place(self) -> tuple[bool, int, int]:
        return self.area is None, self.area or 0, list(_TYPES).index(self.type)


def _read(ospfd: Ospfd, kind: str) -> Iterator[Lsa]:
    for body in ospfd.show(f"database {kind}").values():
        if isinstance(body, list):
            yield from (Lsa(None, kind, fields) for fields in body)
        elif isinstance(body, dict):
            for area, some in body.get("areas", {}).items():
                yield from (Lsa(state.area_number(area), kind, fields) for fields in some)


def _as_meant(lsa: Lsa) -> Lsa | None:
    cost = lsa.fields.get("tos0Metric", 0)
    if lsa.fields["lsaAge"] >= MAX_AGE or cost == nssa.UNREACHABLE:
        return None
    if lsa.type == "summary" and lsa.fields["networkMask"] == 0 and (meant := nssa.decode(cost)):
        return Lsa(lsa.area, "nssa-external", lsa.fields | {"metricType": f"E{meant[0]}", "metric": meant[1]})
    return lsa


def _chosen(ospfd: Ospfd, args: Args, own: str) -> list[Lsa]:
    origin = own if "self-originate" in args else args.get("origin")
    found = [
        lsa
        for lsa in (_as_meant(each) for kind in _TYPES for each in _read(ospfd, kind))
        if lsa
        and args.get("type", lsa.type) == lsa.type
        and args.get("area", lsa.area) == lsa.area
        and str(args.get("id", lsa.fields["linkStateId"])) == lsa.fields["linkStateId"]
        and str(origin or lsa.fields["advertisingRouter"]) == lsa.fields["advertisingRouter"]
    ]
    return sorted(found, key=lambda lsa: (lsa.place, IPv4Address(lsa.fields["linkStateId"])))


def _table(lsas: list[Lsa]) -> Iterator[str]:
    kind = lsas[0].type
    last = " Link count" if kind == "router" else " Tag" if "external" in kind else ""
    yield f"Link ID         ADV Router      Age         Seq#       Checksum{last}"
    for each in (lsa.fields for lsa in lsas):
        extra = f" {each.get('numOfLinks', each.get('externalRouteTag', 0))}" if last else ""
        yield (
            f"{each['linkStateId']:<15} {each['advertisingRouter']:<15} {each['lsaAge']:<11} "
            f"0x{each['lsaSeqNumber'].upper()} 0x{int(each['checksum'], 16):06X}{extra}"
        )


def _details(lsa: Lsa) -> Iterator[str]:
    fields, (_, name, meaning) = lsa.fields, _TYPES[lsa.type]
    yield f"  LS age: {fields['lsaAge']}"
    yield "  Options: (No TOS-capability, No DC)"
    yield f"  LS Type: {name}"
    yield f"  Link State ID: {fields['linkStateId']}{meaning}"
    yield f"  Advertising Router: {fields['advertisingRouter']}"
    yield f"  LS Seq Number: {fields['lsaSeqNumber'].upper()}"
    yield f"  Checksum: 0x{fields['checksum'].upper()}"
    yield f"  Length: {fields['length']}"
    yield from _router_links(fields) if lsa.type == "router" else _destination(lsa)
    yield ""


def _router_links(fields: dict[str, Any]) -> Iterator[str]:
    flags = {"abr": "Area Border Router", "asbr": "AS Boundary Router"}
    yield from (f"  {text}" for flag, text in flags.items() if fields.get(flag))
    yield f"  Number of Links: {fields['numOfLinks']}"
    for link in fields.get("routerLinks", {}).values():
        yield ""
        yield f"    Link connected to: {link['linkType'].replace('Stub', 'a Stub')}"
        yield from (f"     (Link ID) {text}: {link[key]}" for key, text in _LINK_IDS.items() if key in link)
        yield from (
            f"     (Link Data) {text}: {link[key]}" for key, text in _LINK_DATA.items() if key in link
        )
        yield "      Number of MTID metrics: 0"
        yield f"       TOS 0 Metrics: {link['tos0Metric']}"


def _destination(lsa: Lsa) -> Iterator[str]:
    fields = lsa.fields
    yield f"  Network Mask: /{fields['networkMask']}"
    if lsa.type == "network":
        # FRR 8 misspells the key.
        attached = fields.get("attachedRouters") or fields.get("attchedRouters", {})
        yield from (f"        Attached Router: {each}" for each in attached)
    elif "external" in lsa.type:
        second = fields["metricType"].startswith("E2")
        meaning = (
            "2 (Larger than any link state path)"
            if second
            else "1 (Comparable directly to link state metric)"
        )
        yield f"        Metric Type: {meaning}"
        yield "        MTID: 0"
        yield f"        Metric: {fields['metric']}"
        yield (
            "        Forward Address: "
            f"{fields.get('forwardAddress') or fields.get('nssaForwardAddress', state.NO_ADDRESS)}"
        )
        yield f"        External Route Tag: {fields.get('externalRouteTag', 0)}"
    else:
        yield f"        MTID: 0         Metric: {fields['tos0Metric']}"


@state.per_process
def _show(ospfd: Ospfd, args: Args) -> str:
    own = str(ospfd.id)
    lines = ["", f"            OSPF Router with ID ({own}) (Process ID {ospfd.number})"]
    for _, group in groupby(_chosen(ospfd, args, own), lambda lsa: lsa.place):
        lsas = list(group)
        where = "" if lsas[0].area is None else f" (Area {area_text(lsas[0].area)})"
        lines += ["", f"                {_TYPES[lsas[0].type][0]} Link States{where}", ""]
        lines += [line for lsa in lsas for line in _details(lsa)] if "type" in args else _table(lsas)
    return "\n".join(lines)


HANDLERS: dict[Command, Handler] = {ios.SHOW_DATABASE: _show, ios.SHOW_LSAS: _show}
