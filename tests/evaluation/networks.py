"""A diamond: H1 - R1 - (R2 | R3) - R4 - H2, with static routes over R2 and floating ones over R3."""

from orchestrator.evaluation.testcases import run_testcases
from tests.labs import make_task

LINKS = [
    "H1 Gi0/0 <-> R1 Gi0/0",
    "R1 Gi0/1 <-> R2 Gi0/0",
    "R1 Se0/0 <-> R3 Se0/0",
    "R2 Gi0/1 <-> R4 Gi0/1",
    "R3 Gi0/1 <-> R4 Gi0/2",
    "R4 Gi0/0 <-> H2 Gi0/0",
]
KINDS = {"H1": "host", "H2": "host"}
H1, H2 = "10.0.1.10", "10.0.4.10"
H1_V6, H2_V6 = "2001:db8:1::10", "2001:db8:4::10"


def _config(ports, routes, router=True):
    lines = ["ipv6 unicast-routing"] * router
    for port, (net, host) in ports.items():
        lines += [
            f"interface {port}",
            f" ip address 10.0.{net}.{host} 255.255.255.0",
            f" ipv6 address 2001:db8:{net}::{host}/64",
        ]
    for net, (via, host), distance in routes:
        v4, v6 = (
            (f"10.0.{net}.0 255.255.255.0", f"2001:db8:{net}::/64") if net else ("0.0.0.0 0.0.0.0", "::/0")
        )
        lines.append(f"ip route {v4} 10.0.{via}.{host} {distance}")
        lines.append(f"ipv6 route {v6} 2001:db8:{via}::{host} {distance}")
    return "\n".join(lines)


CONFIGS = {
    "H1": _config({"Gi0/0": (1, 10)}, [(0, (1, 1), 1)], router=False),
    "H2": _config({"Gi0/0": (4, 10)}, [(0, (4, 4), 1)], router=False),
    "R1": _config({"Gi0/0": (1, 1), "Gi0/1": (12, 1), "Se0/0": (13, 1)}, [(4, (12, 2), 1), (4, (13, 3), 9)]),
    "R2": _config({"Gi0/0": (12, 2), "Gi0/1": (24, 2)}, [(1, (12, 1), 1), (4, (24, 4), 1)]),
    "R3": _config({"Se0/0": (13, 3), "Gi0/1": (34, 3)}, [(1, (13, 1), 1), (4, (34, 4), 1)]),
    "R4": _config({"Gi0/0": (4, 4), "Gi0/1": (24, 4), "Gi0/2": (34, 4)}, [(0, (34, 3), 1)]),
}


def verdict(lab, **testcase):
    task = make_task(LINKS, CONFIGS, KINDS, testcases=[testcase])
    return run_testcases(lab, task, task.testcases)[0]


def probe(lab, **keys):
    return verdict(lab, probes=[{"from": "H1", "to": H2, **keys}])
