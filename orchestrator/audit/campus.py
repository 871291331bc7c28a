"""Slips in the lines of switch ports, port channels and DHCP exclusions."""

import re
from collections.abc import Iterator
from ipaddress import IPv4Address

from orchestrator.ios.features.switching.vlans import read_vlans, vlans_text

_ALLOWED = "switchport trunk allowed vlan"
# Of one list, the most that are left out in turn.
_MOST_DROPPED = 4


def slips(line: str) -> Iterator[str]:
    if match := re.fullmatch(rf"{_ALLOWED} (add )?(\d[\d,-]*)", line):
        vlans = read_vlans(match[2])
        yield f"{_ALLOWED} all"
        if match[1]:
            yield f"{_ALLOWED} {match[2]}"
        for vlan in sorted(vlans)[:_MOST_DROPPED] if len(vlans) > 1 else ():
            yield f"{_ALLOWED} {match[1] or ''}{vlans_text(vlans - {vlan})}"
    elif match := re.fullmatch(r"(switchport (?:access|voice|trunk native) vlan) (\d+)", line):
        yield f"{match[1]} {int(match[2]) + 1}"
    elif match := re.fullmatch(r"(channel-group \d+ mode) (active|desirable)", line):
        yield f"{match[1]} {'passive' if match[2] == 'active' else 'auto'}"
    elif match := re.fullmatch(r"(ip dhcp excluded-address .*\d+\.\d+\.\d+\.\d+) ([\d.]+)", line):
        yield f"{match[1]} {IPv4Address(match[2]) - 1}"
