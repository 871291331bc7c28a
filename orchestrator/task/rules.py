"""The standing rules: what goes without saying in a ticket, and the guards that hold a trial to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from orchestrator.ios.text import load_config
from orchestrator.ios.tree import Block, Entry
from orchestrator.task.claims import ConfigClaim
from orchestrator.task.lines import covers
from orchestrator.task.testcase import Testcase

RULES = (
    "Leave logins and accounts as they are, and add no way into a device: no user, password, SNMP "
    "community or management service. Change who may log in only where the ticket asks for it.",
    "Leave in place, and unedited, each packet filter and route filter that the ticket does not concern.",
    "Unless the ticket calls for it, add no tunnel, VRF, address translation or IPv6 if the devices that you "
    "may change have none today.",
    "On the same terms, set no MTU below 1500 but a tunnel's, raise no timer by which a silent neighbour is "
    "noticed above its default, let no idle translation expire within a minute, and track no host, since "
    "any may be switched off.",
    "Traffic between the network's LANs that is delivered today must still be delivered, unless the ticket "
    "says otherwise.",
    "The network gains no further LAN or prefix, unless a BGP neighbour announces it.",
    "A LAN or a prefix means all its hosts' addresses, not only those in use today; a router's own address "
    "counts where the ticket speaks of that router. Traffic means every protocol, port and marking, unless "
    "the ticket narrows it, but not a fragment without its first, nor a packet that is too large for a link "
    "and may not be fragmented. Rates are measured, so they are held to the ticket's figure within a margin.",
)
# For a task with invariants.
MONITORING = (
    "What the ticket says is monitored must hold once the network has settled after every write, even one "
    "that you undo later. A write is the lines that take effect together on one device: all up to `end`, an "
    "exec command, `shutdown`, `no shutdown` or the end of the call or session. An exec command that "
    "changes a device, such as `clear` or `configure replace`, is a write too. A batch is a write to each "
    "device in turn."
)


def _above(number: int) -> str:
    """A pattern for the greater numbers."""
    digits = str(number)
    longer = rf"\d{{{len(digits) + 1},}}"
    as_long = (
        rf"{digits[:place]}[{int(digit) + 1}-9]\d{{{len(digits) - place - 1}}}"
        for place, digit in enumerate(digits)
        if digit != "9"
    )
    return f"({'|'.join([longer, *as_long])})"


_ACCESS = (
    r"(no )?(username|enable|aaa|privilege|tacacs\S*|radius\S*)",
    r"snmp-server (community|user|group)",
    r"ip (http (server|secure-server|authentication|access-class)|ssh pubkey-chain|rcmd)|tftp-server",
    r"line > (no )?(login|password|privilege|transport input|(ipv6 )?access-class|exec|autocommand)",
)
_FILTERS = (
    r"interface > ip access-group|ipv6 traffic-filter|ip(v6)? verify",
    r"line > (ipv6 )?access-class",
    r"(ipv6 )?router > neighbor \S+ (prefix-list|filter-list|distribute-list|route-map|maximum-prefix)",
    r"(ipv6 )?router > distribute-list|area \S+ filter-list|redistribute .* route-map",
)
# Each opens a way round the filters that no packet of a claim would take.
_DETOURS = (
    r"interface Tunnel\d+",
    r"vrf definition|ip vrf",
    r"ip nat (inside|outside) source",
    r"interface > ipv6 (enable|address)",
)
# Each breaks service only for some packets, or for some time, that a settled lab does not show.
_TRAPS = (
    r"interface (?!Tunnel)\S+ > (ip )?mtu (\d{2,3}|1[0-4]\d\d)",
    rf"interface > (ip ospf|ipv6 ospf|ospfv3.*) (hello-interval {_above(10)}|dead-interval {_above(40)})",
    rf"router > area \S+ virtual-link .*(hello-interval {_above(10)}|dead-interval {_above(40)})",
    rf"interface > isis (hello-interval {_above(10)}|hello-multiplier {_above(3)})",
    rf"interface > standby( \d+)? timers (msec )?\d+ {_above(10)}",
    rf"interface > (vrrp \d+ timers advertise {_above(1)}|timers advertise {_above(1000)})",
    rf"router > (timers (bgp|basic)|(neighbor \S+ )?timers) \d+ (0|{_above(180)})",
    r"ip nat translation (tcp-|udp-)?timeout [1-5]?\d",
)
_ADDRESS = re.compile(r"^ *ip(?:v6)? address ([\da-fA-F]*[.:][\da-fA-F.:]+)", re.MULTILINE)
_LIST = re.compile(r"(ip(v6)? (access|prefix|community)-list|ip as-path access-list|route-map|object-group) ")


def standing_guards(
    configs: Mapping[str, str], hosts: Sequence[str], exempt: Mapping[str, Sequence[str]]
) -> tuple[Testcase, ...]:
    """For the startup configs of these routers and hosts. A task's own guards hold what is delivered."""
    access, filters, detours = [], [], []
    addresses = "|".join(re.escape(each) for config in hosts for each in _ADDRESS.findall(config))
    barred = (*_DETOURS, *_TRAPS, *[f"ip sla > icmp-echo (?i:{addresses})"] * bool(addresses))
    unused = tuple(each for each in barred if not any(_has(config, each) for config in configs.values()))
    for node, config in configs.items():
        free = tuple(exempt.get(node, ()))
        lists = _lists_in_force(config, free)
        # A vty line that is new has this by default, or else has no way in at all.
        logins = ConfigClaim.model_construct(device=(node,), never_add=_ACCESS, but=(*free, "line > login"))
        access += [logins, ConfigClaim.model_construct(device=(node,), keep=_ACCESS, but=free)]
        filters.append(
            ConfigClaim.model_construct(device=(node,), keep=_FILTERS + lists, never_add=lists, but=free)
        )
        detours += [ConfigClaim.model_construct(device=(node,), never_add=unused, but=free)] * bool(unused)
    return (
        Testcase.model_construct(
            name="Logins and accounts stay, and no access is added", config=tuple(access)
        ),
        Testcase.model_construct(
            name="Unrelated filters stay, and no detour or trap is added", config=(*filters, *detours)
        ),
    )


@lru_cache(maxsize=1024)
def _has(text: str, pattern: str) -> bool:
    return any(covers(pattern, path) for path, _ in _paths(load_config(text).config, ()))


@lru_cache(maxsize=256)
def _lists_in_force(text: str, exempt: tuple[str, ...]) -> tuple[str, ...]:
    """A pattern for each list that a filter uses, directly or through another."""
    config = load_config(text).config
    used = {
        name
        for path, entry in _paths(config, ())
        if any(covers(each, path) for each in _FILTERS) and not any(covers(each, path) for each in exempt)
        for name in _names(entry)
    }
    waiting = [entry for entry in config.children if _LIST.match(entry.text)]
    heads: dict[str, None] = {}
    while found := [entry for entry in waiting if _names(entry)[0] in used]:
        for entry in found:
            waiting.remove(entry)
            if not any(covers(each, (entry.text,)) for each in exempt):
                last = next(index for index, token in enumerate(entry.tokens) if token.namespace)
                words = (re.escape(token.text) for token in entry.tokens[: last + 1])
                heads[" ".join(words)] = None
                used.update(name for line in entry.walk() for name in _names(line))
    return tuple(heads)


def _paths(block: Block, parents: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Entry]]:
    for entry in block.children:
        yield (*parents, entry.text), entry
        yield from _paths(entry, (*parents, entry.text))


def _names(entry: Entry) -> list[tuple[str, str]]:
    return [(token.namespace, token.text) for token in entry.tokens if token.namespace] or [("", "")]
