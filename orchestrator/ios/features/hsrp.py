"""HSRP, versions 1 and 2, for IPv4."""

from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import Any

from orchestrator.ios.command import Command, Parsed, Rejected, inert, show, unsupported
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.igp.hooks import unless_default
from orchestrator.ios.features.interface import IFACE, Interface, edited_interface, interfaces
from orchestrator.ios.features.keychain import ENCRYPTION
from orchestrator.ios.features.tracking import OBJECT
from orchestrator.ios.tree import Block, Config, Entry

_NUMBER = "<group:0-4095@hsrp-group>"
_GROUP = f"standby [{_NUMBER}]"
_MOST_IN_VERSION_1 = 255
_RANK = 610
DEFAULT_PRIORITY, DEFAULT_DECREMENT = 100, 10


@dataclass(frozen=True)
class Group:
    interface: Interface
    number: int
    lines: Block

    @property
    def version(self) -> int:
        return int(self.interface.entry.value(VERSION, "version", 1))

    @property
    def addresses(self) -> list[IPv4Address]:
        """The primary one first."""
        return [each.args["address"] for each in self.lines.all(ADDRESS) + self.lines.all(SECONDARY)]

    @property
    def mac(self) -> bytes:
        usual = (0x00000C07AC00 if self.version == 1 else 0x00000C9FF000) + self.number
        return bytes(self.lines.value(MAC, "mac", usual.to_bytes(6)))

    @property
    def priority(self) -> int:
        return int(self.lines.value(PRIORITY, "priority", DEFAULT_PRIORITY))

    @property
    def milliseconds(self) -> tuple[int, int]:
        """Of the hello time and the hold time."""
        line = self.lines.one(TIMERS)
        return _milliseconds(line.parsed) if line else (3000, 10_000)


def groups(config: Config) -> list[Group]:
    """Those that have an address."""
    found = []
    for interface in interfaces(config).values():
        numbered: dict[int, Block] = {}
        for entry in interface.entry.all(*_OF_GROUP):
            numbered.setdefault(entry.args["group"], Block()).entries[entry.key] = entry
        found += [Group(interface, number, lines) for number, lines in numbered.items() if lines.has(ADDRESS)]
    return found


def _milliseconds(parsed: Parsed) -> tuple[int, int]:
    hello, hold = (parsed.args.get(f"{each}_ms") or parsed.args[each] * 1000 for each in ("hello", "hold"))
    return hello, hold


def _check(edit: Edit, parsed: Parsed) -> Parsed:
    if "group" not in parsed.args:
        parsed = edit.reparse(parsed.text.replace("standby", "standby 0", 1))
    if edit.negated:
        return parsed
    args, own = parsed.args, edited_interface(edit)
    if not own.is_lan:
        raise Rejected("% HSRP is not supported on this interface")
    if args["group"] > _MOST_IN_VERSION_1 and not own.entry.has(VERSION):
        raise Rejected(f"% A group above {_MOST_IN_VERSION_1} needs `standby version 2`")
    address = args.get("address")
    if address and (
        address.is_multicast or address.is_unspecified or address.is_loopback or address.is_reserved
    ):
        raise Rejected(f"% {address} is not a valid virtual address")
    if any(each.ip == address for each in own.addresses):
        raise Rejected("% Address cannot equal interface IP address")
    for line in own.entry.all(ADDRESS, SECONDARY):
        if line.args["address"] == address and line.args["group"] != args["group"]:
            raise Rejected(f"% Address {address} in group {line.args['group']}")
    if parsed.command is TIMERS and _milliseconds(parsed)[0] >= _milliseconds(parsed)[1]:
        raise Rejected("% Hold time must be greater than hello time")
    if mac := args.get("mac"):
        taken = (each.args["mac"] for each in own.entry.all(MAC) if each.key != parsed.key)
        if mac[0] & 1 or not any(mac) or mac in taken:
            raise Rejected("% Not a usable MAC address")
    if parsed.command is TRACK_INTERFACE:
        return edit.reparse(parsed.text.replace(" decrement ", " "))
    return parsed.without("text") if parsed.command is AUTHENTICATION else parsed


def _check_version(edit: Edit, parsed: Parsed) -> Parsed:
    numbers = (each.args["group"] for each in edit.block.all(*_OF_GROUP))
    if (edit.negated or parsed.args["version"] == 1) and max(numbers, default=0) > _MOST_IN_VERSION_1:
        raise Rejected("% Cannot set to version 1, since a group number is too high")
    return parsed


def _remove_group(edit: Edit, parsed: Parsed) -> None:
    if not edit.negated:
        raise Rejected("% Incomplete command.")
    edit.block.discard(
        entry for entry in edit.block.entries.values() if entry.key[: len(parsed.key)] == parsed.key
    )


def _remove_preempt(edit: Edit, parsed: Parsed) -> None:
    if "delay" in parsed.args and (old := edit.block.entries.get(parsed.key)):
        old.parsed = old.parsed.without("delay", "minimum", "reload", "sync")
    else:
        edit.remove(parsed)


def _of_group(pattern: str, help: str, place: int, **options: Any) -> Command:
    def sort(entry: Entry) -> tuple[int | str, ...]:
        return entry.args["group"], place, entry.text

    return Command(IFACE, f"{_GROUP} {pattern}", help, rank=_RANK + 1, sort=sort, prepare=_check, **options)


VERSION = Command(
    IFACE,
    "standby version ^ <version:1-2>",
    "Choose HSRP's version",
    rank=_RANK,
    prepare=_check_version,
    store=unless_default(version=1),
)
ADDRESS = _of_group("ip ^ <address:ipv4>", "Set the virtual address", 1)
SECONDARY = _of_group("ip <address:ipv4> secondary", "Add a virtual address", 2)
TIMERS = _of_group(
    "timers ^ (<hello:1-254> | msec <hello_ms:15-999>) (<hold:2-255> | msec <hold_ms:50-3000>)",
    "Set the hello and hold times",
    3,
    store=unless_default(hello=3, hold=10),
)
PRIORITY = _of_group(
    "priority ^ <priority:0-255>", "Set the priority", 4, store=unless_default(priority=DEFAULT_PRIORITY)
)
PREEMPT = _of_group(
    "preempt ^ [delay {minimum <minimum:0-3600> | reload <reload:0-3600> | sync <sync:0-3600>}]",
    "Take over from an active router of lower priority",
    5,
    remove=_remove_preempt,
)
AUTHENTICATION = _of_group(
    "authentication ^ ([text] <secret:word> | md5 (key-chain <chain:word@key-chain> "
    f"| key-string {ENCRYPTION} <secret:word> [timeout <timeout:0-32767>]))",
    "Hear only routers that have the same secret",
    6,
)
NAME = _of_group("name ^ <name:word>", "Name the group", 7, verdict="inert")
MAC = _of_group("mac-address ^ <mac:mac>", "Set the virtual hardware address", 8)
TRACK = _of_group(
    f"track {OBJECT} ^ [decrement <amount:1-255> | shutdown]", "Lose priority while an object is down", 9
)
TRACK_INTERFACE = _of_group(
    "track <interface:interface> ^ [[decrement] <amount:1-255> | shutdown]",
    "Lose priority while an interface is down",
    10,
)
_OF_GROUP = (ADDRESS, SECONDARY, TIMERS, PRIORITY, PREEMPT, AUTHENTICATION, NAME, MAC, TRACK, TRACK_INTERFACE)
SHOW = show("standby [<interface:interface> [<group:0-4095>]] {all | brief}", "HSRP's groups")

_RARE = "A rare HSRP option"
COMMANDS = [
    VERSION,
    *_OF_GROUP,
    Command(IFACE, _GROUP, "With `no`, remove a group", store=_remove_group, remove=_remove_group),
    Command(
        IFACE,
        f"{_GROUP} track",
        "With `no`, stop all of a group's tracking",
        prepare=_check,
        store=_remove_group,
        remove=_remove_group,
    ),
    *inert(IFACE, ["standby delay ^ <rest:line>"], "A group always listens first", rank=_RANK),
    *inert(
        IFACE, ["standby redirects ^ [<rest:line>]"], "Redirects are never sent", rank=_RANK, keeps="both"
    ),
    Command(IFACE, f"{_GROUP} ip", "Learning HSRP's address from another router", "unsupported"),
    *unsupported(IFACE, [f"{_GROUP} ipv6"], "HSRP for IPv6", harmless_no=True),
    *unsupported(
        IFACE,
        [
            f"{_GROUP} follow",
            f"{_GROUP} priority <priority:0-255> preempt",
            "standby (use-bia | bfd | mac-refresh)",
        ],
        _RARE,
        harmless_no=True,
    ),
    SHOW,
]
