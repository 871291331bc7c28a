"""The `show` commands on terminal lines."""

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features.acl.filters import applied
from orchestrator.ios.features.vty import lines as ios
from orchestrator.router.feature import Handler
from orchestrator.router.session import Session

# The console and the auxiliary line come before the first vty.
_FIRST_VTY = 2


def _show_users(session: Session, args: Args) -> str:
    """The harness's session is out of band, as one on the console is."""
    return (
        "    Line       User       Host(s)              Idle       Location\n"
        "*  0 con 0                idle                 00:00:00\n\n"
        "  Interface    User               Mode         Idle     Peer Address"
    )


def _show_lines(session: Session, args: Args) -> str:
    rows: list[tuple[str, int, int, dict[str, str]]] = [("console", 0, 0, {}), ("aux", 0, 1, {})]
    for block in ios.vty_lines(session.router.config):
        lists = applied(block, ios.ACCESS_CLASS[4])
        rows += [("vty", number, _FIRST_VTY + number, lists) for number in ios.span(block.parsed)]
    lines = ["   Tty Typ     Tx/Rx    A Modem  Roty AccO AccI"]
    first: int = args.get("first", 0)
    last: int = args.get("last", first)
    for kind, number, tty, lists in rows:
        if "kind" not in args or (kind == args["kind"] and first <= number <= last):
            label = "CTY" if kind == "console" else kind.upper()
            outward, inward = lists.get("out", "-"), lists.get("in", "-")
            lines.append(f"{tty:>6} {label}{'-':>15}    -      - {outward:>4} {inward:>4}")
    return "\n".join(lines)


def _show_ssh(session: Session, args: Args) -> str:
    keys = (
        (key[2], entry) for key, entry in session.router.config.entries.items() if key[:2] == ("ip", "ssh")
    )
    settings = {name: entry.tokens[-1].text for name, entry in keys if not entry.negated}
    version = {"1": "1.5", "2": "2.0"}.get(settings.get("version", ""), "1.99")
    return (
        f"SSH Enabled - version {version}\n"
        f"Authentication timeout: {settings.get('time-out', 120)} secs; "
        f"Authentication retries: {settings.get('authentication-retries', 3)}"
    )


HANDLERS: dict[Command, Handler] = {
    ios.SHOW_USERS: _show_users,
    ios.SHOW_LINES: _show_lines,
    ios.SHOW_SSH: _show_ssh,
    ios.SHOW_SSH_SESSIONS: lambda session, args: "%No SSHv2 server connections running.",
}
