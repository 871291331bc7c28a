"""Unicast reverse path forwarding."""

from orchestrator.ios.command import Command, Parsed
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.interface import IFACE

_OLD = "reverse-path"


def _modern(edit: Edit, parsed: Parsed) -> Parsed:
    """The older spelling is strict, and counts the default route."""
    if _OLD not in parsed.args or edit.negated:
        return parsed
    return edit.reparse(parsed.text.replace(_OLD, "source reachable-via rx allow-default", 1))


def _verify(family: str, acl: str, rank: int) -> Command:
    return Command(
        IFACE,
        f"{family} verify unicast ^ "
        f"(source reachable-via <via:rx|any> {{allow-default | allow-self-ping | {acl}}} "
        f"| {_OLD} {{allow-self-ping | {acl}}})",
        "Drop packets whose source is not routed the way they came",
        rank=rank,
        prepare=_modern,
    )


# By IP version.
VERIFY = {
    4: _verify("ip", "<acl:acl_number@acl>", 105),
    6: _verify("ipv6", "<acl:word@acl6>", 585),
}

COMMANDS = list(VERIFY.values())
