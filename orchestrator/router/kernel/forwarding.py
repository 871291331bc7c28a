"""Whether the kernel still forwards by the routes that zebra gave it.

The kernel drops the routes over a port as it is shut, and tells nobody. If the port is back before
zebra has looked at those routes, zebra finds nothing changed, and never gives them again.
"""

import json

from orchestrator.router.frr import ZEBRA, Frr
from orchestrator.router.rib import network_of
from orchestrator.router.system import System

_FAMILIES = (("-4", "show ip route", "0.0.0.0/0"), ("-6", "show ipv6 route", "::/0"))
_NOT_ZEBRAS = ("kernel", "connected", "local")


def lost_routes(system: System, frr: Frr) -> frozenset[tuple[object, str]]:
    """Each a prefix and a Linux device. One that is on its way to the kernel is among them too."""
    lost: set[tuple[object, str]] = set()
    for option, command, default in _FAMILIES:
        chosen = {
            (network_of(prefix), hop["interfaceName"])
            for prefix, routes in frr.json(ZEBRA, command).items()
            for route in routes
            if route.get("selected") and route["protocol"] not in _NOT_ZEBRAS
            for hop in route["nexthops"]
            if "interfaceName" in hop and hop.get("active") and (hop.get("fib") or route.get("failed"))
        }
        table = json.loads(system.run(["ip", option, "-json", "route"])) if chosen else []
        lost |= chosen - {
            (network_of(default if route["dst"] == "default" else route["dst"]), hop.get("dev"))
            for route in table
            for hop in route.get("nexthops", [route])
        }
    return frozenset(lost)
