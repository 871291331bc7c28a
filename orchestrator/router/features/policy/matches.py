"""What a clause's `match` lines ask of a route, for the matches that a daemon cannot make itself."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from orchestrator.ios.features.policy import clauses as ios
from orchestrator.ios.features.policy.prefix_list import permits, prefix_rules
from orchestrator.ios.features.policy.route_map import Clause
from orchestrator.ios.tree import Config, Entry
from orchestrator.router.features.policy.acls import acl_permits
from orchestrator.router.rib import Route

IN_TABLE = (ios.MATCH_INTERFACE, ios.MATCH_TAG, ios.MATCH_METRIC, ios.MATCH_PROTOCOL)
# By the code of the routing table, IPv4's without its space and IPv6's.
_TYPES = {
    "internal": ("O", "OIA", "OI"),
    "external": ("OE1", "OE2"),
    "external type-1": ("OE1",),
    "external type-2": ("OE2",),
    "nssa-external": ("ON1", "ON2"),
    "nssa-external type-1": ("ON1",),
    "nssa-external type-2": ("ON2",),
    "level-1": ("iL1", "iia", "I1", "IA"),
    "level-2": ("iL2", "I2"),
}


def has_type(route: Route, types: Iterable[str]) -> bool:
    code = route.code.replace(" ", "")
    return any(
        route.kind == f"type {each}" if route.protocol == "bgp" else code in _TYPES.get(each, ())
        for each in types
    )


def route_types(lines: list[Entry]) -> list[str]:
    words = [word for line in lines for word in line.args["types"]]
    return [
        f"{word} {following}" if following.startswith("type-") else word
        for word, following in pairwise([*words, ""])
        if not word.startswith("type-")
    ]


def table_test(line: Entry) -> Callable[[Route], bool]:
    args = line.args
    if line.command is ios.MATCH_INTERFACE:
        return lambda route: any(
            name in args["interfaces"] for path in route.paths for _, name in path.resolved
        )
    if line.command is ios.MATCH_METRIC:
        return lambda route: route.metric in args["values"]
    if line.command is ios.MATCH_TAG:
        return lambda route: route.tag in args["values"]
    return lambda route: route.protocol in args["protocols"]


def permitted(config: Config, chain: list[Clause], table: list[Route]) -> list[Clause]:
    """The clauses of a map that let through some route of the table, going by its prefix and origin."""
    tests = [(clause, _clause_test(config, clause)) for clause in chain]
    first = [next((clause for clause, test in tests if test(route)), None) for route in table]
    return [clause for clause in chain if clause.permit and clause in first]


def _clause_test(config: Config, clause: Clause) -> Callable[[Route], bool]:
    tests = [table_test(line) for line in clause.entry.all(*IN_TABLE)]
    types = route_types(clause.entry.all(ios.MATCH_ROUTE_TYPE))

    def test(route: Route) -> bool:
        prefix, version = route.prefix, route.prefix.version
        listed = [acl_permits(config, name, prefix) for name in clause.acls(version)]
        listed += [
            permits(prefix_rules(config, name, version), prefix) for name in clause.prefix_lists(version)
        ]
        typed = not types or has_type(route, types)
        return (any(listed) or not listed) and typed and all(each(route) for each in tests)

    return test
