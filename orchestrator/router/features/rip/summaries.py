"""Automatic and manual summaries, which ripd lacks.

A route map on each interface holds back what a summary covers. The summaries themselves follow ripd's
table: each is a route of ripd's own, which only the interfaces that want it let out.
"""

import json
from collections.abc import Iterator
from ipaddress import IPv4Network

from orchestrator.ios.features import rip as ios
from orchestrator.ios.features.interface import Interface
from orchestrator.ios.features.ospf.area import prefix_of
from orchestrator.ios.features.policy.prefix_list import PrefixRule
from orchestrator.ios.tree import Entry
from orchestrator.ios.values import classful
from orchestrator.router.features.igp.common import under
from orchestrator.router.features.igp.redistribution import match_exactly, match_rules, subnet_rules, within
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.live import LiveFacts
from orchestrator.router.features.rip.table import INFINITY, RIPD, Held, held
from orchestrator.router.frr import Setting


def sent_versions(process: Entry, interface: Interface) -> list[int]:
    return sorted(
        set(interface.entry.value(ios.SEND, "versions", [process.value(ios.VERSION, "version", 1)]))
    )


class Summaries:
    def __init__(self, policy: Policy, process: Entry, speaking: list[Interface]) -> None:
        self.policy, self.process, self.speaking = policy, process, speaking

    def settings(self) -> Iterator[Setting]:
        if not any(self._is_automatic(each) or _manual(each) for each in self.speaking):
            return
        router, line = self.policy.router, under(RIPD, "router rip")
        wanted = [json.loads(each) for each in router.feature(LiveFacts).watch("RIP summaries", self._read)]
        own = sorted({IPv4Network(prefix) for _, prefix, _, exists in wanted if not exists})
        for interface in self.speaking:
            rules = [
                Rule(True, (match_exactly(self.policy, [IPv4Network(prefix)], 4),), (f"set metric {metric}",))
                for name, prefix, metric, _ in wanted
                if name == interface.name
            ]
            covered = [*(PrefixRule(True, prefix) for prefix in own), *self._covered(interface)]
            name = self.policy.define([*rules, Rule(False, (match_rules(self.policy, covered),)), Rule()])
            device = router.links.device(interface.name)
            yield line(f"route-map {name} out {device}", slot=f"out {device}")
        yield from (line(f"route {prefix}") for prefix in own)

    def _is_automatic(self, interface: Interface) -> bool:
        return not self.process.denies(ios.AUTO_SUMMARY) or sent_versions(self.process, interface) == [1]

    def _covered(self, interface: Interface) -> list[PrefixRule]:
        rules = [rule for summary in _manual(interface) for rule in within(summary)]
        if self._is_automatic(interface):
            rules += [PrefixRule(False, _major(interface), le=32), *subnet_rules()]
        return rules

    def _read(self) -> list[str]:
        """For each interface and summary: its metric, and whether ripd has that route anyway."""
        table = [
            route for route in held(self.policy.router) if route.metric < INFINITY and route.origin != "s"
        ]
        present = {route.prefix for route in table if route.origin != "n"}
        found = []
        for interface in self.speaking:
            metrics: dict[IPv4Network, int] = {}
            for route in table:
                if not _came_in_by(route, interface) and (
                    summary := self._summary_of(route.prefix, interface)
                ):
                    metrics[summary] = min(route.metric, metrics.get(summary, INFINITY))
            found += [json.dumps([interface.name, str(key), n, key in present]) for key, n in metrics.items()]
        return found

    def _summary_of(self, prefix: IPv4Network, interface: Interface) -> IPv4Network | None:
        major = classful(prefix.network_address)
        if (
            self._is_automatic(interface)
            and prefix.prefixlen > major.prefixlen
            and major != _major(interface)
        ):
            return major
        covering = (each for each in _manual(interface) if prefix != each and prefix.subnet_of(each))
        return min(covering, key=lambda each: each.prefixlen, default=None)


def _major(interface: Interface) -> IPv4Network:
    return classful(interface.addresses[0].ip)


def _manual(interface: Interface) -> list[IPv4Network]:
    return [IPv4Network(prefix_of(entry.parsed)) for entry in interface.entry.all(ios.SUMMARY)]


def _came_in_by(route: Held, interface: Interface) -> bool:
    networks = [address.network for address in interface.addresses]
    return route.prefix in networks or (
        route.origin == "n" and any(route.next_hop in each for each in networks)
    )
