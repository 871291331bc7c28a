"""Switch ports and port channels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orchestrator.ios.command import GLOBAL, Command, Parsed, Rejected, Unsupported, inert, show
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.igp.hooks import Store, unless_default
from orchestrator.ios.features.interface import IFACE, Interface, edited_interface, interfaces
from orchestrator.ios.features.switching.vlans import ALL_VLANS, create, vlans, vlans_text
from orchestrator.ios.layers import is_filter, is_routing
from orchestrator.ios.names import is_physical, parent_of
from orchestrator.ios.parser import parse
from orchestrator.ios.tree import Entry


@dataclass(frozen=True)
class Switchport:
    # access, trunk, auto or desirable
    mode: str
    access: int
    voice: int | None
    native: int
    allowed: frozenset[int]
    negotiates: bool


def switchport(interface: Interface) -> Switchport | None:
    """None for a routed port."""
    if not interface.is_switched:
        return None
    entry = interface.entry
    mode = entry.value(MODE, "mode", "auto")
    return Switchport(
        mode,
        entry.value(ACCESS, "vlan", 1),
        entry.value(VOICE, "vlan"),
        entry.value(NATIVE, "vlan", 1),
        _allowed(entry),
        mode != "access" and not entry.has(NO_NEGOTIATE),
    )


def _allowed(entry: Entry) -> frozenset[int]:
    return frozenset(entry.value(ALLOWED, "vlans", ())) if entry.has(ALLOWED) else ALL_VLANS


def _lines(entry: Entry) -> list[Entry]:
    return [each for each in entry.entries.values() if each.key[0] == "switchport"]


def _routing(entry: Entry) -> list[Entry]:
    """The lines that only a routed port can hold."""
    effective = (
        each for each in entry.children if each.command.verdict == "implemented" and not each.negated
    )
    return [each for each in effective if is_routing(each.key)]


def _check_port(edit: Edit, parsed: Parsed) -> Parsed:
    own = edited_interface(edit)
    if not own.is_lan or parent_of(own.name) or own.kind == "Vlan":
        raise Rejected(f"Command rejected: {own.name} is not a switching port.")
    return parsed


def _check_setting(edit: Edit, parsed: Parsed) -> Parsed:
    own = edited_interface(edit)
    if not edit.negated and (own.addresses or own.has_ipv6 or own.entry.denies(SWITCHPORT)):
        raise Rejected(f"Command rejected: {own.name} is not a switching port. Enter `switchport` first.")
    return _check_port(edit, parsed)


def _and_members(edit: Edit) -> list[Edit]:
    """What is typed on a port channel goes to its ports too."""
    own = edited_interface(edit)
    members = [each for each in interfaces(edit.config).values() if each.channel == own.name]
    return [edit, *(replace(edit, path=(each.entry,)) for each in members)]


def _make_switched(entry: Entry) -> None:
    if Interface(entry).is_switched:
        return
    if filters := [each for each in entry.children if is_filter(each.key)]:
        raise Unsupported(f"'{' '.join(filters[0].key[:2])}' on a switch port")
    entry.discard(_routing(entry))
    parsed = parse(IFACE, "switchport")
    entry.entries[parsed.key] = Entry(parsed)


def _switch(edit: Edit, parsed: Parsed) -> None:
    for each in _and_members(edit):
        _make_switched(each.path[0])


def _route(edit: Edit, parsed: Parsed) -> None:
    for each in _and_members(edit):
        each.block.discard(_lines(each.path[0]))
        each.remove(parsed)


def _everywhere(store: Store) -> Store:
    def store_all(edit: Edit, parsed: Parsed) -> None:
        _switch(edit, parsed)
        for each in _and_members(edit):
            store(each, parsed)

    return store_all


def _remove_everywhere(edit: Edit, parsed: Parsed) -> None:
    for each in _and_members(edit):
        each.remove(parsed)


def _store_vlan(edit: Edit, parsed: Parsed) -> Entry | None:
    if (number := parsed.args["vlan"]) not in vlans(edit.config):
        create(edit.config, number)
        which = parsed.tokens[1].text.capitalize()
        edit.messages.append(f"% {which} VLAN does not exist. Creating vlan {number}")
    return unless_default(access=True, vlan=1)(edit, parsed)


def _store_allowed(edit: Edit, parsed: Parsed) -> Entry | None:
    old, given = _allowed(edit.path[0]), frozenset[int](parsed.args.get("vlans", ()))
    results: dict[str, frozenset[int]] = {
        "add": old | given,
        "remove": old - given,
        "except": ALL_VLANS - given,
    }
    new = ALL_VLANS if "all" in parsed.args else results.get(parsed.args.get("how", ""), given)
    if new == ALL_VLANS:
        edit.remove(parsed)
        return None
    return edit.store(edit.reparse(f"switchport trunk allowed vlan {vlans_text(new)}"))


def _protocol(mode: str) -> str:
    return {"active": "LACP", "passive": "LACP", "on": "-"}.get(mode, "PAgP")


def protocol_of(member: Interface) -> str:
    return _protocol(member.entry.value(CHANNEL, "mode"))


def _join(edit: Edit, parsed: Parsed) -> Entry | None:
    own, name = edited_interface(edit), f"Port-channel{parsed.args['number']}"
    if not (own.is_lan and is_physical(own.name)):
        raise Rejected(f"Command rejected: {own.name} cannot be in a port channel")
    if own.addresses or own.has_ipv6:
        raise Rejected(f"Command rejected: {own.name} has an address, which belongs on {name}")
    if any(is_filter(each.key) for each in own.entry.children):
        raise Unsupported("A filter or policy on a member of a port channel")
    others = (
        each for each in interfaces(edit.config).values() if each.channel == name and each.name != own.name
    )
    if any(protocol_of(each) != _protocol(parsed.args["mode"]) for each in others):
        raise Rejected(f"Command rejected (Channel protocol mismatch for interface {own.name} in {name})")
    header = parse(GLOBAL, f"interface {name}")
    if header.key not in edit.config.entries:
        edit.messages.append(f"Creating a port-channel interface Port-channel {parsed.args['number']}")
    channel = edit.config.entries.setdefault(header.key, Entry(header))
    own.entry.discard(_routing(own.entry))
    # Whichever of the two has been told nothing takes after the other.
    for blank, model in ((channel, own.entry), (own.entry, channel)):
        if not _lines(blank) and not _routing(blank):
            blank.entries.update({each.key: each.copy() for each in _lines(model)})
    return edit.store(parsed)


def _setting(pattern: str, help: str, store: Callable[[Edit, Parsed], Entry | None] = Edit.store) -> Command:
    return Command(
        IFACE,
        f"switchport {pattern}",
        help,
        rank=16,
        prepare=_check_setting,
        store=_everywhere(store),
        remove=_remove_everywhere,
    )


SWITCHPORT = Command(
    IFACE,
    "switchport",
    "Switch the port's frames, or with `no` route them",
    keeps="both",
    rank=15,
    prepare=_check_port,
    store=_switch,
    remove=_route,
)
ACCESS = _setting(
    "access vlan ^ (<vlan:1-4094> | ~dynamic | ~name)", "Set an access port's VLAN", _store_vlan
)
ENCAPSULATION = _setting("trunk encapsulation ^ (dot1q | negotiate | ~isl)", "Tag frames by 802.1Q")
NATIVE = _setting(
    "trunk native vlan ^ (<vlan:1-4094> | ~tag)", "Set a trunk's untagged VLAN", unless_default(vlan=1)
)
ALLOWED = _setting(
    "trunk allowed vlan ^ (all | none | [<how:add|remove|except>] <vlans:spaced_vlans>)",
    "Limit a trunk's VLANs",
    _store_allowed,
)
MODE = _setting(
    "mode ^ (<mode:access|trunk> | dynamic <mode:auto|desirable> | ~dot1q-tunnel | ~private-vlan)",
    "Make it an access port or a trunk",
    unless_default(mode="auto"),
)
NO_NEGOTIATE = _setting("nonegotiate", "Do not offer to trunk")
VOICE = _setting(
    "voice vlan ^ (<vlan:1-4094> | ~dot1p | ~none | ~untagged)",
    "Carry one tagged VLAN on an access port",
    _store_vlan,
)
CHANNEL = Command(
    IFACE,
    "channel-group ^ <number:1-512@port-channel> mode <mode:on|active|passive|desirable|auto> [non-silent]",
    "Put the port in a port channel",
    rank=700,
    store=_join,
)

SHOW_TRUNKS = show("interfaces [<name:interface>] trunk", "Trunks and their VLANs")
SHOW_SWITCHPORTS = show("interfaces [<name:interface>] switchport", "The switching settings of ports")
SHOW_STATUS = show("interfaces [<name:interface>] status", "A line for each port")
SHOW_DISABLED = show(
    "interfaces [<name:interface>] status err-disabled", "The ports that a guard has blocked"
)
SHOW_CHANNELS = show("etherchannel [<number:1-512>] summary", "Port channels and their members")

COMMANDS = [
    *(SWITCHPORT, ACCESS, ENCAPSULATION, NATIVE, ALLOWED, MODE, NO_NEGOTIATE, VOICE, CHANNEL),
    Command(IFACE, "autostate", "An SVI that stays up with no port", "unsupported"),
    *inert(IFACE, ["channel-protocol ^ <protocol:lacp|pagp>"], "The mode decides it", rank=699),
    *inert(IFACE, ["lacp (rate | port-priority) ^ <rest:line>"], "Tuning of LACP", rank=701),
    *inert(GLOBAL, ["lacp system-priority ^ <priority:1-65535>"], "Tuning of LACP"),
    *inert(
        GLOBAL, ["port-channel load-balance ^ <rest:line>"], "Frames are shared by their hardware addresses"
    ),
    *(SHOW_TRUNKS, SHOW_SWITCHPORTS, SHOW_STATUS, SHOW_DISABLED, SHOW_CHANNELS),
]
