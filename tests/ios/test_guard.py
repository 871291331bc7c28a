import pytest

from orchestrator.ios.guard import refusal


@pytest.mark.parametrize(
    "line",
    [
        "show ip route",
        "sh run | sec bgp|ospf",
        "show running-config | include route|access",
        "do show version",
        "sh run|i route",
        "show something of a vendor",
        "ping 10.0.0.1 source Loopback0",
        "trace 10.0.0.1",
        "telnet 10.0.0.1 80",
    ],
)
def test_reading_is_allowed(line):
    assert refusal(line) is None


@pytest.mark.parametrize(
    "line",
    [
        "show version\nconfigure terminal",
        "show version\rreload",
        "show run | redirect flash:x",
        "show run|tee flash:x",
        "sh run | a flash:x",
        "clear ip bgp *",
        "debug ip packet",
        "reload",
        "conf t",
        "write memory",
        "copy run start",
        "do reload",
        "tclsh",
        "ping",
        "",
    ],
)
def test_anything_else_is_refused(line):
    assert refusal(line)
