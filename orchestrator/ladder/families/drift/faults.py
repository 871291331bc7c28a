"""Ways to spoil a healthy network so that all its LANs still reach each other, until a link fails."""

from collections.abc import Callable
from dataclasses import dataclass

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.drift import exceptions
from orchestrator.ladder.families.drift.estate import (
    AREA,
    BGP,
    RIP,
    RIP_OFFSET,
    STATIC,
    Region,
    announcement,
    secret,
)
from orchestrator.ladder.network import Cable, Router, wildcarded
from orchestrator.ladder.protocols import OSPF_PROCESS

_RIP_INFINITY = 16


@dataclass(frozen=True)
class Fault:
    router: Router
    cure: list[str]
    account: str

    def is_in(self, router: Router, head: str) -> bool:
        return router is self.router and head in self.cure


# Given the region, and a router of the backbone whose LAN is tried against it.
Spoiler = Callable[[Draw, Region, Router], Fault]


def plain_adjacency(draw: Draw, cable: Cable) -> Fault:
    """What a check against a template finds."""
    port = draw.pick(cable.ends)
    if draw.one_in(2) or any("hello-interval" in line for line in port.lines):
        port.router.add(OSPF_PROCESS, line := f"passive-interface {port.name}")
        return Fault(port.router, [OSPF_PROCESS, f" no {line}"], f"{port} is passive, so {cable} is idle")
    port.lines.append(f"ip ospf hello-interval {draw.pick([5, 8, 15])}")
    account = f"{port} has another hello interval than its far end, so {cable} is idle"
    return Fault(port.router, port.enter("no ip ospf hello-interval"), account)


def adjacency(draw: Draw, cable: Cable) -> Fault:
    port = draw.pick(cable.ends)
    key = next((line for line in port.lines if "digest-key" in line), None)
    if not key:
        return plain_adjacency(draw, cable)
    port.lines[port.lines.index(key)] = key.replace("key 1", "key 2")
    account = f"{port} has its key under another number than its far end, so {cable} is idle"
    return Fault(port.router, port.enter(key, "no ip ospf message-digest-key 2"), account)


def ospf_cables(region: Region) -> list[Cable]:
    return {AREA: [*region.inner, region.spare], BGP: region.inner}.get(region.kind, [])


def _idle_link(draw: Draw, region: Region, _: Router) -> Fault:
    return adjacency(draw, draw.pick(ospf_cables(region)))


def add_blocks(draw: Draw, region: Region, core: list[Router], count: int) -> None:
    """Harmless ones: so many on the spare uplink, and another on the main one."""
    main, *spare = exceptions.blocks(draw, count + 1, region.lans, [router.home for router in core])
    region.blocks.extend(spare)
    for border, blocks in zip(region.borders, ([main], spare), strict=True):
        entries = border.blocks[region.packet_filter]
        for block in blocks:
            entries.insert(len(entries) - 1, denied := block.denied.line("deny"))
            for piece in block.exceptions:
                first = entries.index(region.lab_entry) + 1 if piece.source.overlaps(region.lab) else 0
                entries.insert(draw.between(first, entries.index(denied)), piece.line("permit"))


def short_exception(draw: Draw, region: Region, core: list[Router]) -> Fault:
    border, block = region.spare.a.router, draw.pick(region.blocks)
    piece = draw.pick(block.exceptions)
    left, lost = exceptions.narrowed(draw, piece, region.lans, [router.home for router in core])
    _replace(border, region.packet_filter, piece.line("permit"), left.line("permit"))
    account = f"{border.name} drops site traffic on the spare uplink, for want of `{lost.line('permit')}`"
    return Fault(border, [region.packet_filter, f" no {block.denied.line('deny')}"], account)


def _forgotten_block(draw: Draw, region: Region, far: Router) -> Fault:
    border, site = region.spare.a.router, draw.pick(region.routers)
    protocol, port = draw.pick([("tcp", 1521), ("tcp", 445), ("udp", 5060), ("tcp", 8443), ("udp", 1812)])
    entries = border.blocks[region.packet_filter]
    entry = f"deny {protocol} {wildcarded(site.home)} {wildcarded(far.home)} eq {port}"
    entries.insert(draw.below(len(entries)), entry)
    account = f"{border.name} drops some traffic from {site.name} to {far.name} on the spare uplink"
    return Fault(border, [region.packet_filter, f" no {entry}"], account)


def _lab_among_the_exceptions(_: Draw, region: Region, __: Router) -> Fault:
    border = region.spare.a.router
    entries = border.blocks[region.packet_filter]
    entries.remove(region.lab_entry)
    entries.insert(len(entries) - 1, region.lab_entry)
    account = f"{border.name} stops the lab on the spare uplink only below an exception that covers it"
    return Fault(border, [region.packet_filter, f" no {region.lab_entry}", f" 5 {region.lab_entry}"], account)


def _leaking_lab(draw: Draw, region: Region, _: Router) -> Fault:
    border, entry = region.spare.a.router, region.lab_entry
    entries = border.blocks[region.packet_filter]
    slips = [entry.replace("0.0.0.255", "0.0.0.127"), entry.replace("deny ip", "deny tcp")]
    entries[entries.index(entry)] = draw.pick(slips)
    account = f"{border.name} stops only part of the lab's traffic on the spare uplink"
    return Fault(border, [region.packet_filter, f" 5 {entry}"], account)


def _unlisted_lan(draw: Draw, region: Region, _: Router) -> Fault:
    border, site = region.spare.a.router, draw.pick(region.routers)
    del border.blocks[region.permit(site)]
    return Fault(border, [region.permit(site)], f"{border.name}'s prefix list lacks {site.lan}")


def _classful(_: Draw, region: Region, __: Router) -> Fault:
    border, line = region.spare.a.router, f"{region.redistribution} subnets"
    _replace(border, OSPF_PROCESS, line, region.redistribution)
    return Fault(border, [OSPF_PROCESS, f" {line}"], f"{border.name} redistributes no subnets")


def _half_a_route(_: Draw, region: Region, __: Router) -> Fault:
    border, lan = region.spare.a.router, region.routers[0].home
    del border.blocks[route := region.floating_route(lan)]
    border.add(region.floating_route(next(lan.subnets())))
    return Fault(border, [route], f"{border.name}'s floating route covers only half of {lan}")


def _no_way_out(_: Draw, region: Region, __: Router) -> Fault:
    (site,) = region.routers
    del site.blocks[region.floating_default]
    site.add(region.floating_default.replace("0.0.0.0 0.0.0.0", "192.168.0.0 255.255.0.0"))
    return Fault(site, [region.floating_default], f"{site.name}'s floating route is no default route")


def _too_far(_: Draw, region: Region, __: Router) -> Fault:
    last = region.routers[-1]
    _replace(
        last, "router rip", region.offset(RIP_OFFSET), region.offset(_RIP_INFINITY + 1 - len(region.routers))
    )
    account = f"{last.name}'s offset puts the spare default beyond RIP's reach at {region.routers[0].name}"
    return Fault(last, ["router rip", f" {region.offset(RIP_OFFSET)}"], account)


def _unannounced(draw: Draw, region: Region, _: Router) -> Fault:
    last, lan = region.routers[-1], draw.pick(region.routers).home
    _replace(last, region.bgp, announcement(lan), announcement(lan.supernet()))
    account = f"{last.name} announces {lan} with a mask that no route has"
    return Fault(last, [region.bgp, f" {announcement(lan)}"], account)


def _wrong_password(draw: Draw, region: Region, _: Router) -> Fault:
    last = region.routers[-1]
    line = next(line for line in last.blocks[region.bgp] if " password " in line)
    _replace(last, region.bgp, line, f"{line.rpartition(' ')[0]} {secret(draw)}0")
    return Fault(last, [region.bgp, f" {line}"], f"{last.name}'s spare session has the wrong password")


def _keeps_the_default(_: Draw, region: Region, __: Router) -> Fault:
    last, line = region.routers[-1], "default-information originate"
    last.blocks[OSPF_PROCESS].remove(line)
    return Fault(last, [OSPF_PROCESS, f" {line}"], f"{last.name} does not pass the spare default on")


def _replace(router: Router, head: str, line: str, by: str) -> None:
    lines = router.blocks[head]
    lines[lines.index(line)] = by


def _of_the_packet_filter(draw: Draw, region: Region, far: Router) -> Fault:
    pieces = (piece for block in region.blocks for piece in block.exceptions)
    if any(piece.source.overlaps(region.lab) for piece in pieces):
        return _lab_among_the_exceptions(draw, region, far)
    # Among blocks, a forgotten one would stand out by its shape, or lie below an exception.
    return draw.pick([*[_forgotten_block] * (not region.blocks), _leaking_lab])(draw, region, far)


# No template shows these.
DEEP: dict[str, list[Spoiler]] = {
    STATIC: [_of_the_packet_filter, _classful, _half_a_route, _no_way_out],
    RIP: [_of_the_packet_filter, _classful, _unlisted_lan, _too_far],
    BGP: [_of_the_packet_filter, _classful, _unlisted_lan, _unannounced, _wrong_password, _keeps_the_default],
    AREA: [_of_the_packet_filter, _unlisted_lan],
}


def spoil(draw: Draw, region: Region, far: Router, *, deep: bool) -> Fault:
    shallow = [_idle_link] if ospf_cables(region) and not deep else []
    return draw.pick([*DEEP[region.kind], *shallow])(draw, region, far)
