"""The DHCP server and relay. The client is `ip address dhcp`."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface, IPv4Network

from orchestrator.ios.command import (
    EXEC,
    GLOBAL,
    Args,
    Command,
    Mode,
    Parsed,
    Rejected,
    Section,
    Unsupported,
    inert,
    show,
    unsupported,
)
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.interface import IFACE
from orchestrator.ios.features.vrf.lookup import VRF
from orchestrator.ios.names import GLOBAL_TABLE
from orchestrator.ios.tree import Config, Entry
from orchestrator.ios.values import Value, classful, mask_length

_POOL = "dhcp pool"
_RANK = Section.SYSTEM + 50
_SUBNET = "<address:ipv4> [<mask:mask> | <length:slash_length>]"
# The mask, the gateway, and static routes.
_ROUTING_OPTIONS = (1, 3, 33, 121, 249)


@dataclass(frozen=True)
class Pool:
    name: str
    network: IPv4Network
    gateway: IPv4Address | None
    # Of a pool that reserves one address: that, and the hardware address that it is for.
    host: IPv4Address | None
    client: bytes | None


def pools(config: Config, vrf: str) -> list[Pool]:
    """The narrowest first."""
    found = []
    for entry in config.all(POOL):
        line = entry.one(NETWORK) or entry.one(HOST)
        if line and entry.value(POOL_VRF, "vrf", GLOBAL_TABLE) == vrf:
            own, gateways = _subnet(line.args), entry.value(GATEWAY, "addresses", [None])
            client = entry.value(IDENTIFIER, "identifier", b"")[1:] or entry.value(HARDWARE, "mac")
            host = own.ip if line.command is HOST else None
            found.append(Pool(entry.args["name"], own.network, gateways[0], host, client))
    return sorted(found, key=lambda pool: (not pool.host, -pool.network.prefixlen))


def excluded(config: Config, vrf: str) -> list[tuple[IPv4Address, IPv4Address]]:
    lines = (entry.args for entry in config.all(EXCLUDED) if entry.args.get("vrf", GLOBAL_TABLE) == vrf)
    return [(args["first"], args.get("last") or args["first"]) for args in lines]


def _subnet(args: Args) -> IPv4Interface:
    usual = args.get("length", classful(args["address"]).prefixlen)
    return IPv4Interface((args["address"], mask_length(args["mask"]) if "mask" in args else usual))


def _check_subnet(edit: Edit, parsed: Parsed) -> Parsed:
    if edit.negated:
        return parsed
    try:
        own = _subnet(parsed.args)
    except ValueError:
        raise Rejected(f"% {parsed.args['mask']} is not a netmask") from None
    if own.ip.is_multicast or own.ip.is_loopback or own.ip.is_reserved or not own.ip.packed[0]:
        raise Rejected(f"% {own.ip} is an invalid address")
    if not 8 <= own.network.prefixlen <= 30:
        raise Rejected(f"% {own.network} is an invalid network")
    is_host = parsed.command is HOST
    if edit.block.has(NETWORK if is_host else HOST):
        raise Rejected(f"% This command may not be used with {'network' if is_host else 'manual'} pools.")
    return edit.reparse(f"{parsed.key[0]} {own.ip if is_host else own.network.network_address} {own.netmask}")


def _check_range(edit: Edit, parsed: Parsed) -> Parsed:
    first, last = parsed.args["first"], parsed.args.get("last", parsed.args["first"])
    if last < first:
        raise Rejected(f"% [{first}, {last}] is an illegal address range.")
    return parsed.without("last") if first == last else parsed


def _check_option(edit: Edit, parsed: Parsed) -> Parsed:
    if not edit.negated and parsed.args["code"] in _ROUTING_OPTIONS:
        raise Unsupported("A DHCP option that gives routes")
    return parsed


def _identifier(text: str) -> bytes:
    if not re.fullmatch(r"[0-9A-Fa-f]+(\.[0-9A-Fa-f]+)*", text):
        raise ValueError(text)
    return bytes.fromhex(text.replace(".", ""))


def _by_text(entry: Entry) -> tuple[int | str, ...]:
    return (entry.text,)


SERVICE = Command(GLOBAL, "service dhcp", "Serve and relay DHCP", keeps="no", rank=Section.SERVICE + 2)
EXCLUDED = Command(
    GLOBAL,
    f"ip dhcp excluded-address [{VRF}] <first:ipv4> [<last:ipv4>]",
    "Lend these addresses to nobody",
    rank=_RANK,
    sort=_by_text,
    prepare=_check_range,
)
POOL = Command(
    GLOBAL,
    "ip dhcp pool <name:word@dhcp-pool>",
    "Configure a pool",
    enters=_POOL,
    rank=_RANK + 1,
    sort=_by_text,
)
POOL_VRF = Command(_POOL, "vrf ^ <vrf:word@vrf>", "Serve a VRF")
NETWORK = Command(
    _POOL, f"network ^ {_SUBNET} [~secondary]", "Lend a subnet's addresses", prepare=_check_subnet
)
HOST = Command(_POOL, f"host ^ {_SUBNET}", "Reserve one address", prepare=_check_subnet)
IDENTIFIER = Command(
    _POOL, "client-identifier ^ <identifier:client_identifier>", "Say whom it is reserved for"
)
HARDWARE = Command(_POOL, "hardware-address ^ <mac:mac> [ethernet | ieee802]", "Say whom it is reserved for")
GATEWAY = Command(_POOL, "default-router ^ <addresses:ipv4>...", "Set the clients' gateway")
HELPER = Command(
    IFACE,
    "ip helper-address ^ (<address:ipv4> | ~vrf | ~global) [~redundancy]",
    "Relay DHCP to a server",
    key=("address",),
    rank=100,
)

SHOW_BINDINGS = show(f"ip dhcp binding [{VRF}] [<address:ipv4>]", "The addresses that are lent")
SHOW_POOLS = show("ip dhcp pool [<name:word>]", "Pools and their use")
SHOW_HELPERS = show("ip helper-address [<name:interface>]", "The servers that DHCP is relayed to")
SHOW_LEASES = show("dhcp lease", "The addresses that this device has been lent")
CLEAR_BINDINGS = Command(EXEC, f"clear ip dhcp binding [{VRF}] (* | <address:ipv4>)", "Forget lent addresses")

MODES = [Mode(_POOL, "dhcp-config")]
VALUES = {
    "client_identifier": Value("H.H.H.H", _identifier, ("0102.0000.000a.01",), lambda own: own.hex(".", -2))
}
COMMANDS = [
    *(SERVICE, EXCLUDED, POOL, POOL_VRF, NETWORK, HOST, IDENTIFIER, HARDWARE, GATEWAY, HELPER),
    *inert(
        _POOL,
        [
            "(dns-server | netbios-name-server | next-server) ^ <addresses:ipv4>...",
            "(domain-name | client-name | bootfile | netbios-node-type) ^ <text:word>",
            "lease ^ (infinite | <days:0-365> [<hours:0-23> [<minutes:0-59>]])",
            "import all",
        ],
        "No client in a lab uses it",
    ),
    *inert(_POOL, ["option <code:0-254> ^ <rest:line>"], "No client in a lab uses it", prepare=_check_option),
    *inert(
        GLOBAL, ["ip dhcp conflict logging"], "Conflicts are not looked for", keeps="both", rank=_RANK - 1
    ),
    *unsupported(
        _POOL,
        [
            "relay",
            "class",
            "origin",
            "update",
            "address range",
            "utilization",
            "renew",
            "accounting",
            "remember",
            "reserved-only",
            "subnet",
            "dns-server <name:host_name>",
        ],
        "A rarer DHCP option",
        harmless_no=True,
    ),
    *(SHOW_BINDINGS, SHOW_POOLS, SHOW_HELPERS, SHOW_LEASES, CLEAR_BINDINGS),
]
