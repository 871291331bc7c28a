"""Policy routing: where route maps are applied to packets."""

from orchestrator.ios.command import GLOBAL, Command, Section, show
from orchestrator.ios.features.interface import IFACE

_MAP = "policy route-map ^ <name:word@route-map>"
_ARRIVING, _OWN = "Route arriving packets by a route map", "Route the router's own packets by a route map"

# By IP version.
POLICY = {
    4: Command(IFACE, f"ip {_MAP}", _ARRIVING, rank=140),
    6: Command(IFACE, f"ipv6 {_MAP}", _ARRIVING, rank=580),
}
LOCAL_POLICY = {
    4: Command(GLOBAL, f"ip local {_MAP}", _OWN, rank=Section.IP),
    6: Command(GLOBAL, f"ipv6 local {_MAP}", _OWN, rank=Section.IPV6),
}
SHOW_POLICY = show("<family:ip|ipv6> policy", "Where packets are routed by policy")
SHOW_LOCAL_POLICY = show("ip local policy", "The policy for the router's own packets")

COMMANDS = [*POLICY.values(), *LOCAL_POLICY.values(), SHOW_POLICY, SHOW_LOCAL_POLICY]
