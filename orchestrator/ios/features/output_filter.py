"""What may follow the bar of a `show` command."""

from orchestrator.ios.command import FILTER, Command, unsupported

COMMANDS = [
    Command(FILTER, "<how:include|exclude|begin|count> <pattern:line>", "Filter by line", read_only=True),
    Command(FILTER, "section [<only:include|exclude>] <pattern:line>", "Filter by block", read_only=True),
    *unsupported(FILTER, ["append", "redirect", "tee", "format"], "Redirecting output"),
]
