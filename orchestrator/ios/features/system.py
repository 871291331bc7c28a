"""The device as a whole: its name, whether it routes, and moving between modes."""

import re

from orchestrator.ios.command import EXEC, GLOBAL, Command, Parsed, Rejected, Section, inert, show
from orchestrator.ios.edit import Edit


def _check_hostname(edit: Edit, parsed: Parsed) -> Parsed:
    # Clients find the prompt by its last character, so a name may not hold one of those.
    if not edit.negated and not re.fullmatch(r"[\w.-]{1,63}", parsed.args["name"], re.ASCII):
        raise Rejected("% Hostname contains one or more illegal characters.")
    return parsed


HOSTNAME = Command(
    GLOBAL,
    "hostname ^ <name:word>",
    "Set the name in the prompt",
    rank=Section.HOSTNAME,
    prepare=_check_hostname,
)
IP_ROUTING = Command(GLOBAL, "ip routing", "Forward IPv4 packets", keeps="no")
IPV6_ROUTING = Command(GLOBAL, "ipv6 unicast-routing", "Forward IPv6 packets")

CONFIGURE = Command(EXEC, "configure [terminal]", "Enter configuration mode")
ENABLE = Command(EXEC, "enable [<level:0-15>]", "Enter privileged mode")
DISABLE = Command(EXEC, "disable", "Leave privileged mode")
EXIT = Command(EXEC, "(exit | logout | quit)", "End the session")
END = Command(EXEC, "end", "Do nothing: configuration mode is already left", "inert")
TERMINAL = Command(
    EXEC,
    "terminal (<what:length|width> <size:0-512> | [no] monitor | no <rest:line>)",
    "Set up the terminal; output is never paged",
    "inert",
    read_only=True,
)
SHOW_RUNNING = show("running-config [all | brief | full | view full]", "The current configuration")
SHOW_RUNNING_INTERFACE = show("running-config interface <name:interface>", "One interface's configuration")

COMMANDS = [
    *inert(GLOBAL, ["version ^ <version:word>"], "The release that wrote the config", rank=Section.VERSION),
    HOSTNAME,
    IP_ROUTING,
    IPV6_ROUTING,
    CONFIGURE,
    ENABLE,
    DISABLE,
    EXIT,
    END,
    TERMINAL,
    SHOW_RUNNING,
    SHOW_RUNNING_INTERFACE,
]
