"""Route maps."""

from dataclasses import dataclass

from orchestrator.ios.command import EXEC, GLOBAL, Command, Mode, Parsed, Section, show
from orchestrator.ios.edit import Edit
from orchestrator.ios.features.policy import clauses as lines
from orchestrator.ios.tree import Config, Entry

_FIRST_SEQUENCE = 10


@dataclass(frozen=True)
class Clause:
    entry: Entry

    @property
    def name(self) -> str:
        return str(self.entry.args["name"])

    @property
    def sequence(self) -> int:
        return int(self.entry.args["sequence"])

    @property
    def permit(self) -> bool:
        return bool(self.entry.args["action"] == "permit")

    @property
    def interfaces(self) -> list[str]:
        return list(self.entry.value(lines.MATCH_INTERFACE, "interfaces", ()))

    @property
    def length(self) -> tuple[int, int] | None:
        line = self.entry.one(lines.MATCH_LENGTH)
        return (line.args["minimum"], line.args["maximum"]) if line else None

    def acls(self, version: int = 4) -> list[str]:
        return self._lists("acl", version)

    def prefix_lists(self, version: int = 4) -> list[str]:
        return self._lists("prefix-list", version)

    def _lists(self, kind: str, version: int) -> list[str]:
        commands = lines.MATCH_ADDRESS if version == 4 else lines.MATCH_ADDRESS6
        return list(self.entry.value(commands[kind], "names", ()))


def clauses(config: Config, name: str) -> list[Clause]:
    """In order of sequence; none if the map is not defined."""
    return [Clause(entry) for entry in config.all(ROUTE_MAP) if entry.args["name"] == name]


def check_route_maps(edit: Edit, parsed: Parsed) -> Parsed:
    """A `prepare` hook for a command that applies a route map to routes."""
    for token in () if edit.negated else parsed.tokens:
        for clause in clauses(edit.config, token.text) if token.namespace == lines.ROUTE_MAP_MODE else ():
            lines.require_usable(parsed, clause.entry)
    return parsed


def _fill_in(edit: Edit, parsed: Parsed) -> Parsed:
    if edit.negated:
        return parsed
    args = parsed.args
    return edit.reparse(
        f"route-map {args['name']} {args.get('action', 'permit')} {args.get('sequence', _FIRST_SEQUENCE)}"
    )


ROUTE_MAP = Command(
    GLOBAL,
    f"route-map <name:{lines.MAP}> ^ [<action:permit|deny>] [<sequence:0-65535@sequence>]",
    "Configure a clause of a route map",
    enters=lines.ROUTE_MAP_MODE,
    key=("sequence",),
    rank=Section.ROUTE_MAP,
    sort=lambda entry: (entry.args["name"], entry.args["sequence"]),
    ordered=True,
    prepare=_fill_in,
)
SHOW = show("route-map [all | <name:word>]", "Route maps")

MODES = [Mode(lines.ROUTE_MAP_MODE, "config-route-map")]
COMMANDS = [
    ROUTE_MAP,
    SHOW,
    Command(EXEC, "clear route-map counters [<name:word>]", "Counters are kept", "inert"),
]
