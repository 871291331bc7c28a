"""Reflexive lists: sets of the answers that are awaited, which packets fill."""

import json
from collections.abc import Iterator

from orchestrator.ios.features.acl.words import PROTOCOLS
from orchestrator.router.kernel.ruleset import Ruleset
from orchestrator.router.system import System, safe_name

_PORTS = "meta l4proto { 6, 17 }"
# For each set: its type; the packets that fill it, and with what; those that it admits, and by what.
_SETS = {
    "ports": (
        "type ipv4_addr . ipv4_addr . inet_proto . inet_service . inet_service",
        (_PORTS, "ip daddr . ip saddr . meta l4proto . th dport . th sport"),
        (_PORTS, "ip saddr . ip daddr . meta l4proto . th sport . th dport"),
    ),
    "pings": (
        "typeof ip saddr . ip daddr . icmp id",
        ("icmp type echo-request", "ip daddr . ip saddr . icmp id"),
        ("icmp type echo-reply", "ip saddr . ip daddr . icmp id"),
    ),
    "others": (
        "type ipv4_addr . ipv4_addr . inet_proto",
        ("meta l4proto != { 1, 6, 17 }", "ip daddr . ip saddr . meta l4proto"),
        ("", "ip saddr . ip daddr . meta l4proto"),
    ),
    # For later fragments, which have no ports.
    "hosts": (
        "type ipv4_addr . ipv4_addr . inet_proto",
        ("", "ip daddr . ip saddr . meta l4proto"),
        ("", "ip saddr . ip daddr . meta l4proto"),
    ),
}
# Those that admit a whole packet, or a first fragment.
WHOLE = ("ports", "pings", "others")
_NAMES = {number: name for name, number in PROTOCOLS[4].items()}


def _set(rules: Ruleset, name: str, kind: str) -> str:
    return rules.flows(f"{safe_name(name)}_{kind}", _SETS[kind][0])


def reflecting(rules: Ruleset, name: str, seconds: int) -> str:
    """The verdict of an entry that permits a packet and awaits its answer."""
    updates = (
        f"{condition} update {_set(rules, name, kind)} {{ {key} timeout {seconds}s }}"
        for kind, (_, (condition, key), _) in _SETS.items()
    )
    return f"goto {rules.chain([*updates, rules.yes])}"


def awaited(rules: Ruleset, name: str, *kinds: str) -> list[str]:
    """Conditions, of which an answer meets one."""
    return [f"{' '.join(_SETS[kind][2])} {_set(rules, name, kind)}" for kind in kinds]


def entries(system: System, table: str, name: str) -> Iterator[str]:
    """As IOS lists them."""
    for kind in WHOLE:
        listing = system.run(
            ["nft", "-jp", "list", "set", "inet", table, f"{safe_name(name)}_{kind}"], check=False
        )
        for each in json.loads(listing)["nftables"][-1]["set"].get("elem", ()) if listing else ():
            source, to, *rest = each["elem"]["val"]["concat"]
            protocol = "icmp" if kind == "pings" else _NAMES.get(rest[0], rest[0])
            ends = f"{protocol} host {source} host {to}"
            if kind == "ports":
                ends = f"{protocol} host {source} eq {rest[1]} host {to} eq {rest[2]}"
            yield f"     permit {ends} (time left {each['elem'].get('expires', 0)})"
