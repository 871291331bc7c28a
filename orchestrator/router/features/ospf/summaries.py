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
from orchestrator.router.features.ospf.table import candidates
from orchestrator.router.features.ospf.translator import translatable
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.judging import passes
from orchestrator.router.features.policy.matches import has_type
from orchestrator.router.features.policy.redistribution import match_rules, within
from orchestrator.router.rib import Network, Route, discard_route, network_of

_DISTANCE = 254
_KERNEL = "kernel"


class Summaries:
    def __init__(self, process: Process, ospfd: Ospfd) -> None:
        self._process, self._ospfd, self._sources = process, ospfd, process.sources()
        self._entries = _entries(ospfd) if self._sources else {}
        if self._entries:
            process.router.facts.watch(_key(ospfd), self._read)
        self._active = active(ospfd)

    def discards(self) -> Iterator[Route]:
        for prefix in self._active:
            route = discard_route(prefix, "ospf", "O", _DISTANCE, metric(self._ospfd))
            # Or it would hide a part that has its prefix and distance, and so end itself.
            yield replace(route, process=self._ospfd.instance, loses_ties=True)

    def sources(self) -> Sources:
        if not self._entries:
            return self._sources
        policy = self._process.policy
        covered = [rule for prefix in self._entries for rule in (PrefixRule(True, prefix), *within(prefix))]
        advertised = _advertised(self._ospfd)
        first = [*map(self._advertising, advertised), Rule(False, (match_rules(policy, covered),))]
        holders = {self._active[prefix] for prefix in advertised if prefix in self._active}
        # The summary itself may come back by another protocol, and must then outlast the handover.
        holders.update(policy.router.facts.former(f"{self._ospfd.name} holders", holders))
        sources = (*self._sources, _KERNEL, *sorted(holders))
        return {each: first + self._sources.get(each, []) for each in sources}

    def _advertising(self, prefix: Network) -> Rule:
        # A list that changes leaves the map as it is, and so the other routes too.
        match = self._process.policy.match_live(
            f"{self._ospfd.name} {prefix}", partial(self._if_active, prefix)
        )
        tag = self._entries[prefix].args.get("tag")
        sets = (
            f"set metric {metric(self._ospfd)}",
            "set metric-type type-2",
            *([f"set tag {tag}"] if tag else ()),
        )
        return Rule(matches=(match,), sets=sets)

    def _if_active(self, prefix: Network) -> list[str]:
        return [str(prefix)] if prefix in self._active else []

    def _read(self) -> list[str]:
        process = self._process
        inside = {address.network for link in self._ospfd.links for address in link.addresses}
        table = {route.prefix: route for route in process.router.facts.table(4)}
        found = {
            summary
            for route in table.values()
            if (summary := self._summary_of(route.prefix))
            and (source := process.source_of(route)) != _KERNEL
            and not (source == "connected" and route.prefix in inside)
            and passes(process.policy, self._sources.get(source, ()), route)
        }
        found -= self._hindered(found)
        holders = {each: process.source_of(table[each]) for each in found if each in table}
        return sorted(f"{each} {holders.get(each) or _KERNEL}" for each in found)

    def _hindered(self, due: set[Network]) -> set[Network]:
        """A summary waits until no part's LSA has the id that it needs, or that LSA would stray."""
        lsas = self._ospfd.own_externals()[0] if due else []
        by_id = {lsa["lsId"]: network_of(lsa["route"]) for lsa in lsas}
        taken = {each: by_id.get(str(each.network_address), each) for each in due}
        hindered = {each for each, by in taken.items() if by.prefixlen > each.prefixlen and by not in due}
        # What it translates out of an NSSA is no part, and will not go.
        translated = translatable(self._ospfd) if hindered else set()
        return {each for each in hindered if str(taken[each]) not in translated}

    def _summary_of(self, prefix: Network) -> Network | None:
        covering = (
            e for e in self._entries if prefix.prefixlen >= e.prefixlen and prefix.network_address in e
        )
        return max(covering, key=lambda each: each.prefixlen, default=None)


def _entries(ospfd: Ospfd) -> dict[Network, Entry]:
    return {area.prefix_of(entry.parsed): entry for entry in ospfd.block.all(ios.SUMMARY)}


def _advertised(ospfd: Ospfd) -> list[Network]:
    return [prefix for prefix, entry in _entries(ospfd).items() if "not-advertise" not in entry.args]


def _key(ospfd: Ospfd) -> str:
    return f"{ospfd.name} summaries"


def active(ospfd: Ospfd) -> dict[Network, str]:
    """The summaries that have a part, each with the source that zebra knows its prefix by."""
    facts = (each.partition(" ") for each in ospfd.router.facts.values.get(_key(ospfd), ()))
    return {network_of(prefix): source for prefix, _, source in facts}


def metric(ospfd: Ospfd) -> int:
    block = ospfd.block
    return min(int(str(external_defaults(block, entry)["metric"])) for entry in block.all(ios.REDISTRIBUTE))


def rivals(ospfd: Ospfd, policy: Policy) -> Rule | None:
    """Holds back other routers' summaries of the same prefixes, which would displace the discard routes."""
    advertised = set(_advertised(ospfd))

    def read() -> list[str]:
        # Before they come, or both routers would withdraw theirs.
        ours = advertised & active(ospfd).keys()
        internal = (route.prefix for route in candidates(ospfd) if has_type(route, ["internal"]))
        return sorted(map(str, ours.difference(internal)))

    return Rule(False, (policy.match_live(f"{ospfd.name} rivals", read),)) if advertised else None
