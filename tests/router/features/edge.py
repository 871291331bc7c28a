"""A site behind R1, with two links to R2 and the world beyond it. The tests configure R1."""

from ntc_templates.parse import parse_output

from orchestrator.evaluation.testcases import run_testcases
from tests.labs import make_task, show

LINKS = ["H1 Gi0/0 <-> R1 Gi0/0", "R1 Gi0/1 <-> R2 Gi0/1", "R1 Gi0/2 <-> R2 Gi0/2", "R2 Gi0/0 <-> H2 Gi0/0"]
KINDS = {"H1": "host", "H2": "host"}
H1, H1_B, H1_C, H2 = "10.1.1.10", "10.1.1.11", "10.1.1.12", "192.0.2.10"
H1_V6, H2_V6 = "2001:db8:1::10", "2001:db8:2::10"
CONFIGS = {
    "H1": f"""
        interface Gi0/0
         ip address {H1} 255.255.255.0
         ip address {H1_B} 255.255.255.0 secondary
         ip address {H1_C} 255.255.255.0 secondary
         ipv6 address {H1_V6}/64
        ip default-gateway 10.1.1.1
        ipv6 route ::/0 2001:db8:1::1
        """,
    "H2": f"""
        interface Gi0/0
         ip address {H2} 255.255.255.0
         ipv6 address {H2_V6}/64
        ip default-gateway 192.0.2.2
        ipv6 route ::/0 2001:db8:2::2
        """,
    **{
        f"R{n}": f"""
            ipv6 unicast-routing
            interface Gi0/0
             ip address {own} 255.255.255.0
             ipv6 address 2001:db8:{n}::{n}/64
            interface Gi0/1
             ip address 203.0.113.{n} 255.255.255.0
             ipv6 address 2001:db8:a::{n}/64
            interface Gi0/2
             ip address 198.51.100.{n} 255.255.255.0
             ipv6 address 2001:db8:b::{n}/64
            ip route {far} 203.0.113.{3 - n}
            ipv6 route ::/0 2001:db8:a::{3 - n}
            """
        for n, own, far in ((1, "10.1.1.1", "0.0.0.0 0.0.0.0"), (2, "192.0.2.2", "10.1.1.0 255.255.255.0"))
    },
}


def holds(lab, *probes):
    """Asserts that the probes do."""
    task = make_task(LINKS, CONFIGS, KINDS, testcases=[{"probes": list(probes)}])
    verdict = run_testcases(lab, task, task.testcases)[0]
    assert verdict.passed, f"{verdict.expected}\n{verdict.seen}"


def out(protocol="icmp", port=None, **keys):
    """A probe or flow from the site to the world."""
    return {"from": "H1", "to": H2, "protocol": protocol, **({"port": port} if port else {}), **keys}


def back(protocol="icmp", port=None, **keys):
    return out(protocol, port, **{"from": "H2", "to": H1, **keys})


def blocked(probe):
    return {**probe, "expect": "blocked"}


def parsed(lab, command):
    return parse_output(platform="cisco_ios", command=command, data=show(lab, "R1", command))
