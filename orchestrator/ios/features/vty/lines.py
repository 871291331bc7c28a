"""Terminal lines. A block stands for a run of lines that have the same settings."""

from orchestrator.ios.command import (
    GLOBAL,
    Command,
    Mode,
    Parsed,
    Rejected,
    Section,
    inert,
    show,
    unsupported,
)
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.acl.filters import by_direction, remove_filter
from orchestrator.ios.features.vty.users import PASSWORD_TEXT, without_clear_type
from orchestrator.ios.parser import parse
from orchestrator.ios.tree import Config, Entries, Entry

LINE_MODE = "line"
PORTS = {"ssh": 22, "telnet": 23}
# IOS always prints the first five apart from the rest.
_FIRST_EXTRA = 5


def vty_lines(config: Config) -> list[Entry]:
    return config.all(VTY)


def span(line: Parsed) -> range:
    return range(line.args["first"], line.tokens[-1].value + 1)


def transports(block: Entry) -> list[str]:
    entry = block.one(TRANSPORT_INPUT)
    return [name for name in PORTS if not entry or entry.args.keys() & {name, "all"}]


def _block(numbers: range, like: Entry | None) -> Entry:
    last = f" {numbers[-1]}" if len(numbers) > 1 else ""
    block = Entry(parse(GLOBAL, f"line vty {numbers[0]}{last}"))
    block.entries = like.copy().entries if like else Entries()
    return block


def _carve(config: Config, wanted: range) -> list[Entry]:
    """The blocks that make up exactly these lines, split off or added as needed."""
    old = vty_lines(config)
    spans = [wanted, *(span(block.parsed) for block in old)]
    cuts = sorted({_FIRST_EXTRA, *(edge for each in spans for edge in (each.start, each.stop))})
    config.discard(old)
    for numbers in map(range, cuts, cuts[1:]):
        home = next((block for block in old if numbers[0] in span(block.parsed)), None)
        if home or numbers[0] in wanted:
            block = home if home and span(home.parsed) == numbers else _block(numbers, home)
            config.entries[block.key] = block
    return [block for block in vty_lines(config) if block.args["first"] in wanted]


def _check_span(edit: Edit, parsed: Parsed) -> Parsed:
    if not span(parsed):
        raise Rejected("% The last line number is below the first")
    return parsed


def _open_lines(edit: Edit, parsed: Parsed) -> None:
    edit.opens += _carve(edit.config, span(parsed))


def _remove_lines(edit: Edit, parsed: Parsed) -> None:
    edit.config.discard(_carve(edit.config, span(parsed)))


def _remove_transport(edit: Edit, parsed: Parsed) -> None:
    if edit.form == "default":
        edit.remove(parsed)
    else:
        edit.store(parse(LINE_MODE, f"{' '.join(parsed.key)} none"))


def _transport(direction: str, help: str, rank: int) -> Command:
    return Command(
        LINE_MODE,
        f"transport {direction} ^ (all | none "
        "| (telnet | ssh | pad | rlogin | lapb-ta | mop | udptn | v120 | lat | nasi | acercon)...)",
        help,
        keeps="both",
        rank=rank,
        prepare=_sort_transports,
        remove=_remove_transport,
    )


def _sort_transports(edit: Edit, parsed: Parsed) -> Parsed:
    words = sorted({token.text for token in parsed.tokens[2:]}, key=lambda word: (word == "ssh", word))
    return edit.reparse(" ".join([*parsed.key, *words]))


def _access_class(head: str, namespace: str) -> Command:
    return Command(
        LINE_MODE,
        f"{head} ^ <name:word@{namespace}> <direction:in|out> [vrf-also | ~vrfname]",
        "Admit only the connections that an access list permits",
        key=("direction",),
        rank=10,
        sort=by_direction,
        remove=remove_filter,
    )


def _remove_login(edit: Edit, parsed: Parsed) -> None:
    """Only a bare `no login` lets callers in unasked."""
    if len(parsed.tokens) == 1:
        edit.remove(parsed)
    elif edit.block.has(LOGIN):
        edit.store(parse(LINE_MODE, "login"))


def _with_seconds(edit: Edit, parsed: Parsed) -> Parsed:
    return parsed if edit.negated or "seconds" in parsed.args else edit.reparse(f"{parsed.text} 0")


CONSOLE = Command(
    GLOBAL,
    "line <kind:console|aux> 0",
    "Configure the console or auxiliary line",
    "inert",
    enters=LINE_MODE,
    rank=Section.LINE,
    sort=lambda entry: (int(entry.args["kind"] == "aux"),),
    render=lambda entry, lines: [f"line {entry.args['kind'][:3]} 0", *lines[1:]],
)
VTY = Command(
    GLOBAL,
    "line vty <first:0-1869> [<last:0-1869>]",
    "Configure the lines that SSH and Telnet reach",
    enters=LINE_MODE,
    rank=Section.LINE + 2,
    sort=lambda entry: (entry.args["first"],),
    prepare=_check_span,
    store=_open_lines,
    remove=_remove_lines,
)
# By IP version.
ACCESS_CLASS = {4: _access_class("access-class", "acl"), 6: _access_class("ipv6 access-class", "acl6")}
PASSWORD = Command(
    LINE_MODE, f"password ^ {PASSWORD_TEXT}", "Set the line's password", rank=40, prepare=without_clear_type
)
LOGIN = Command(
    LINE_MODE,
    "login ^ [local | authentication <list:word> | ~tacacs]",
    "Ask for the line's password, or for a user's",
    keeps="both",
    rank=60,
    remove=_remove_login,
)
EXEC_PROCESS = Command(LINE_MODE, "exec", "Give the line a command prompt", keeps="no", rank=71)
TRANSPORT_INPUT = _transport("input", "Choose the protocols that the line answers", 90)
SHOW_USERS = show("users [all]", "The sessions on the router's lines")
SHOW_LINES = show("line [<kind:console|aux|vty> <first:0-1869> [<last:0-1869>]]", "Terminal lines")
SHOW_SSH_SESSIONS = show("ssh", "The SSH sessions on the router's lines")
SHOW_SSH = show("ip ssh", "The state of the SSH server")

_SESSION_SETTINGS = [
    "session-timeout ^ <minutes:0-35791> [output]",
    "absolute-timeout ^ <minutes:0-10000>",
    "logout-warning ^ <seconds:0-4294967295>",
    "timeout login response ^ <seconds:0-300>",
    "privilege level ^ <level:0-15>",
    "logging synchronous ^ [<rest:line>]",
    "<what:authorization|accounting> <kind:exec|connection> ^ <list:word>",
    "<what:authorization|accounting> commands <level:0-15> ^ <list:word>",
    "<what:length|width> ^ <size:0-512>",
    "history ^ [size <size:0-256>]",
    "<what:escape-character|activation-character|location|terminal-type|flowcontrol> ^ <rest:line>",
    "<what:stopbits|speed|databits|parity|rxspeed|txspeed> ^ <setting:word>",
    "exec prompt timestamp",
    "monitor",
    "transport preferred ^ <protocol:word>",
]

MODES = [Mode(LINE_MODE, "config-line")]
COMMANDS = [
    CONSOLE,
    Command(
        GLOBAL,
        "line [tty] <first:1-1869> [<last:1-1869>]",
        "Configure asynchronous lines, of which this router has none",
        "inert",
        enters=LINE_MODE,
        rank=Section.LINE + 1,
    ),
    VTY,
    *ACCESS_CLASS.values(),
    Command(
        LINE_MODE,
        "exec-timeout ^ <minutes:0-35791> [<seconds:0-2147483>]",
        "End idle sessions",
        "inert",
        rank=20,
        prepare=_with_seconds,
    ),
    PASSWORD,
    LOGIN,
    *inert(LINE_MODE, _SESSION_SETTINGS, "A setting of the line's sessions", rank=50),
    *inert(
        LINE_MODE, ["exec-banner", "motd-banner", "editing"], "A setting of sessions", keeps="no", rank=70
    ),
    EXEC_PROCESS,
    TRANSPORT_INPUT,
    _transport("output", "Choose the protocols that the line's sessions may open", 91),
    SHOW_USERS,
    SHOW_LINES,
    SHOW_SSH,
    SHOW_SSH_SESSIONS,
    *unsupported(LINE_MODE, ["(rotary | autocommand | modem)"], "Rotary groups, autocommands and modems"),
]
