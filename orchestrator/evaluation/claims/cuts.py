"""Every test that a config can make of a packet. They only pick packets: no verdict rests on them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

from orchestrator.evaluation.claims.space import Box, Cube, Values, of_networks, of_numbers, of_spans
from orchestrator.evaluation.packet import FRAGMENTED_SIZE
from orchestrator.ios.features import nat, urpf
from orchestrator.ios.features.acl import groups
from orchestrator.ios.features.acl.lists import access_lists
from orchestrator.ios.features.acl.rule import Rule, Service, Wildcard
from orchestrator.ios.features.acl.words import TCP, TCP_FLAGS, UDP
from orchestrator.ios.features.policy.clauses import MATCH_LENGTH
from orchestrator.ios.features.qos.classes import APPLICATIONS, MATCH
from orchestrator.ios.text import load_config
from orchestrator.ios.tree import Config, Entry
from orchestrator.task.addresses import interface_addresses

# The time to live falls on the way to the router that tests it.
_HOPS = 8
_BURSTS, _FULL_SIZE = ("committed_burst", "excess_burst"), 1500
FRAGMENTED = of_numbers(FRAGMENTED_SIZE)
_ECHO_REPLY = {4: Cube(0, -1), 6: Cube(129 << 8, -1)}


class Cut(NamedTuple):
    box: Box
    # The access list that it is an entry of, in which only the first entry to fit has a say.
    group: tuple[object, ...] | None = None
    permits: bool = True


@dataclass(frozen=True)
class Cuts:
    # By IP version.
    of: Mapping[int, tuple[Cut, ...]]
    translates: bool
    marks: bool
    # Whether a source is looked up in a routing table.
    checks_sources: bool


def cuts_of(configs: tuple[str, ...]) -> Cuts:
    """A packet that is translated or marked on its way meets later tests under other values."""
    each = [cuts_of_config(config) for config in dict.fromkeys(configs)]
    translates, marks = any(own.translates for own in each), any(own.marks for own in each)
    found = {}
    for version in (4, 6):
        cuts = [cut for own in each for cut in own.of[version]]
        if translates and version == 4:
            cuts = [side for cut in cuts for side in _field_by_field(cut)]
        if marks:
            cuts += [Cut(cut.box._replace(dscp=None)) for cut in cuts if cut.box.dscp is not None]
        found[version] = tuple(cut for cut in dict.fromkeys(cuts) if cut.box != Box() or cut.group)
    return Cuts(found, translates, marks, any(own.checks_sources for own in each))


def for_answers(box: Box, version: int) -> Box | None:
    """The packets whose answers fit the box."""
    if box.message is not None and not any(_ECHO_REPLY[version].meets(each) for each in box.message):
        return None
    return Box(box.protocol, box.to, box.source, box.source_port, box.port, size=box.size)


def _field_by_field(cut: Cut) -> list[Cut]:
    box = cut.box
    sides = Box(source=box.source), Box(to=box.to), box._replace(source=None, to=None)
    tested = [side for side in sides if side != Box()]
    return [cut] if len(tested) < 2 else [Cut(side) for side in tested]


@lru_cache(maxsize=256)
def cuts_of_config(text: str) -> Cuts:
    config = load_config(text).config
    found: dict[int, list[Cut]] = {4: [], 6: []}
    for acl in access_lists(config):
        group = text, acl.name
        for rule in acl.rules:
            # An entry that a whole packet may or may not fit cannot hide those after it.
            exact = not (rule.fragments or rule.ttl is not None)
            boxes = _of_rule(config, rule)
            found[acl.version] += [Cut(box, group if exact else None, rule.permit) for box in boxes]
    entries = list(config.walk())
    for box in (box for entry in entries for box in _of_match(entry)):
        found[4].append(Cut(box))
        found[6].append(Cut(box))
    translations = list(_of_translations(config))
    found[4] += map(Cut, translations)
    marks = any(
        entry.command is not MATCH
        and "rule" not in entry.notes
        and entry.args.keys() & {"dscp", "precedence"}
        for entry in entries
    )
    translates = bool(translations) or config.has(nat.DYNAMIC)
    checks_sources = any(entry.command in urpf.VERIFY.values() for entry in entries)
    return Cuts({version: tuple(cuts) for version, cuts in found.items()}, translates, marks, checks_sources)


@lru_cache(maxsize=256)
def translated_addresses(text: str) -> Values:
    """Those of a router's pools and static translations, and of the interfaces that they name."""
    config = load_config(text).config
    named = (each for box in _of_translations(config) for each in box.source or ())
    ports = {entry.args.get("port") for entry in config.all(nat.STATIC, nat.DYNAMIC)}
    own = (int(each.ip) for name, each in interface_addresses(text) if name in ports and each.version == 4)
    return (*named, *of_numbers(*own))


def _of_rule(config: Config, rule: Rule) -> Iterator[Box]:
    def addresses(end: Wildcard | str) -> Values | None:
        if isinstance(end, str):
            return of_networks(groups.networks(config, end))
        return None if end.is_any else (Cube(int(end.address), ~int(end.wildcard)),)

    marks = None if rule.dscp is None else of_numbers(rule.dscp)
    if rule.precedence is not None:
        marks = tuple(
            each for each in marks or _precedences([rule.precedence]) if each.value >> 3 == rule.precedence
        )
    source, to = addresses(rule.source), addresses(rule.destination)
    for service in groups.services(config, rule.service) if isinstance(rule.service, str) else [rule.service]:
        box = _of_service(service)._replace(source=source, to=to, dscp=marks)
        if rule.fragments:
            box = box._replace(size=FRAGMENTED)
        if rule.ttl is None:
            yield box
        for hops in range(_HOPS) if rule.ttl else ():
            yield box._replace(
                ttl=of_spans((low + hops, min(last + hops, 255)) for low, last in rule.ttl or ())
            )


def _of_service(service: Service) -> Box:
    message = None
    if service.message:
        kind, *code = service.message
        message = (Cube(kind << 8 | code[0], -1) if code else Cube(kind << 8, -256),)
    established = None
    if service.flags:
        sent = enumerate((TCP_FLAGS["syn"], TCP_FLAGS["ack"]))
        established = of_numbers(*(n for n, flags in sent if any(flags & m == v for m, v in service.flags)))
    return Box(
        protocol=of_numbers(service.protocol) if service.protocol else None,
        port=None if service.ports is None else of_spans(service.ports),
        source_port=None if service.source_ports is None else of_spans(service.source_ports),
        message=message,
        established=established,
    )


def _precedences(levels: list[int]) -> Values:
    return tuple(Cube(8 * level, -8) for level in levels)


def _of_match(entry: Entry) -> Iterator[Box]:
    args = entry.args
    if entry.command is MATCH_LENGTH:
        yield Box(size=of_spans([(args["minimum"], min(args["maximum"], 65535))]))
    # A packet that is larger than a policer's bucket never fits into it.
    for burst in (args.get(key) for key in _BURSTS if not args.keys() & {"pps", "percent"}):
        if burst and burst < _FULL_SIZE:
            yield Box(size=of_spans([(burst + 1, _FULL_SIZE)]))
    if entry.command is not MATCH:
        return
    if "dscps" in args:
        yield Box(dscp=of_numbers(*args["dscps"]))
    if "precedences" in args:
        yield Box(dscp=_precedences(args["precedences"]))
    if "first_port" in args:
        span = args["first_port"], min(args["first_port"] + args["more_ports"], 65535)
        yield Box(protocol=of_numbers(UDP), port=of_spans([span]))
        # Only even ports carry the media.
        yield Box(
            protocol=of_numbers(UDP), port=tuple(Cube(v, c | 1) for v, c in of_spans([span]) if not v & 1)
        )
    if "length" in args:
        yield Box(size=of_spans([(args.get("shortest", 0), args.get("longest", 65535))]))
    yield from map(_of_service, APPLICATIONS.get(args.get("application", ""), ()))


def _of_translations(config: Config) -> Iterator[Box]:
    addresses = [of_spans([(int(pool.first), int(pool.last))]) for pool in nat.pools(config).values()]
    for entry in config.all(nat.STATIC, nat.STATIC_NETWORK, nat.OUTSIDE_STATIC):
        args = entry.args
        ends: list[IPv4Address] = [args[end] for end in ("local", "global") if end in args]
        addresses += [of_networks([IPv4Network((end, nat.length_of(args)), strict=False)]) for end in ends]
        protocol = of_numbers(TCP if args.get("protocol") == "tcp" else UDP)
        for port in (of_numbers(args[key]) for key in ("local_port", "global_port") if key in args):
            yield from (Box(protocol, port=port), Box(protocol, source_port=port))
    for values in addresses:
        yield from (Box(source=values), Box(to=values))
