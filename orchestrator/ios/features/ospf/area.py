"""Areas."""

from ipaddress import IPv4Address, IPv4Network, IPv6Network
from typing import Any

from orchestrator.ios.command import Command, Parsed, Rejected, Unsupported, unsupported
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.igp.hooks import add_options, remove_options, remove_options_or_line
from orchestrator.ios.features.igp.process import OSPF, OSPF6_MODES
from orchestrator.ios.features.keychain import ENCRYPTION
from orchestrator.ios.tree import Block, Entry
from orchestrator.ios.values import ALL_ONES, Value, mask_length, number

BOTH = (OSPF, *OSPF6_MODES)
AREA = "area <area:area>"
EXTERNAL_METRIC = "metric <metric:0-16777214> | metric-type <metric-type:1-2>"
_FIRST_DOTTED = 1 << 24


def _parse_area(text: str) -> int:
    return int(IPv4Address(text)) if "." in text else int(number(0, ALL_ONES).parse(text))


def area_text(area: int) -> str:
    """One spelling for each area, so that `0` and `0.0.0.0` are the same command."""
    return str(area if area < _FIRST_DOTTED else IPv4Address(area))


def of_area(block: Block, command: Command, area: int) -> Entry | None:
    return next((entry for entry in block.all(command) if entry.args["area"] == area), None)


def prefix_of(parsed: Parsed) -> IPv4Network | IPv6Network:
    """Of a line that gives a prefix, or an address and a mask."""
    prefix: IPv4Network | IPv6Network = parsed.args.get("prefix") or IPv4Network(
        (parsed.args["address"], mask_length(parsed.args["mask"])), strict=False
    )
    return prefix


def check_prefix(edit: Edit, parsed: Parsed) -> Parsed:
    try:
        return parsed.with_value("address", prefix_of(parsed).network_address).without("advertise")
    except ValueError:
        raise Rejected("% Inconsistent address and mask") from None


def check_summary(edit: Edit, parsed: Parsed) -> Parsed:
    parsed = parsed if "prefix" in parsed.args else check_prefix(edit, parsed)
    prefix = prefix_of(parsed)
    if not edit.negated and (prefix.network_address.is_unspecified or prefix.num_addresses == 1):
        raise Unsupported("An OSPF summary of one address, or of the zero network,")
    return parsed


def _check_kind(edit: Edit, parsed: Parsed) -> Parsed:
    area, kind = parsed.args["area"], parsed.key[2]
    if edit.negated:
        return parsed
    if area == 0:
        raise Rejected(f"% OSPF: Backbone can not be configured as {kind} area")
    if other := of_area(edit.block, NSSA if kind == "stub" else STUB, area):
        raise Rejected(f"% OSPF: Area is configured as {other.key[2]} area already")
    if of_area(edit.block, VIRTUAL_LINK, area):
        raise Rejected(f"% OSPF: Area cannot be a {kind} as it contains a virtual link")
    return parsed


def _check_virtual_link(edit: Edit, parsed: Parsed) -> Parsed:
    area = parsed.args["area"]
    if not edit.negated and area == 0:
        raise Rejected("% OSPF: Virtual links are not allowed in the backbone area")
    if not edit.negated and (of_area(edit.block, STUB, area) or of_area(edit.block, NSSA, area)):
        raise Rejected(f"% OSPF: Area {area_text(area)} is a stub or nssa so virtual links are not allowed")
    return parsed


def _remove_nssa(edit: Edit, parsed: Parsed) -> None:
    remove_options(edit, parsed)
    if (entry := edit.block.entries.get(parsed.key)) and "default-information-originate" not in entry.args:
        entry.parsed = entry.parsed.without("metric", "metric-type")


def _remove_area(edit: Edit, parsed: Parsed) -> None:
    if not edit.negated:
        raise Rejected("% Incomplete command.")
    edit.block.discard(entry for entry in edit.block.entries.values() if entry.key[:2] == parsed.key)


def area_command(mode: str | tuple[str, ...], pattern: str, help: str, **options: Any) -> Command:
    def sort(entry: Entry) -> tuple[int | str, ...]:
        return entry.args["area"], *entry.key[2:]

    return Command(mode, f"{AREA} {pattern}", help, rank=200, sort=sort, **options)


STUB = area_command(
    BOTH,
    "stub ^ [no-summary]",
    "Keep external routes out of an area",
    prepare=_check_kind,
    store=add_options,
    remove=remove_options,
)
NSSA = area_command(
    OSPF,
    "nssa ^ {~no-redistribution | default-information-originate | metric <metric:0-100> "
    "| metric-type <metric-type:1-2> | no-summary | ~translate | ~nssa-only}",
    "Make an area not so stubby",
    prepare=_check_kind,
    store=add_options,
    remove=_remove_nssa,
)
_RANGE_OPTIONS = "^ {advertise | not-advertise | cost <cost:0-16777215>}"
RANGE = area_command(
    OSPF, f"range <address:ipv4> <mask:mask> {_RANGE_OPTIONS}", "Summarise an area", prepare=check_prefix
)
RANGE6 = area_command(
    OSPF6_MODES, f"range <prefix:prefix6> {_RANGE_OPTIONS}", "Summarise an area", prepare=check_prefix
)
DEFAULT_COST = area_command(OSPF, "default-cost ^ <cost:0-65535>", "Set the cost of a stub's default route")
AUTHENTICATION = area_command(OSPF, "authentication ^ [message-digest]", "Authenticate an area's packets")
FILTER_LIST = area_command(
    BOTH,
    "filter-list ^ prefix <prefix_list:word@prefix-list> <direction:in|out>",
    "Filter the routes that enter or leave an area",
    key=("direction",),
)
VIRTUAL_LINK = area_command(
    OSPF,
    "virtual-link <peer:ipv4> ^ {authentication [<authentication:message-digest|null|~key-chain>] "
    "| hello-interval <hello-interval:1-65535> | retransmit-interval <retransmit-interval:1-65535> "
    "| transmit-delay <transmit-delay:1-65535> | dead-interval <dead-interval:1-65535> "
    "| authentication-key [<authentication-key:0|7>] <authentication-key:word> "
    "| message-digest-key <message-digest-key:1-255> <message-digest-key:md5|~sha> "
    "[<message-digest-key:0|7>] <message-digest-key:word> | ~ttl-security}",
    "Join an area to the backbone through this one",
    prepare=_check_virtual_link,
    store=add_options,
    remove=remove_options_or_line,
)
IPSEC = f"ipsec spi <spi:256-4294967295> <algorithm:md5|sha1> {ENCRYPTION} <secret:word>"
AUTHENTICATION6 = area_command(
    OSPF6_MODES,
    f"authentication ^ ({IPSEC} | key-chain <chain:word@key-chain>)",
    "Authenticate an area's packets",
)

VALUES = {"area": Value("<0-4294967295> or A.B.C.D", _parse_area, ("0", "1", "0.0.0.2"), area_text)}
COMMANDS = [
    STUB,
    NSSA,
    RANGE,
    RANGE6,
    DEFAULT_COST,
    AUTHENTICATION,
    AUTHENTICATION6,
    FILTER_LIST,
    VIRTUAL_LINK,
    Command(
        BOTH, AREA, "With `no`, remove all of an area's options", store=_remove_area, remove=_remove_area
    ),
    *unsupported(OSPF, [f"{AREA} sham-link"], "An OSPF sham link"),
    *unsupported(OSPF6_MODES, [f"{AREA} nssa"], "An OSPFv3 NSSA"),
    *unsupported(OSPF6_MODES, [f"{AREA} virtual-link"], "An OSPFv3 virtual link"),
    *unsupported(OSPF6_MODES, [f"{AREA} default-cost"], "The cost of an OSPFv3 stub's default route"),
    *unsupported(OSPF6_MODES, [f"{AREA} encryption"], "OSPFv3 encryption"),
]
