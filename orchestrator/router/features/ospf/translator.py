"""The border routers of an NSSA that has split. The highest that can be reached translates its routes.

Ospfd goes by the LSAs of routers that are cut off too, for the hour that those take to age out.
"""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv4Network
from typing import Any

from orchestrator.ios.features.ospf.area import NSSA
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.features.ospf.shared import Process
from orchestrator.router.features.policy.compiler import Policy
from orchestrator.router.frr import Setting
from orchestrator.router.instance import Router

_BORDER = 1
_ROUTER = re.compile(r"^R +(\S+)((?:.|\n )*)", re.MULTILINE)


def takeovers(process: Process, own: IPv4Address) -> dict[int, bool]:
    """For each NSSA of a border router, whether it must translate in place of one that is cut off."""
    areas = [entry.args["area"] for entry in process.block.all(NSSA)]

    def read() -> list[str]:
        return [str(number) for number in areas if _is_due(process, own, str(IPv4Address(number)))]

    due = process.router.facts.watch(f"{process.daemon} takeovers", read) if areas else []
    return {number: str(number) in due for number in areas}


def _is_due(process: Process, own: IPv4Address, area: str) -> bool:
    frr = process.router.frr
    lsas = frr.json(process.daemon, "show ip ospf database router").get("routerLinkStates", {})
    borders = (each for each in lsas.get("areas", {}).get(area, ()) if each.get("flags", 0) & _BORDER)
    higher = {name for each in borders if IPv4Address(name := each["advertisingRouter"]) > own}
    paths = _paths(process.router, process.daemon) if higher else {}
    return bool(higher) and not any(f"area: {area}, ABR" in paths.get(name, "") for name in higher)


def _paths(router: Router, daemon: str) -> dict[str, str]:
    """To each border and boundary router. The JSON form keeps only one of a router's areas."""
    return dict(_ROUTER.findall(router.frr.ask(daemon, "show ip ospf border-routers")))


def _type_7(ospfd: Ospfd) -> list[tuple[str, str, bool]]:
    """Other routers' routes: the area, the prefix, and whether the router can be reached within the area."""
    areas = ospfd.show("database nssa-external").get("nssaExternalLinkStates", {}).get("areas", {})
    own = str(ospfd.id)
    lsas = [(area, lsa) for area, held in areas.items() for lsa in held if lsa["advertisingRouter"] != own]
    paths = _paths(ospfd.router, ospfd.name) if lsas else {}
    return [
        (area, _prefix(lsa), f"area: {area}," in paths.get(lsa["advertisingRouter"], ""))
        for area, lsa in lsas
    ]


def translatable(ospfd: Ospfd) -> set[str]:
    """The prefixes of other routers' LSAs of type 7."""
    return {prefix for _, prefix, _ in _type_7(ospfd)}


def _prefix(lsa: dict[str, Any]) -> str:
    return str(IPv4Network((lsa["linkStateId"], lsa["networkMask"]), strict=False))


def match_orphans(ospfd: Ospfd, policy: Policy) -> str:
    """Matches the external routes that rest on nothing but the LSA of a router that is cut off."""

    def read() -> list[str]:
        held = _type_7(ospfd)
        orphans = {prefix for _, prefix, _ in held} - {prefix for _, prefix, reached in held if reached}
        if orphans:
            paths, table = _paths(ospfd.router, ospfd.name), ospfd.show("route")
            type_5 = ospfd.show("database external").get("asExternalLinkStates", ())
            orphans -= {_prefix(lsa) for lsa in type_5 if lsa["advertisingRouter"] in paths}
            orphans &= {prefix for prefix, each in table.items() if " E" in each.get("routeType", "")}
        return sorted(orphans)

    return policy.match_live(f"{ospfd.name} orphans", read)


def translation(process: Process, ospfd: Ospfd, taking_over: dict[int, bool]) -> Iterator[Setting]:
    def elected() -> list[str]:
        areas = process.router.frr.json(process.daemon, "show ip ospf").get("areas", {})
        return sorted(name for name, each in areas.items() if each.get("nssaTranslatorElected"))

    def cut_off() -> list[str]:
        held = _type_7(ospfd)
        return sorted({area for area, _, _ in held} - {area for area, _, reached in held if reached})

    for number, is_due in taking_over.items():
        kind, head = process.kind(number), f"area {number} nssa"
        is_cut_off = str(IPv4Address(number)) in process.router.facts.watch(f"{ospfd.name} cut off", cut_off)
        if role := "never" if is_cut_off else "always" * is_due:
            yield process.line(f"{head} translate-{role}", f"{head} translate-candidate", basis=kind)
        # An election alone starts or ends no translation. This line changes nothing, but has that done.
        results = process.router.facts.watch(f"{process.daemon} translates", elected)
        yield process.line(f"no area {number} shortcut disable", "", basis=repr([kind, results]))
