"""Prefix lists."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from orchestrator.ios.command import EXEC, GLOBAL, Command, Parsed, Rejected, Section, show
from orchestrator.ios.edit import Edit
from orchestrator.ios.tree import Config, Entry

_STEP = 5
_LAST_SEQUENCE = 4294967294
_NAME = "<name:word@prefix-list>"


@dataclass(frozen=True)
class PrefixRule:
    permit: bool
    prefix: IPv4Network | IPv6Network
    ge: int | None = None
    le: int | None = None

    def covers(self, prefix: IPv4Network | IPv6Network) -> bool:
        longest = self.le or (self.prefix.max_prefixlen if self.ge else self.prefix.prefixlen)
        fits = (self.ge or self.prefix.prefixlen) <= prefix.prefixlen <= longest
        return fits and prefix.network_address in self.prefix


def permits(rules: list[PrefixRule], prefix: IPv4Network | IPv6Network) -> bool:
    """A list that is not defined permits all."""
    return next((rule.permit for rule in rules if rule.covers(prefix)), not rules)


def prefix_entries(config: Config, name: str, version: int) -> list[Entry]:
    return _named(config, ENTRY[version], name)


def prefix_rules(config: Config, name: str, version: int) -> list[PrefixRule]:
    return [_rule(entry.parsed) for entry in prefix_entries(config, name, version)]


def _named(config: Config, command: Command, name: str) -> list[Entry]:
    found = (each for each in config.entries.of([command]) if each.args["name"] == name)
    return sorted(found, key=lambda entry: entry.args["sequence"])


def _rule(parsed: Parsed) -> PrefixRule:
    args = parsed.args
    return PrefixRule(args["action"] == "permit", args["prefix"], args.get("minimum"), args.get("maximum"))


def _check_range(edit: Edit, parsed: Parsed) -> Parsed:
    if "prefix" not in parsed.args:
        return parsed
    rule = _rule(parsed)
    bounds = [bound for bound in (rule.ge, rule.le) if bound is not None]
    if bounds and not rule.prefix.prefixlen < bounds[0] <= bounds[-1]:
        raise Rejected(f"%Invalid prefix range for {rule.prefix}, make sure: len < ge-value <= le-value")
    return parsed.without("le", "maximum") if rule.ge and rule.le == rule.prefix.max_prefixlen else parsed


def _store(edit: Edit, parsed: Parsed) -> Entry | None:
    entries = _named(edit.config, parsed.command, parsed.args["name"])
    given = parsed.args.get("sequence")
    alike = (entry for entry in entries if entry.args["prefix"] == parsed.args["prefix"])
    if twin := next((entry for entry in alike if _rule(entry.parsed) == _rule(parsed)), None):
        if given not in (None, twin.args["sequence"]):
            raise Rejected(f"%Insertion failed - prefix-list entry exists:\n{twin.text.split(' ', 3)[3]}")
        return twin
    if given is None:
        sequence = _STEP + (entries[-1].args["sequence"] if entries else 0)
        if sequence > _LAST_SEQUENCE:
            raise Rejected("%Insertion failed - no sequence number is left")
        *head, rest = parsed.text.split(" ", 3)
        parsed = edit.reparse(f"{' '.join(head)} seq {sequence} {rest}")
    elif parsed.key in edit.config.entries:
        raise Rejected(f"%Insertion failed - seq # exists with different policy: {given}")
    return edit.store(parsed)


def _remove(edit: Edit, parsed: Parsed) -> None:
    args = parsed.args
    edit.config.discard(
        entry
        for entry in _named(edit.config, parsed.command, args["name"])
        if args.get("sequence") in (None, entry.args["sequence"])
        and ("prefix" not in args or _rule(entry.parsed) == _rule(parsed))
    )
    if len(parsed.tokens) == len(("ip", "prefix-list", "name")):
        edit.config.entries.pop((*parsed.key, "description"), None)


def _entry(family: str, kind: str, bits: int, rank: int) -> Command:
    return Command(
        GLOBAL,
        f"{family} prefix-list {_NAME} ^ [seq <sequence:1-{_LAST_SEQUENCE}@sequence>] <action:permit|deny> "
        f"<prefix:{kind}> {{ge <minimum:1-{bits}> | le <maximum:1-{bits}>}}",
        "Add an entry to a prefix list",
        key=("sequence",),
        rank=rank,
        sort=lambda entry: (entry.args["name"], entry.args["sequence"]),
        ordered=True,
        prepare=_check_range,
        store=_store,
        remove=_remove,
    )


def _description(family: str, rank: int) -> Command:
    return Command(
        GLOBAL,
        f"{family} prefix-list {_NAME} description ^ <text:line>",
        "Describe a prefix list",
        "inert",
        rank=rank,
        sort=lambda entry: (entry.args["name"], 0),
    )


_RANK6 = Section.IPV6 + 80
ENTRY = {4: _entry("ip", "prefix", 32, Section.PREFIX_LIST), 6: _entry("ipv6", "prefix6", 128, _RANK6)}
DESCRIPTION = {4: _description("ip", Section.PREFIX_LIST), 6: _description("ipv6", _RANK6)}
SHOW = show("<family:ip|ipv6> prefix-list [<form:detail|summary>] [<name:word>]", "Prefix lists")

COMMANDS = [
    *ENTRY.values(),
    *DESCRIPTION.values(),
    SHOW,
    Command(GLOBAL, "<family:ip|ipv6> prefix-list sequence-number", "Always on", "inert", keeps="no"),
    Command(EXEC, "clear <family:ip|ipv6> prefix-list [<which:line>]", "Hits are not counted", "inert"),
]
