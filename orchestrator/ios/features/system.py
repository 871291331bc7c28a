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


def _keep(edit: Edit, parsed: Parsed) -> None:
    edit.messages.append("% This stays on: it is part of the lab's bootstrap config.")


# What NAPALM needs to find in a running config. It is in every one, and so in no diff.
BOOTSTRAP = ("file prompt quiet", "ip scp server enable")

CONFIGURE = Command(EXEC, "configure [terminal]", "Enter configuration mode")
ENABLE = Command(EXEC, "enable [<level:0-15>]", "Enter privileged mode")
DISABLE = Command(EXEC, "disable", "Leave privileged mode")
EXIT = Command(EXEC, "(exit | logout | quit)", "End the session")
TERMINAL = Command(
    EXEC,
    "terminal (<what:length|width> <size:0-512> | [no] monitor | no <rest:line>)",
    "Set up the terminal; output is never paged",
    "inert",
    read_only=True,
)
SHOW_VERSION = show("version", "What this router is")
SHOW_CLOCK = show("clock [detail]", "The time of day")
SHOW_PRIVILEGE = show("privilege", "The session's privilege level")
SHOW_HOSTS = show("hosts", "The domain name")
SHOW_DISCOVERY = show("<protocol:cdp|lldp> [<rest:line>]", "Say that the protocol does not run")
SHOW_RUNNING = show("running-config [all | brief | full | view full]", "The current configuration")
SHOW_RUNNING_INTERFACE = show("running-config interface <name:interface>", "One interface's configuration")
SHOW_RUNNING_BLOCKS = show(
    "running-config <kind:class-map|policy-map|route-map> [<name:word>]", "The blocks of one kind"
)

COMMANDS = [
    *inert(GLOBAL, ["version ^ <version:word>"], "The release that wrote the config", rank=Section.VERSION),
    *inert(GLOBAL, BOOTSTRAP, "Always on, for the lab's own use", remove=_keep),
    HOSTNAME,
    IP_ROUTING,
    IPV6_ROUTING,
    CONFIGURE,
    ENABLE,
    DISABLE,
    EXIT,
    TERMINAL,
    SHOW_VERSION,
    SHOW_CLOCK,
    SHOW_PRIVILEGE,
    SHOW_HOSTS,
    SHOW_DISCOVERY,
    SHOW_RUNNING,
    SHOW_RUNNING_BLOCKS,
    SHOW_RUNNING_INTERFACE,
]
