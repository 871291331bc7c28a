"""VLANs, switch ports, port channels and learned addresses."""

import textwrap
from collections.abc import Iterator

from orchestrator.ios.command import Args, Command, Rejected
from orchestrator.ios.features.interface import Interface, interfaces
from orchestrator.ios.features.switching import ports as ios
from orchestrator.ios.features.switching import vlans as ios_vlans
from orchestrator.ios.features.switching.ports import protocol_of, switchport
from orchestrator.ios.features.switching.vlans import ALL_VLANS, Vlan, vlans, vlans_text
from orchestrator.ios.names import parent_of, short_name
from orchestrator.router.chassis import Chassis
from orchestrator.router.feature import Handler
from orchestrator.router.session import Session
from orchestrator.router.switching.tree import Member

_REASONS = {"BPDU guard": "bpduguard", "Channel misconfig": "channel-misconfig"}
_ADMINISTRATIVE = {"access": "static access", "auto": "dynamic auto", "desirable": "dynamic desirable"}
_CHANNEL_FLAGS = """\
Flags:  D - down        P - bundled in port-channel
        I - stand-alone s - suspended
        R - Layer3      S - Layer2
        U - in use
"""


def _ports(chassis: Chassis, args: Args) -> list[Interface]:
    """The physical ones first."""
    found = interfaces(chassis.config)
    if "name" in args and args["name"] not in found:
        raise Rejected(f"% Invalid interface: {args['name']} does not exist")
    ports = (each for name, each in found.items() if args.get("name", name) == name and not parent_of(name))
    return sorted(
        (each for each in ports if each.is_lan and each.kind != "Vlan"),
        key=lambda each: each.kind == "Port-channel",
    )


def _is_trunk(chassis: Chassis, interface: Interface) -> bool:
    with chassis.reactor.lock:
        port = chassis.links.fabric.ports.get(interface.channel or interface.name)
        return bool(port and port.is_trunk)


def _is_bundled(chassis: Chassis, member: Interface) -> bool:
    with chassis.reactor.lock:
        port = chassis.links.fabric.ports.get(member.channel or "")
        return bool(port and member.name in port.bundled)


def _status(vlan: Vlan) -> str:
    if vlan.shutdown:
        return "sus/lshut" if vlan.suspended else "act/lshut"
    return "suspended" if vlan.suspended else "active"


def _show_vlans(session: Session, args: Args) -> str:
    chassis = session.chassis
    chosen = {
        number: each
        for number, each in vlans(chassis.config).items()
        if number in args.get("vlans", ALL_VLANS) and args.get("name", each.name) == each.name
    }
    if not chosen:
        return "VLAN not found in current VLAN database"
    members: dict[int | None, list[str]] = {}
    for port in _ports(chassis, {}):
        if (own := switchport(port)) and not port.channel:
            # Only the listing of single VLANs has the trunks.
            carried = (
                own.allowed & args.get("vlans", frozenset())
                if _is_trunk(chassis, port)
                else {own.access, own.voice}
            )
            for number in carried:
                members.setdefault(number, []).append(short_name(port.name))
    lines = ["", f"VLAN {'Name':<32} Status    Ports", f"---- {'-' * 32} --------- {'-' * 31}"]
    for number, each in chosen.items():
        first, *more = textwrap.wrap(", ".join(members.get(number, ())), 31) or [""]
        lines.append(f"{number:<4} {each.name:<32} {_status(each):<9} {first.rstrip(',')}".rstrip())
        lines += [" " * 48 + row.rstrip(",") for row in more]
    if "brief" not in args:
        lines += ["", "VLAN Type  SAID       MTU   Parent RingNo BridgeNo Stp  BrdgMode Trans1 Trans2"]
        lines.append("---- ----- ---------- ----- ------ ------ -------- ---- -------- ------ ------")
        lines += [
            f"{number:<4} enet  {100000 + number:<10} 1500  -      -      -        -    -        0      0"
            for number in chosen
        ]
    return "\n".join(lines)


def _show_trunks(session: Session, args: Args) -> str:
    chassis, fabric = session.chassis, session.chassis.links.fabric
    tables: list[list[str]] = [
        ["Port        Mode             Encapsulation  Status        Native vlan"],
        ["Port        Vlans allowed on trunk"],
        ["Port        Vlans allowed and active in management domain"],
        ["Port        Vlans in spanning tree forwarding state and not pruned"],
    ]
    with chassis.reactor.lock:
        for each in _ports(chassis, args):
            port = fabric.ports.get(each.name)
            if port and port.is_trunk and (own := port.plan.switchport):
                forwarding = (vlan for vlan in port.vlans if fabric.trees[vlan].members[each.name].forwarding)
                mode = "on" if own.mode == "trunk" else own.mode
                first = f"{mode:<16} {'802.1q':<14} {'trunking':<13} {own.native}"
                cells = [first, *map(vlans_text, (own.allowed, port.vlans, forwarding))]
                for table, cell in zip(tables, cells, strict=True):
                    table.append(f"{short_name(each.name):<11} {cell}")
    return "\n".join(line for table in tables if table[1:] for line in ("", *table))


def _switchport(chassis: Chassis, port: Interface) -> Iterator[str]:
    own, known = switchport(port), vlans(chassis.config)

    def named(number: int) -> str:
        return f"{number} ({known[number].name if number in known else 'Inactive'})"

    yield f"Name: {short_name(port.name)}"
    yield f"Switchport: {'Enabled' if own else 'Disabled'}"
    if own:
        mode = "trunk" if _is_trunk(chassis, port) else "static access"
        bundle = f" (member of bundle {short_name(port.channel)})" if port.channel else ""
        yield f"Administrative Mode: {_ADMINISTRATIVE.get(own.mode, own.mode)}"
        yield f"Operational Mode: {mode + bundle if chassis.links.is_up(port.name) else 'down'}"
        yield "Administrative Trunking Encapsulation: dot1q"
        yield f"Negotiation of Trunking: {'On' if own.negotiates else 'Off'}"
        yield f"Access Mode VLAN: {named(own.access)}"
        yield f"Trunking Native Mode VLAN: {named(own.native)}"
        yield f"Voice VLAN: {named(own.voice) if own.voice else 'none'}"
        allowed = "ALL" if own.allowed == ALL_VLANS else vlans_text(own.allowed).upper()
        yield f"Trunking VLANs Enabled: {allowed}"
    yield ""


def _show_switchports(session: Session, args: Args) -> str:
    chassis = session.chassis
    return "\n".join(line for port in _ports(chassis, args) for line in _switchport(chassis, port))


def _connection(chassis: Chassis, port: Interface) -> str:
    if port.shutdown or not chassis.links.is_up(port.name):
        return "disabled" if port.shutdown else "notconnect"
    if port.channel and not _is_bundled(chassis, port):
        return "suspended"
    if _guard(chassis, port):
        return "err-disabled"
    is_idle = port.is_switched and not _seats(chassis, port) and not _is_trunk(chassis, port)
    return "inactive" if is_idle else "connected"


def _seats(chassis: Chassis, port: Interface) -> list[Member]:
    with chassis.reactor.lock:
        found = (tree.members.get(port.channel or port.name) for tree in chassis.links.fabric.trees.values())
        return [each for each in found if each]


def _guard(chassis: Chassis, port: Interface) -> str | None:
    """The one that has blocked it, if any."""
    with chassis.reactor.lock:
        return next((each.fault for each in _seats(chassis, port) if each.fault and not each.faults), None)


def _show_disabled(session: Session, args: Args) -> str:
    rows = [
        f"{short_name(port.name):<9} {port.description[:18]:<18} err-disabled {_REASONS[guard]}"
        for port in _ports(session.chassis, args)
        if (guard := _guard(session.chassis, port))
    ]
    heading = "Port      Name               Status       Reason               Err-disabled Vlans"
    return "\n".join(["", heading, *rows]) if rows else ""


def _show_status(session: Session, args: Args) -> str:
    chassis = session.chassis
    lines = ["", "Port      Name               Status       Vlan       Duplex  Speed Type"]
    for port in _ports(chassis, args):
        own = switchport(port)
        vlan = "routed" if not own else "trunk" if _is_trunk(chassis, port) else own.access
        lines.append(
            f"{short_name(port.name):<9} {port.description[:18]:<18} {_connection(chassis, port):<12} "
            f"{vlan:<10} a-full   auto {'' if port.kind == 'Port-channel' else 'virtual'}".rstrip()
        )
    return "\n".join(lines)


def _show_channels(session: Session, args: Args) -> str:
    chassis, rows = session.chassis, []
    ports = _ports(chassis, {})
    for channel in (each for each in ports if each.kind == "Port-channel"):
        if args.get("number", channel.number) != channel.number:
            continue
        members = [each for each in ports if each.channel == channel.name]
        states = (
            "P" if _is_bundled(chassis, each) else "s" if chassis.links.is_up(each.name) else "D"
            for each in members
        )
        cells = "".join(f"{f'{short_name(m.name)}({s})':<11} " for m, s in zip(members, states, strict=True))
        flags = ("S" if channel.is_switched else "R") + ("U" if chassis.links.is_up(channel.name) else "D")
        name, protocol = f"{short_name(channel.name)}({flags})", protocol_of(members[0]) if members else "-"
        first, *more = textwrap.wrap(cells, 38) or [""]
        rows.append(
            "\n".join(
                [f"{channel.number:<6} {name:<15} {protocol:<9} {first}", *(" " * 33 + r for r in more)]
            )
        )
    return "\n".join(
        [
            _CHANNEL_FLAGS,
            f"Number of channel-groups in use: {len(rows)}",
            f"Number of aggregators:           {len(rows)}",
            "",
            "Group  Port-channel  Protocol    Ports",
            f"------+-------------+-----------+{'-' * 47}",
            *rows,
        ]
    )


def _addresses(chassis: Chassis, args: Args) -> list[tuple[int, bytes, str]]:
    with chassis.reactor.lock:
        return sorted(
            (vlan, mac, port)
            for vlan, learned in chassis.links.fabric.learned.items()
            for mac, port in learned.items()
            if not port.startswith("Vlan")
            and (args.get("vlan", vlan), args.get("address", mac), args.get("interface", port))
            == (vlan, mac, port)
        )


def _show_addresses(session: Session, args: Args) -> str:
    found = _addresses(session.chassis, args)
    return "\n".join(
        [
            "          Mac Address Table",
            "-" * 43,
            "",
            "Vlan    Mac Address       Type        Ports",
            "----    -----------       --------    -----",
            *(
                f"{vlan:>4}    {mac.hex('.', 2)}    DYNAMIC     {short_name(port)}"
                for vlan, mac, port in found
            ),
            f"Total Mac Addresses for this criterion: {len(found)}",
        ]
    )


def _clear_addresses(session: Session, args: Args) -> str:
    with session.chassis.reactor.lock:
        for vlan, mac, _ in _addresses(session.chassis, args):
            del session.chassis.links.fabric.learned[vlan][mac]
    return ""


HANDLERS: dict[Command, Handler] = {
    ios_vlans.SHOW_VLANS: _show_vlans,
    ios_vlans.SHOW_ADDRESSES: _show_addresses,
    ios_vlans.CLEAR_ADDRESSES: _clear_addresses,
    ios.SHOW_TRUNKS: _show_trunks,
    ios.SHOW_SWITCHPORTS: _show_switchports,
    ios.SHOW_STATUS: _show_status,
    ios.SHOW_DISABLED: _show_disabled,
    ios.SHOW_CHANNELS: _show_channels,
}
