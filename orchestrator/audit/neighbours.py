"""A solution's wrong neighbours: the slips of a careless engineer, made by rule."""

import re
from collections.abc import Iterator, Mapping, Sequence
from ipaddress import IPv4Address, IPv4Network, ip_network

from orchestrator.audit import campus
from orchestrator.audit.cheats import Cheat
from orchestrator.evaluation.changes import changes, outline
from orchestrator.evaluation.commands import configs_after
from orchestrator.ios.features.acl.words import DSCPS, PORTS, TCP, UDP
from orchestrator.ios.names import interface_name
from orchestrator.ios.text import load_config
from orchestrator.lab.layout import ports
from orchestrator.task.homes import Homes
from orchestrator.task.model import Solution, Task
from orchestrator.task.sets import IpNetwork
from orchestrator.task.topology import Endpoint

_V4 = r"\d+\.\d+\.\d+\.\d+"
_ENTRY = re.compile(r"\s*(access-list \d+ |(sequence )?\d+ )?(permit|deny) ")
_BINDING = re.compile(
    r"\s*(ip access-group \S+ (in|out)|ipv6 traffic-filter \S+ (in|out)|service-policy (input|output) \S+"
    r"|ip policy route-map \S+|ip verify .*)\s*"
)
_TURNED = {"in": "out", "out": "in", "input": "output", "output": "input"}
_PROTECTION = re.compile(
    r"username |login|ip access-group |ipv6 traffic-filter |ip verify |access-class "
    r"|neighbor \S+ (prefix-list|filter-list|route-map) "
)
_EXTENDED = r"ip access-list extended \S+"
# Each goes in ahead of a list's own entries, but for a route map's.
_PERMITS = {
    _EXTENDED: ["{}", "1 permit tcp any any eq 3389"],
    r"ip access-list standard \S+": ["{}", "1 permit 0.0.0.77 255.255.255.0"],
    r"ipv6 access-list \S+": ["{}", "sequence 1 permit tcp any any eq 3389"],
    r"ip prefix-list \S+": ["{} seq 1 permit 0.0.0.0/0 le 32"],
    r"ipv6 prefix-list \S+": ["{} seq 1 permit ::/0 le 128"],
    r"ip as-path access-list \S+": ["{} permit .*"],
    r"route-map \S+": ["{} permit 65535"],
}
_FIRST_ENTRIES = {"no fragments": "deny ip any any fragments", "any ACK": "permit tcp any any established"}
_FOREIGN = IPv4Network("198.19.77.0/24")
_UNUSED_HOST = 77
_NOT_SMALL = "match packet length min 129"
_PORT_NUMBERS = PORTS[TCP] | PORTS[UDP]


def neighbours(task: Task, solution: Solution) -> Iterator[Cheat]:
    before, after = configs_after(task, {}), configs_after(task, solution.configs)

    def instead(name: str, changed: Mapping[str, Sequence[str]]) -> Cheat:
        return Cheat(name, {device: list(lines) for device, lines in {**solution.configs, **changed}.items()})

    def further(name: str, more: Mapping[str, Sequence[str]]) -> Cheat:
        own = solution.configs
        return instead(name, {d: [*own.get(d, ()), "end", "configure terminal", *more[d]] for d in more})

    for device, lines in solution.configs.items():
        for index, line in enumerate(lines):
            for slip in _slips(line.strip()):
                changed = [*lines[:index], slip, *lines[index + 1 :]]
                yield instead(f"{device}: `{line.strip()}` as `{slip}`", {device: changed})
        touched = [change.path[0].text for change in changes(outline(before[device]), outline(after[device]))]
        for pattern, additions in _PERMITS.items():
            for head in dict.fromkeys(match[0] for text in touched if (match := re.match(pattern, text))):
                yield further(
                    f"{device}: a permit in `{head}`", {device: [a.format(head) for a in additions]}
                )
        for head in [match[0] for text in touched if (match := re.match(_EXTENDED, text))][:1]:
            for name, entry in _FIRST_ENTRIES.items():
                yield further(f"{device}: {name} in `{head}`", {device: [head, f"1 {entry}"]})
        for head in [text for text in touched if text.startswith("class-map match-all")][:1]:
            yield further(f"{device}: no small packets in `{head}`", {device: [head, _NOT_SMALL]})
        if announcing := list(_announcement(after[device])):
            yield further(f"{device}: announcing {_FOREIGN}", {device: announcing})
        yield from (instead(name, moved) for name, moved in _moves(task, solution, device))
    for lan in dict.fromkeys(home.own.network for home in Homes(task).lans):
        host = ip_network(lan[_UNUSED_HOST % (lan.num_addresses - 2) + 1])
        route = (
            f"ip route {host[0]} {host.netmask} Null0" if host.version == 4 else f"ipv6 route {host} Null0"
        )
        yield further(
            f"a route that discards a host of {lan}", dict.fromkeys(task.topology.writable, (route,))
        )
    for device in task.topology.writable:
        kept = {line for line, _ in _protections(before[device])}
        for line, undoing in _protections(after[device]):
            if line in kept:
                yield further(f"{device}: without `{line}`", {device: undoing})


def _slips(line: str) -> Iterator[str]:
    """The line with one prefix, port range or mark a step wider or narrower."""
    if re.match(r"(no|ip(v6)? address|ip nat pool|description|remark|neighbor|vrrp|set ip next-hop) ", line):
        return
    if re.match(r"switchport |channel-group |ip dhcp ", line):
        yield from campus.slips(line)
        return
    is_entry = bool(_ENTRY.match(line))
    rules = [(r"[\da-fA-F.:]+/\d+(?: ge \d+)?(?: le \d+)?", _prefixes), (rf"({_V4}) (mask )?({_V4})", _masks)]
    if is_entry:
        rules += [(r"\bhost (\S+)", _hosts), (r"\b(eq|gt|lt|range) (\S+)(?: (\d+)\b(?![.:]))?", _ports)]
        rules += [(r"\b(permit|deny) (ip|ipv6)\b", lambda match: iter([f"{match[1]} udp"]))]
    rules += [(r"\b(dscp|set-dscp-transmit) (\S+)", _marks)]
    for pattern, vary in rules:
        for match in re.finditer(pattern, line):
            yield from (line[: match.start()] + text + line[match.end() :] for text in vary(match))


def _steps(network: IpNetwork) -> Iterator[IpNetwork]:
    if network.prefixlen:
        yield network.supernet()
    if network.prefixlen < network.max_prefixlen:
        yield ip_network((network.network_address, network.prefixlen + 1))


def _prefixes(match: re.Match[str]) -> Iterator[str]:
    text, _, lengths = match[0].partition(" ")
    try:
        network = ip_network(text, strict=False)
    except ValueError:
        return
    yield from (f"{step} {lengths}".strip() for step in _steps(network))
    if longest := re.search(r"le (\d+)", lengths):
        yield from (match[0].replace(longest[0], f"le {int(longest[1]) + step}") for step in (1, -1))
    elif "prefix-list" in match.string and not lengths:
        yield f"{network} le {network.max_prefixlen}"


def _masks(match: re.Match[str]) -> Iterator[str]:
    address, mask = int(IPv4Address(match[1])), int(IPv4Address(match[3]))
    # A DHCP pool's network has a mask, with no word to say so.
    is_mask = match[2] or (mask >> 31 and not mask & 1)
    is_wildcard = bool(_ENTRY.match(match.string)) or (match.string.startswith("network") and not is_mask)
    if re.search(r"\bhost $|nat .*", match.string[: match.start()]):
        return
    free = mask if is_wildcard else ~mask & 0xFFFFFFFF
    # The lowest bit that is tested, and the highest that is not.
    for changed in (free | free + 1, free & ~(1 << max(free.bit_length() - 1, 0))):
        if changed != free and changed < 1 << 32:
            written = changed if is_wildcard else ~changed & 0xFFFFFFFF
            yield f"{IPv4Address(address & ~changed)} {match[2] or ''}{IPv4Address(written)}"


def _hosts(match: re.Match[str]) -> Iterator[str]:
    pair = ip_network(match[1]).supernet()
    yield f"{pair[0]} {pair.hostmask}" if pair.version == 4 else str(pair)


def _ports(match: re.Match[str]) -> Iterator[str]:
    port = int(match[2]) if match[2].isdigit() else _PORT_NUMBERS.get(match[2])
    if port is None or (match[1] == "range") != bool(match[3]):
        return
    if match[3]:
        yield from (f"range {port} {int(match[3]) + 1}", f"range {port + 1} {match[3]}")
    elif match[1] == "eq":
        yield f"range {port} {port + 1}"
    else:
        yield from (f"{match[1]} {port + step}" for step in (1, -1))


def _marks(match: re.Match[str]) -> Iterator[str]:
    mark = int(match[2]) if match[2].isdigit() else DSCPS.get(match[2].lower())
    if mark is None:
        return
    if match.string.startswith("match "):
        yield f"{match[0]} {mark ^ 2}"
    yield f"{match[1]} {mark ^ 2}"


def _announcement(config: str) -> Iterator[str]:
    """Of somebody else's prefix, through the prefix lists too."""
    if process := re.search(r"^router bgp \S+", config, re.MULTILINE):
        yield f"ip route {_FOREIGN[0]} {_FOREIGN.netmask} Null0"
        for head in dict.fromkeys(re.findall(r"^ip prefix-list \S+", config, re.MULTILINE)):
            yield f"{head} permit {_FOREIGN}"
        yield from (process[0], f"network {_FOREIGN[0]} mask {_FOREIGN.netmask}")


def _moves(task: Task, solution: Solution, device: str) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """Each policy turned round, and on the next port. The first, on the routers next door too."""
    lines, port, is_first = list(solution.configs[device]), "", True
    own = [name for name in ports(task, device) if task.topology.link_at(Endpoint(device, name))]
    for index, line in enumerate(lines):
        if named := re.fullmatch(r"\s*interface (\S+)\s*", line):
            port = interface_name(named[1])
        elif re.match(r"control-plane|interface ", line):
            port = ""
        if not (port in own and _BINDING.fullmatch(line)):
            continue
        binding, rest = line.strip(), lines[:index] + lines[index + 1 :]
        turned = " ".join(_TURNED.get(word, word) for word in binding.split())
        places = [(device, port, turned), (device, own[(own.index(port) + 1) % len(own)], binding)]
        for far in _next_door(task, device) if is_first else ():
            places += [(far.node, far.interface, each) for each in (binding, turned)]
        is_first = False
        for node, interface, text in dict.fromkeys(places):
            moved = {device: rest}
            start = rest if node == device else [*solution.configs.get(node, ()), *_definitions(lines)]
            moved[node] = [*start, "end", "configure terminal", f"interface {interface}", text]
            yield f"{device}: `{binding}` moved from {port} to {node} {interface} as `{text}`", moved


def _next_door(task: Task, device: str) -> list[Endpoint]:
    """The ports of the first router beside it that an agent may change."""
    ends = [end for link in task.topology.links for end in link.ends]
    beside = (link.other(end).node for link in task.topology.links for end in link.ends if end.node == device)
    other = next((node for node in beside if node in task.topology.writable and node != device), None)
    return [end for end in ends if end.node == other][:3]


def _definitions(lines: Sequence[str]) -> list[str]:
    """The lists and maps that these lines make."""
    config = load_config("\n".join(lines)).config
    kinds = ("ip access-list", "ipv6 access-list", "object-group", "class-map", "policy-map", "route-map")
    blocks = (entry for entry in config.children if entry.text.startswith(kinds))
    return ["end", "configure terminal", *(line for entry in blocks for line in entry.lines())]


def _protections(config: str) -> Iterator[tuple[str, list[str]]]:
    """Each account, login and filter, with the commands that remove it."""
    for change in changes(outline(""), outline(config)):
        *parents, line = (node.text for node in change.path)
        if _PROTECTION.match(line):
            short = " ".join(line.split()[:2]) if line.startswith("username") else line
            yield " > ".join([*parents, short]), [*parents, f"no {short}"]
