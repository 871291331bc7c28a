"""Access lists on interfaces, and the ICMP that a denial sends."""

from orchestrator.ios.command import Command, Parsed
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.interface import IFACE
from orchestrator.ios.tree import Block, Entry


def applied(block: Block, command: Command) -> dict[str, str]:
    """The name that a command applies in each direction."""
    return {entry.args["direction"]: entry.args["name"] for entry in block.all(command)}


def by_direction(entry: Entry) -> tuple[int | str, ...]:
    return (entry.args["direction"],)


def remove_applied(edit: Edit, parsed: Parsed) -> None:
    """The `no` form removes only what fits all that it names."""
    named = {name: parsed.args[name] for name in ("name", "direction") if name in parsed.args}
    edit.block.discard(e for e in edit.block.all(parsed.command) if named.items() <= e.args.items())


def _filter(head: str, namespace: str, rank: int) -> Command:
    return Command(
        IFACE,
        f"{head} ^ <name:word@{namespace}> <direction:in|out>",
        "Filter packets with an access list",
        key=("direction",),
        rank=rank,
        sort=by_direction,
        remove=remove_filter,
    )


def remove_filter(edit: Edit, parsed: Parsed) -> None:
    # `no ip access-group in` names no list.
    if "direction" not in parsed.args and parsed.args.get("name") in ("in", "out"):
        edit.block.entries.pop((*parsed.key, parsed.args["name"]), None)
    else:
        remove_applied(edit, parsed)


# By IP version.
FILTER = {4: _filter("ip access-group", "acl", 100), 6: _filter("ipv6 traffic-filter", "acl6", 590)}
UNREACHABLES = {
    4: Command(IFACE, "ip unreachables", "Send ICMP unreachable messages", keeps="no", rank=119),
    6: Command(IFACE, "ipv6 unreachables", "Send ICMPv6 unreachable messages", keeps="no", rank=519),
}

COMMANDS = [*FILTER.values(), *UNREACHABLES.values()]
