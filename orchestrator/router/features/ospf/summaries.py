"""`summary-address`, which stands for external routes.

Ospfd's own summaries go on pointing at a part that it has freed, so they outlast their parts by chance.
Here the parts are held back, and the summary's discard route is redistributed in their place.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios
from orchestrator.ios.features.policy.prefix_list import PrefixRule
from orchestrator.ios.tree import Entry
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.features.ospf.shared import Process, Sources, external_defaults
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.judging import passes
from orchestrator.router.features.policy.matches import has_type
from orchestrator.router.features.policy.redistribution import frr_source, match_rules, within
from orchestrator.router.rib import Network, Route, discard_route, network_of

_DISTANCE = 254
_KERNEL = "kernel"


class Summaries:
    def __init__(self, process: Process, ospfd: Ospfd) -> None:
        self._process, self._ospfd, self._sources = process, ospfd, process.sources()
        self._entries = _entries(ospfd) if self._sources else {}
        # Those that have a part, each with the source that zebra knows their prefix by.
        self._active: dict[Network, str] = {}
        if self._entries:
            facts = process.router.facts.watch(f"{ospfd.name} summaries", self._read)
            self._active = {network_of(prefix): by for prefix, _, by in (f.partition(" ") for f in facts)}

    def discards(self) -> Iterator[Route]:
        for prefix in self._active:
            route = discard_route(prefix, "ospf", "O", _DISTANCE, self._metric())
            yield replace(route, process=self._ospfd.instance)

    def sources(self) -> Sources:
        if not self._entries:
            return self._sources
        policy = self._process.policy
        covered = [rule for prefix in self._entries for rule in (PrefixRule(True, prefix), *within(prefix))]
        advertised = [prefix for prefix, entry in self._entries.items() if "not-advertise" not in entry.args]
        first = [*map(self._advertising, advertised), Rule(False, (match_rules(policy, covered),))]
        holders = sorted({self._active[prefix] for prefix in advertised if prefix in self._active})
        return {each: first + self._sources.get(each, []) for each in (*self._sources, _KERNEL, *holders)}

    def _advertising(self, prefix: Network) -> Rule:
        # A list that changes leaves the map as it is, and so the other routes too.
        match = self._process.policy.match_live(
            f"{self._ospfd.name} {prefix}", partial(self._if_active, prefix)
        )
        tag = self._entries[prefix].args.get("tag")
        sets = (
            f"set metric {self._metric()}",
            "set metric-type type-2",
            *([f"set tag {tag}"] if tag else ()),
        )
        return Rule(matches=(match,), sets=sets)

    def _if_active(self, prefix: Network) -> list[str]:
        return [str(prefix)] if prefix in self._active else []

    def _metric(self) -> int:
        block = self._ospfd.block
        return min(
            int(str(external_defaults(block, entry)["metric"])) for entry in block.all(ios.REDISTRIBUTE)
        )

    def _read(self) -> list[str]:
        inside = {address.network for link in self._ospfd.links for address in link.addresses}
        table = {route.prefix: route for route in self._process.router.facts.table(4)}
        active = {
            summary
            for route in table.values()
            if (summary := self._summary_of(route.prefix))
            and not (route.protocol == "connected" and route.prefix in inside)
            and passes(self._process.policy, self._sources.get(self._source_of(route), ()), route)
        }
        holders = {each: self._source_of(table[each]) for each in active if each in table}
        return sorted(f"{each} {holders.get(each) or _KERNEL}" for each in active)

    def _summary_of(self, prefix: Network) -> Network | None:
        covering = (
            e for e in self._entries if prefix.prefixlen >= e.prefixlen and prefix.network_address in e
        )
        return max(covering, key=lambda each: each.prefixlen, default=None)

    def _source_of(self, route: Route) -> str:
        """Empty for a route that cannot be redistributed."""
        if route.protocol == "local" or (
            route.protocol == "ospf" and (route.discards or route.process == self._ospfd.instance)
        ):
            return ""
        return frr_source(self._process.router.config, route.protocol, route.process, 4)


def _entries(ospfd: Ospfd) -> dict[Network, Entry]:
    return {area.prefix_of(entry.parsed): entry for entry in ospfd.block.all(ios.SUMMARY)}


def metrics(ospfd: Ospfd) -> dict[Network, int]:
    """Of the summaries that have a part."""
    own = ("ospf", ospfd.instance, _DISTANCE)
    routes = ospfd.router.additions.routes
    return {
        each.prefix: each.metric for each in routes if (each.protocol, each.process, each.distance) == own
    }


def rivals(ospfd: Ospfd, policy: Policy) -> Rule | None:
    """Holds back other routers' summaries of the same prefixes, which would displace the discard routes."""
    advertised = {prefix for prefix, entry in _entries(ospfd).items() if "not-advertise" not in entry.args}

    def is_rival(route: Route) -> bool:
        is_ours = route.prefix in advertised and route.prefix in metrics(ospfd)
        return is_ours and has_type(route, ("external", "nssa-external"))

    return Rule(False, (policy.match_routes("rival summaries", is_rival),)) if advertised else None
