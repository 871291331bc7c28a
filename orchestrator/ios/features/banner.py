"""Banners. `ios/banner.py` reads their text."""

from orchestrator.ios.command import GLOBAL, Command, Section

BANNER = Command(
    GLOBAL,
    "banner <kind:exec|incoming|login|motd|prompt-timeout|slip-ppp> ^ <text:line>",
    "Text between two of a delimiter",
    "inert",
    rank=Section.BANNER,
    sort=lambda entry: (entry.args["kind"],),
)
COMMANDS = [BANNER]
