"""Lists that match a BGP route by its AS path or its communities."""

from orchestrator.ios.command import GLOBAL, Command, Parsed, Rejected, Section, show, unsupported
from orchestrator.ios.edit import Edit
from orchestrator.ios.tree import Config, Entry

_ACTION = "<action:permit|deny>"


def list_entries(config: Config, commands: tuple[Command, ...], name: object) -> list[Entry]:
    return [entry for entry in config.all(*commands) if str(entry.args["name"]) == str(name)]


def _check_kind(edit: Edit, parsed: Parsed) -> Parsed:
    name = parsed.args["name"]
    if isinstance(name, str) and name.isdigit():
        raise Rejected("% A community list's name may not be a number")
    others = list_entries(edit.config, COMMUNITY_LISTS, name)
    if not edit.negated and any(entry.command is not parsed.command for entry in others):
        raise Rejected(f"% Community list {name} is of the other type")
    return parsed


def _remove(edit: Edit, parsed: Parsed) -> None:
    if "action" in parsed.args:
        edit.block.entries.pop(parsed.key, None)
    else:
        edit.config.discard(list_entries(edit.config, (parsed.command,), parsed.args["name"]))


def _list(head: str, values: str, help: str, rank: int, *, kinds: bool = False) -> Command:
    return Command(
        GLOBAL,
        f"ip {head} ^ {_ACTION} {values}",
        help,
        key=("action", "regex", "communities", "targets"),
        rank=Section.IP + rank,
        # Entries of one list stay in the order in which they were typed.
        sort=lambda entry: (entry.args["name"],),
        ordered=True,
        prepare=_check_kind if kinds else None,
        remove=_remove,
    )


def _named(numbers: str, word: str, space: str) -> str:
    return f"{space} (<name:{numbers}@{space}> | {word} <name:word@{space}>)"


NEW_FORMAT = Command(GLOBAL, "ip bgp-community new-format", "Show communities as aa:nn", rank=Section.IP + 20)
EXTENDED_COMMUNITIES = _list(
    _named("1-99", "standard", "extcommunity-list"),
    "(rt <targets:extended-community>)...",
    "Match route targets",
    19,
)
STANDARD_COMMUNITIES = _list(
    _named("1-99", "standard", "community-list"),
    "[<communities:community>...]",
    "Match routes that carry all of some communities",
    21,
    kinds=True,
)
EXPANDED_COMMUNITIES = _list(
    _named("100-500", "expanded", "community-list"),
    "<regex:regex>",
    "Match communities by regular expression",
    21,
    kinds=True,
)
COMMUNITY_LISTS = (STANDARD_COMMUNITIES, EXPANDED_COMMUNITIES)
AS_PATHS = _list(
    "as-path access-list <name:1-500@as-path-list>",
    "<regex:regex>",
    "Match AS paths by regular expression",
    22,
)

SHOW_COMMUNITIES = show("ip community-list [<name:word>]", "Community lists")
SHOW_AS_PATHS = show("ip as-path-access-list [<name:1-500>]", "AS path lists")

COMMANDS = [
    NEW_FORMAT,
    EXTENDED_COMMUNITIES,
    *COMMUNITY_LISTS,
    AS_PATHS,
    SHOW_COMMUNITIES,
    SHOW_AS_PATHS,
    *unsupported(GLOBAL, ["ip policy-list"], "Policy lists", enters="opaque"),
    *unsupported(
        GLOBAL,
        ["ip extcommunity-list (expanded | <number:100-500>)", "ip large-community-list"],
        "Large communities and expanded lists of extended ones",
    ),
]
