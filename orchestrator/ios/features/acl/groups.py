"""Object groups: named sets of addresses or services, for access lists."""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Address, IPv4Network, summarize_address_range

from orchestrator.ios.command import (
    GLOBAL,
    OPAQUE,
    Args,
    Command,
    Mode,
    Parsed,
    Rejected,
    Section,
    show,
    unsupported,
)
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.acl.rule import (
    Rule,
    Service,
    comparison,
    message_pattern,
    other_protocols,
    read_service,
)
from orchestrator.ios.features.acl.words import PORTS, TCP, UDP, named
from orchestrator.ios.tree import Config, Entry
from orchestrator.ios.values import Value, mask_length, number

NETWORK, SERVICE = "network group", "service group"


def networks(config: Config, name: str) -> list[IPv4Network]:
    return [network for args in _members(config, "network", name) for network in _networks(args)]


def services(config: Config, name: str) -> list[Service]:
    found = []
    for args in _members(config, "service", name):
        service = read_service(args, 4)
        found += [replace(service, protocol=each) for each in (TCP, UDP)] if "tcp-udp" in args else [service]
    return found


def require_groups(config: Config, rule: Rule) -> None:
    for kind, name in _named_by(rule):
        _require(config, kind, name)


def _named_by(rule: Rule) -> list[tuple[str, str]]:
    fields = (("network", rule.source), ("network", rule.destination), ("service", rule.service))
    return [(kind, name) for kind, name in fields if isinstance(name, str)]


def _require(config: Config, kind: str, name: str) -> None:
    if ("object-group", kind, name) not in config.entries:
        raise Rejected(f"% Object group {name} is not a configured {kind} group")


def _family(config: Config, kind: str, name: str) -> dict[str, Entry]:
    """A group, and those nested in it at any depth."""
    found: dict[str, Entry] = {}
    waiting = [name]
    while waiting:
        name = waiting.pop()
        if name not in found and (group := config.entries.get(("object-group", kind, name))):
            found[name] = group
            waiting += [entry.args["name"] for entry in group.all(NESTED)]
    return found


def _members(config: Config, kind: str, name: str) -> Iterator[Args]:
    for group in _family(config, kind, name).values():
        yield from (entry.args for entry in group.all(ADDRESSES, SERVICES))


def _networks(args: Args) -> list[IPv4Network]:
    if "last" in args:
        return list(summarize_address_range(args["address"], args["last"]))
    length = mask_length(args["mask"]) if "mask" in args else args.get("length", 0 if "any" in args else 32)
    return [IPv4Network((args.get("address", IPv4Address(0)), length), strict=False)]


def _check_addresses(edit: Edit, parsed: Parsed) -> Parsed:
    try:
        network = _networks(parsed.args)[0]
    except ValueError:
        raise Rejected("% Invalid mask or range") from None
    if "range" in parsed.args or "any" in parsed.args:
        return parsed
    address = network.network_address
    return edit.reparse(f"host {address}" if network.prefixlen == 32 else f"{address} {network.netmask}")


def _check_nested(edit: Edit, parsed: Parsed) -> Parsed:
    # A running config may name a group before it defines it, so the group need not exist yet.
    own = edit.path[0].args
    if own["name"] in _family(edit.config, edit.path[0].tokens[1].text, parsed.args["name"]):
        raise Rejected("% An object group cannot contain itself")
    return parsed


def _remove_group(edit: Edit, parsed: Parsed) -> None:
    rules = (entry.notes.get("rule") for entry in edit.config.walk())
    if any(parsed.key[1:] in _named_by(rule) for rule in rules if isinstance(rule, Rule)):
        raise Rejected("% Object group is in use by an access list, and cannot be removed")
    edit.remove(parsed)


def _group(kind: str, mode: str) -> Command:
    return Command(
        GLOBAL,
        f"object-group {kind} <name:word@object-group>",
        "Edit an object group",
        enters=mode,
        rank=Section.OBJECT_GROUP,
        sort=lambda entry: (entry.args["name"],),
        remove=_remove_group,
    )


def _with_ports(protocol: str) -> str:
    kind = f"{protocol}_port"
    return (
        f"{protocol} [source {comparison('source_port', kind)}] [{comparison('port', kind)} | <bare:{kind}>]"
    )


def _check_service(edit: Edit, parsed: Parsed) -> Parsed:
    if "bare" not in parsed.args:
        return parsed
    return edit.reparse(f"{parsed.without('bare').text} eq {parsed.args['bare']}")


def _length(text: str) -> int:
    if not text.startswith("/"):
        raise ValueError(text)
    return int(number(0, 32).parse(text[1:]))


GROUPS = (_group("network", NETWORK), _group("service", SERVICE))
DESCRIPTION = Command((NETWORK, SERVICE), "description ^ <text:line>", "Describe the group", "inert")
ADDRESSES = Command(
    NETWORK,
    "(any | host <address:ipv4> | <address:ipv4> (<mask:mask> | <length:slash_length>) "
    "| range <address:ipv4> <last:ipv4>)",
    "Add addresses",
    prepare=_check_addresses,
)
SERVICES = Command(
    SERVICE,
    f"({' | '.join(map(_with_ports, ('tcp', 'udp', 'tcp-udp')))} | icmp {message_pattern(4)} "
    f"| {other_protocols(4)})",
    "Add a service",
    prepare=_check_service,
)
NESTED = Command(
    (NETWORK, SERVICE), "group-object <name:word@object-group>", "Add another group", prepare=_check_nested
)
SHOW_GROUPS = show("object-group [[name] <group:word>]", "Object groups")

MODES = [Mode(NETWORK, "config-network-group"), Mode(SERVICE, "config-service-group")]
VALUES = {
    "slash_length": Value("/nn", _length, ("/24",), lambda length: f"/{length}"),
    "tcp-udp_port": named(dict(sorted(PORTS[TCP].items() & PORTS[UDP].items())), 65535),
}
COMMANDS = [
    *GROUPS,
    DESCRIPTION,
    ADDRESSES,
    SERVICES,
    NESTED,
    SHOW_GROUPS,
    *unsupported(
        GLOBAL, ["object-group (v6-network | v6-service | security)"], "An IPv6 object group", enters=OPAQUE
    ),
]
