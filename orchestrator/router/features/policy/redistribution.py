"""IOS's `redistribute` lines as a route map for each of FRR's sources."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from ipaddress import ip_network

from orchestrator.ios.features import isis, ospfv3
from orchestrator.ios.features.bgp.blocks import family_of, process_of
from orchestrator.ios.features.bgp.family import REDISTRIBUTE_INTERNAL
from orchestrator.ios.features.ospf import process as ospf
from orchestrator.ios.features.policy.prefix_list import PrefixRule
from orchestrator.ios.tree import Config, Entry
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.matches import has_type
from orchestrator.router.members import ospf_instance, source_networks
from orchestrator.router.rib import Network, Route

# The `kind` of a route from internal BGP.
INTERNAL_BGP = "type internal"
# What a route gets unless its route map says otherwise, by the name that `set` has for it.
Defaults = dict[str, object]
_FRR_SOURCES6 = {"ospf": "ospf6", "rip": "ripng"}
_CLASSES = (("0.0.0.0/1", 8), ("128.0.0.0/2", 16), ("192.0.0.0/3", 24))


def source_of(entry: Entry) -> str:
    return str(entry.args.get("source", "")).removesuffix("v3")


def frr_source(config: Config, protocol: str, process: int, version: int) -> str:
    if version == 6:
        return _FRR_SOURCES6.get(protocol, protocol)
    return f"ospf {process}" if protocol == "ospf" and ospf_instance(config, process) else protocol


def match_exactly(policy: Policy, prefixes: Iterable[Network], version: int) -> str:
    return match_rules(policy, [PrefixRule(True, prefix) for prefix in prefixes], version)


def match_rules(policy: Policy, rules: list[PrefixRule], version: int = 4) -> str:
    """With no rule, it matches nothing."""
    nothing = PrefixRule(False, ip_network("0.0.0.0/0" if version == 4 else "::/0"))
    return (
        f"match {'ip' if version == 4 else 'ipv6'} address prefix-list "
        f"{policy.prefixes(rules or [nothing], version)}"
    )


def subnet_rules() -> list[PrefixRule]:
    """For every prefix that is longer than its class's."""
    return [PrefixRule(True, ip_network(block), ge=length + 1) for block, length in _CLASSES]


def within(prefix: Network) -> list[PrefixRule]:
    """For every longer prefix inside one."""
    return [PrefixRule(True, prefix, ge=prefix.prefixlen + 1)] if prefix.num_addresses > 1 else []


def filter_rules(policy: Policy, entry: Entry, version: int) -> list[Rule]:
    """What a distribute list lets through."""
    args = entry.args
    if "route-map" in args:
        return [replace(rule, sets=()) for rule in policy.rules(args["route-map"], version)]
    if "acl" in args:
        return [Rule(matches=(policy.match_acl(args["acl"], version),))]
    return [Rule(matches=(policy.match_prefix_list(args["prefix_list"], version),))]


def then(policy: Policy, first: list[Rule], second: list[Rule]) -> list[Rule]:
    """Rules for the routes that pass both."""
    name = policy.define(second)
    return [replace(rule, call=name) if rule.permit else rule for rule in first]


@dataclass(frozen=True)
class Redistribution:
    policy: Policy
    version: int
    # A source's defaults. A route that is left with no metric is not advertised.
    defaults: Callable[[Entry], Defaults]
    distribute_lists: tuple[Entry, ...] = ()
    # For OSPFv2, which takes subnets only when told to.
    classful: bool = False
    # For RIP, whose daemon would put an absolute metric on a withdrawn route too, in place of infinity.
    counts_from_one: bool = False
    # Where routes bring values of their own: each set of those, with its prefixes. Others get no rule.
    carried: Callable[[Entry], list[tuple[Defaults, list[Network]]] | None] = lambda entry: None

    def rules(self, entries: list[Entry]) -> dict[str, list[Rule]]:
        """By FRR's name for the source."""
        config = self.policy.router.config
        entries = [entry for entry in entries if _source_runs(config, entry, self.version)]
        found = {
            frr_source(config, source_of(each), each.args.get("process", 0), self.version): self._of_learned(
                each
            )
            for each in entries
        }
        if "isis" in found:
            found["kernel"] = self._of_isis_in_kernel(found["isis"])
        # As on IOS, `redistribute connected` has the last word on every connected network.
        if "connected" not in found and (implied := list(self._of_connected(entries))):
            found["connected"] = implied
        return found

    def _of_learned(self, entry: Entry) -> list[Rule]:
        policy, rules = self.policy, self._common(entry)
        if types := _ospf_types(entry):
            match = policy.match_routes(repr(types), lambda route: has_type(route, types), self.version)
            return then(policy, [Rule(matches=(match,))], rules)
        if source_of(entry) == "bgp":
            match = policy.match_routes(*_from_bgp(policy.router.config), self.version)
            return then(policy, [Rule(matches=(match,))], rules)
        return rules

    def _of_isis_in_kernel(self, rules: list[Rule]) -> list[Rule]:
        """Those on their way to level 2 are the kernel's, but so are other protocols' discard routes."""
        policy, version = self.policy, self.version

        def read() -> list[str]:
            own = (each.prefix for each in policy.router.additions.routes if each.protocol == "isis")
            return [str(prefix) for prefix in own if prefix.version == version]

        return then(policy, [Rule(matches=(policy.match_live("IS-IS copies", read, version),))], rules)

    def _of_connected(self, entries: list[Entry]) -> Iterator[Rule]:
        for entry in entries:
            wanted = self.version == 4 or "include-connected" in entry.args
            process = entry.args.get("process", 0)
            networks = source_networks(self.policy.router, source_of(entry), self.version, process)
            if wanted and networks and "internal" in (_ospf_types(entry) or ["internal"]):
                match = match_exactly(self.policy, networks, self.version)
                yield Rule(matches=(match,), call=self.policy.define(self._common(entry)))

    def _common(self, entry: Entry) -> list[Rule]:
        policy, defaults = self.policy, self.defaults(entry)
        if (groups := self.carried(entry)) is None:
            return self._given(entry, defaults)
        return [
            Rule(
                matches=(match_exactly(policy, prefixes, self.version),),
                call=policy.define(self._given(entry, defaults | own)),
            )
            for own, prefixes in groups
        ]

    def _given(self, entry: Entry, defaults: Defaults) -> list[Rule]:
        policy, name = self.policy, entry.args.get("route-map")
        own = policy.rules(name, self.version, of_bgp=source_of(entry) == "bgp") if name else [Rule()]
        rules = [_with(rule, defaults) for rule in own]
        if self.counts_from_one:
            rules = [replace(rule, sets=tuple(filter(None, map(_as_increment, rule.sets)))) for rule in rules]
        for each in self.distribute_lists:
            if (
                "out" in each.args
                and "interface" not in each.args
                and source_of(each) in ("", source_of(entry))
                and (source_of(each) != "ospf" or each.args.get("process") in (None, entry.args["process"]))
            ):
                rules = then(policy, filter_rules(policy, each, self.version), rules)
        if self.classful and "subnets" not in entry.args:
            rules = [Rule(False, (match_rules(policy, subnet_rules()),)), *rules]
        return rules


def _from_bgp(config: Config) -> tuple[str, Callable[[Route], bool]]:
    """Which routes an IGP may take from BGP, as the arguments of `Policy.match_routes`."""
    process = process_of(config)
    inside = [each for each in (4, 6) if process and family_of(process, each).has(REDISTRIBUTE_INTERNAL)]

    def test(route: Route) -> bool:
        return route.protocol == "bgp" and (route.kind != INTERNAL_BGP or route.prefix.version in inside)

    return f"bgp {inside}", test


def _with(rule: Rule, defaults: Defaults) -> Rule:
    if not rule.permit:
        return rule
    given = {line.split()[1] for line in rule.sets}
    if "metric" not in given and defaults["metric"] is None:
        return Rule(False, rule.matches)
    added = (
        f"set {name} {value}" for name, value in defaults.items() if value is not None and name not in given
    )
    return replace(rule, sets=(*rule.sets, *added))


def _as_increment(line: str) -> str:
    metric = line.removeprefix("set metric ")
    if not metric.isdigit():
        return line
    return f"set metric +{min(int(metric) - 1, 15)}" if int(metric) > 1 else ""


def _ospf_types(entry: Entry) -> list[str]:
    types: list[str] = []
    for token in entry.tokens:
        if token.atom.name == "match" and token.text.isdigit():
            types[-1] += f" type-{token.text}" if types[-1] != "internal" else ""
        elif token.atom.name == "match" and token.text != "match":
            types.append(token.text)
    return types if source_of(entry) == "ospf" else []


def _source_runs(config: Config, entry: Entry, version: int) -> bool:
    """A line that names another process than the one that runs has no routes to give."""
    named = entry.args.get("process")
    if source_of(entry) == "ospf":
        processes = config.all(ospf.ROUTER) if version == 4 else config.all(ospfv3.ROUTER, ospfv3.ROUTER_V3)
        return any(each.args["process"] == named for each in processes)
    if source_of(entry) == "isis":
        return any(each.args.get("tag") == named for each in config.all(isis.ROUTER))
    return source_of(entry) != "bgp" or ("router", "bgp", named) in config.entries
