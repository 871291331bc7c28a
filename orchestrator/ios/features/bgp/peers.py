"""Each neighbour's settings, with what it takes from its peer group and its templates."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from orchestrator.ios.command import Args
from orchestrator.ios.features.bgp.blocks import family_of
from orchestrator.ios.tree import Block, Entry

# By what identifies a line after the neighbour's name, such as `route-map in`.
Options = dict[str, Args]
PeerName = IPv4Address | IPv6Address | str

_DEFAULT_IPV4 = ("bgp", "default", "ipv4-unicast")


@dataclass(frozen=True)
class Peer:
    """A neighbour, or a peer group, whose name is a string."""

    name: PeerName
    group: str | None
    session: Options
    # Only the address families in which it is active.
    families: dict[int, Options]
    # Of a peer group: where its dynamic neighbours may come from.
    ranges: tuple[IPv4Network | IPv6Network, ...] = ()

    @property
    def remote_as(self) -> int | None:
        number: int | None = self.session.get("remote-as", {}).get("as")
        return number


def activates_by_default(process: Entry) -> bool:
    return _DEFAULT_IPV4 not in process.entries


def lines_of(block: Block, name: PeerName) -> list[Entry]:
    return [each for key, each in block.entries.items() if key[0] == "neighbor" and each.args["peer"] == name]


def names(process: Entry) -> list[PeerName]:
    return list(dict.fromkeys(each.args["peer"] for each in process.children if each.key[0] == "neighbor"))


def members(process: Entry, group: PeerName) -> list[PeerName]:
    lines = (each for each in process.children if each.key[0] == "neighbor")
    return [each.args["peer"] for each in lines if each.args.get("group") == group]


def peers(process: Entry) -> list[Peer]:
    return [peer(process, name) for name in names(process)]


def peer(process: Entry, name: PeerName) -> Peer:
    group = _own(process, name).get("peer-group", {}).get("group")

    def resolved(block: Block, kind: str) -> Options:
        layers = (_inherit(process, _own(block, each), kind, ()) for each in (group, name) if each)
        return {key: args for layer in layers for key, args in layer.items()}

    listening = (each for key, each in process.entries.items() if key[:3] == ("bgp", "listen", "range"))
    ranges = tuple(each.args["prefix"] for each in listening if each.args["group"] == name)
    families = {}
    for version in (4, 6):
        block = family_of(process, version)
        by_default = version == 4 and activates_by_default(process) and any(r.version == 4 for r in ranges)
        if "activate" in _own(block, name) or by_default:
            families[version] = resolved(block, "peer-policy")
    return Peer(name, group, resolved(process, "peer-session"), families, ranges)


def _own(block: Block, name: PeerName) -> Options:
    return {" ".join(each.key[2:]): each.args for each in lines_of(block, name)}


def _inherit(process: Entry, options: Options, kind: str, seen: tuple[str, ...]) -> Options:
    inherited: Options = {}
    parents = [args for key, args in options.items() if key.startswith(f"inherit {kind}")]
    for name in (args["template"] for args in sorted(parents, key=lambda args: args.get("order", 0))):
        template = process.entries.get(("template", kind, name))
        if template and name not in seen:
            lines = {" ".join(key): each.args for key, each in template.entries.items()}
            inherited |= _inherit(process, lines, kind, (*seen, name))
    return inherited | options
