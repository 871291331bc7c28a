"""Whether an IGP's daemon lets an IPv4 route through a compiled map, which it cannot be asked."""

from collections.abc import Sequence

from orchestrator.router.faults import Refused
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.rib import Route, network_of


def passes(policy: Policy, rules: Sequence[Rule], route: Route) -> bool:
    for rule in rules:
        if all(_holds(policy, line, route) for line in rule.matches):
            return rule.permit and (not rule.call or passes(policy, policy.maps[rule.call], route))
    return False


def _holds(policy: Policy, line: str, route: Route) -> bool:
    match line.split()[1:]:
        case ["ip", "address", *_, name]:
            return policy.tests[name](route.prefix)
        case ["ip", "next-hop", *_, name]:
            return any(policy.tests[name](network_of(path.next_hop or 0)) for path in route.paths)
        case ["interface", device]:
            exits = {name for path in route.paths for _, name in path.resolved}
            return policy.router.links.name_of(device) in exits
        case ["tag", tag]:
            return route.tag == int(tag)
    raise Refused(f"`{line}` cannot be judged")
