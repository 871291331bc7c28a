"""HSRP's lines, with no lab."""

import pytest

from orchestrator.ios.text import load_config


def standby(lines):
    loaded = load_config("\n".join(["interface Gi0/1", "interface Gi0/0", *lines.split("; ")]))
    refusals = [line.message for line in loaded.lines if line.failed]
    return [line.strip() for line in loaded.config.render().splitlines() if "standby" in line] + refusals


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("standby 1 track Gi0/1 decrement 20", ["standby 1 track GigabitEthernet0/1 20"]),
        ("standby 1 track Gi0/1 20; no standby 1 track Gi0/1 decrement 20", []),
        (
            "standby track Gi0/1; standby track 5; standby preempt; standby 2 track 5; no standby track",
            ["standby 0 preempt", "standby 2 track 5"],
        ),
        (
            "ip address 10.0.0.1 255.0.0.0; standby 1 ip 10.0.0.1",
            ["% Address cannot equal interface IP address"],
        ),
        (
            "standby 1 ip 10.0.0.1; standby 1 ip 10.0.0.1; standby 2 ip 10.0.0.1 secondary",
            ["standby 1 ip 10.0.0.1", "% Address 10.0.0.1 in group 1"],
        ),
    ],
)
def test_what_is_kept_and_what_is_refused(lines, expected):
    assert standby(lines) == expected
