"""Moving between modes, and the running config."""

from orchestrator.ios.command import Args, Command
from orchestrator.ios.editor import Editor
from orchestrator.ios.features import system as ios
from orchestrator.ios.features.interface import require_interface
from orchestrator.router.feature import Handler
from orchestrator.router.session import Session


def _configure(session: Session, args: Args) -> str:
    session.editor = Editor(session.router.config)
    return "Enter configuration commands, one per line.  End with CNTL/Z."


def _enable(session: Session, args: Args) -> str:
    session.privileged = True
    return ""


def _disable(session: Session, args: Args) -> str:
    session.privileged = False
    return ""


def _exit(session: Session, args: Args) -> str:
    session.close()
    return ""


def _with_header(text: str) -> str:
    return f"Building configuration...\n\nCurrent configuration : {len(text.encode())} bytes\n{text}"


def _show_running(session: Session, args: Args) -> str:
    return _with_header(session.router.running_config())


def _show_running_interface(session: Session, args: Args) -> str:
    config = session.router.config
    require_interface(config, args["name"])
    entry = config.entries.get(("interface", args["name"]))
    return _with_header("\n".join(["!", *(entry.lines() if entry else []), "end", ""]))


HANDLERS: dict[Command, Handler] = {
    ios.CONFIGURE: _configure,
    ios.ENABLE: _enable,
    ios.DISABLE: _disable,
    ios.EXIT: _exit,
    ios.SHOW_RUNNING: _show_running,
    ios.SHOW_RUNNING_INTERFACE: _show_running_interface,
}
