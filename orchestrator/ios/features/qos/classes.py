"""Class maps."""

from orchestrator.ios.command import (
    GLOBAL,
    OPAQUE,
    Command,
    Mode,
    Parsed,
    Rejected,
    Section,
    Unsupported,
    show,
    unsupported,
)
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.acl.rule import Service
from orchestrator.ios.features.acl.words import TCP, UDP
from orchestrator.ios.features.qos.nesting import inner_first, rank_by_depth
from orchestrator.ios.tree import Config, Entry
from orchestrator.ios.values import Value

CLASS_MODE = "class map"
DEFAULT = "class-default"


def _on_ports(protocols: tuple[int, ...], *ports: int) -> tuple[Service, ...]:
    spans = tuple((port, port) for port in ports)
    return tuple(
        service
        for protocol in protocols
        for service in (Service(protocol, ports=spans), Service(protocol, source_ports=spans))
    )


_RTP = (Service(UDP, ports=((16384, 32767),)),)
# What `match protocol` recognises, by protocol number and well-known port alone.
APPLICATIONS = {
    "bgp": _on_ports((TCP,), 179),
    "dhcp": _on_ports((UDP,), 67, 68),
    "dns": _on_ports((TCP, UDP), 53),
    "eigrp": (Service(88),),
    "ftp": _on_ports((TCP,), 20, 21),
    "gre": (Service(47),),
    "h323": _on_ports((TCP,), 1720),
    "http": _on_ports((TCP,), 80),
    "icmp": (Service(1),),
    "imap": _on_ports((TCP,), 143),
    "ipsec": (Service(50), Service(51)),
    "ipv6-icmp": (Service(58),),
    "ldap": _on_ports((TCP, UDP), 389),
    "ntp": _on_ports((UDP,), 123),
    "ospf": (Service(89),),
    "pop3": _on_ports((TCP,), 110),
    "rip": _on_ports((UDP,), 520),
    "rtp": _RTP,
    "rtp-audio": _RTP,
    "secure-http": _on_ports((TCP,), 443),
    "sip": _on_ports((TCP, UDP), 5060),
    "skinny": _on_ports((TCP,), 2000),
    "smtp": _on_ports((TCP,), 25),
    "snmp": _on_ports((UDP,), 161, 162),
    "ssh": _on_ports((TCP,), 22),
    "ssl": _on_ports((TCP,), 443),
    "syslog": _on_ports((UDP,), 514),
    "telnet": _on_ports((TCP,), 23),
    "tftp": _on_ports((UDP,), 69),
}


def _map_name(text: str) -> str:
    """Unlike a plain word, a short name such as `C` is not taken for the start of a keyword."""
    if text.startswith("class-") and text != DEFAULT and DEFAULT.startswith(text):
        raise ValueError(text)
    return text


def class_map(config: Config, name: str) -> Entry | None:
    return config.entries.get(("class-map", name))


def require_class(config: Config, name: str) -> None:
    if not class_map(config, name):
        raise Rejected(f"% class map {name} not configured")


def _check_class_map(edit: Edit, parsed: Parsed) -> Parsed:
    if "name" not in parsed.args:
        raise Rejected("% Incomplete command.")
    name = parsed.args["name"]
    if name == DEFAULT:
        raise Rejected(f"% {DEFAULT} is a well-known class and is not configurable under class-map")
    known = class_map(edit.config, name)
    how = parsed.args.get("how") or (known.args["how"] if known else "match-all")
    return edit.reparse(f"class-map {how} {name}")


def _remove_class_map(edit: Edit, parsed: Parsed) -> None:
    name, own = parsed.args["name"], edit.config.entries.get(parsed.key)
    users = (entry for entry in edit.config.walk() if entry is not own)
    if any(t.namespace == "class-map" and t.text == name for entry in users for t in entry.tokens):
        raise Rejected(f"% Class-map {name} is being used")
    edit.remove(parsed)


def _check_match(edit: Edit, parsed: Parsed) -> Parsed:
    args = parsed.args
    head = "match not" if "not" in args else "match"
    if "other" in args:
        raise Unsupported(f"Recognising {args['other']} traffic")
    if "audio" in args and args["application"] != "rtp":
        raise Rejected("% Only RTP has an audio payload type")
    if args.get("shortest", 0) > args.get("longest", 65535):
        raise Rejected("% The minimum length is above the maximum")
    if "inner" in args and not edit.negated:
        require_class(edit.config, args["inner"])
    if "acl" in args:
        return edit.reparse(f"{head} access-group name {args['acl']}")
    for field in args.keys() & {"dscps", "precedences"}:
        values = {token.value: token.text for token in parsed.tokens if token.atom.name == field}
        return edit.reparse(" ".join([parsed.without(field).text, *(values[n] for n in sorted(values))]))
    return parsed


def _rank(config: Config) -> None:
    rank_by_depth(
        config.all(CLASS_MAP), lambda m: [e.args["inner"] for e in m.all(MATCH) if "inner" in e.args]
    )


def _store_match(edit: Edit, parsed: Parsed) -> None:
    edit.store(parsed)
    try:
        if "inner" in parsed.args:
            _rank(edit.config)
    except Rejected:
        edit.block.entries.pop(parsed.key)
        raise


def _remove_match(edit: Edit, parsed: Parsed) -> None:
    edit.remove(parsed)
    _rank(edit.config)


def match_text(entry: Entry) -> str:
    """As IOS prints it: a list that has a number goes without the word `name`."""
    numbered = entry.args.get("acl", "").isdigit()
    return entry.parsed.without("name").text if numbered else entry.text


CLASS_MAP = Command(
    GLOBAL,
    "class-map ^ [<how:match-all|match-any>] <name:map_name@class-map>",
    "Edit a class of traffic",
    enters=CLASS_MODE,
    key=("name",),
    rank=Section.CLASS_MAP,
    sort=inner_first,
    prepare=_check_class_map,
    remove=_remove_class_map,
)
DESCRIPTION = Command(CLASS_MODE, "description ^ <text:line>", "Describe the class", "inert")
MATCH = Command(
    CLASS_MODE,
    "match [not] (any | access-group (<acl:acl_number@acl> | name <acl:word@acl>) "
    "| [ip] dscp <dscps:dscp>... | [ip] precedence <precedences:precedence>... "
    "| ip rtp <first_port:2000-65535> <more_ports:0-16383> "
    f"| protocol (<application:ip|ipv6|{'|'.join(APPLICATIONS)}> [audio | ~video | ~url | ~host | ~mime] "
    "| <other:word> [<rest:line>]) | class-map <inner:word@class-map> | input-interface <port:interface> "
    "| qos-group <group:0-99> "
    "| packet length (min <shortest:1-9216> [max <longest:1-9216>] | max <longest:1-9216>) "
    "| ~cos | ~vlan | ~mpls | ~source-address | ~destination-address | ~discard-class | ~fr-de | ~fr-dlci)",
    "Add a test of the packet",
    prepare=_check_match,
    store=_store_match,
    remove=_remove_match,
    render=lambda entry, lines: [match_text(entry)],
)
SHOW_CLASS_MAPS = show("class-map [<name:word>]", "Class maps")

VALUES = {"map_name": Value("WORD", _map_name, ("ALPHA", "beta-2"))}
MODES = [Mode(CLASS_MODE, "config-cmap")]
COMMANDS = [
    CLASS_MAP,
    DESCRIPTION,
    MATCH,
    SHOW_CLASS_MAPS,
    *unsupported(
        GLOBAL, ["(class-map | policy-map) type"], "A class or policy map with a type", enters=OPAQUE
    ),
]
