"""Automatic and manual summaries, which ripd lacks.

A prefix list on each interface holds back what a summary covers. The summaries themselves follow ripd's
table: each is a route of ripd's own, which only the interfaces that want it let out.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Network

from orchestrator.ios.features import rip as ios
from orchestrator.ios.features.interface import Interface
from orchestrator.ios.features.ospf.area import prefix_of
from orchestrator.ios.features.policy.prefix_list import PrefixRule
from orchestrator.ios.tree import Entry
from orchestrator.ios.values import classful
from orchestrator.router.features.policy.compiler import Policy
from orchestrator.router.features.policy.lists import content_name
from orchestrator.router.features.policy.redistribution import subnet_rules, within
from orchestrator.router.features.rip.table import INFINITY, RIPD, Held, displaced, held
from orchestrator.router.frr import Setting
from orchestrator.router.plan import under


def sent_versions(process: Entry, interface: Interface) -> list[int]:
    return sorted(
        set(interface.entry.value(ios.SEND, "versions", [process.value(ios.VERSION, "version", 1)]))
    )


class Summaries:
    def __init__(self, policy: Policy, process: Entry, speaking: list[Interface]) -> None:
        self.policy, self.process, self.speaking = policy, process, speaking
        # The metric of each summary that an interface sends.
        self._sent: dict[str, dict[IPv4Network, int]] = {each.name: {} for each in speaking}
        self._own: list[IPv4Network] = []
        router = policy.router
        lost = router.facts.watch("RIP displaced", lambda: list(map(str, displaced(router))))
        self._displaced = list(map(IPv4Network, lost))
        if any(self._is_automatic(each) or _manual(each) for each in speaking):
            facts = policy.router.facts.watch("RIP summaries", self._read)
            for name, prefix, metric, exists in map(json.loads, facts):
                self._sent[name][IPv4Network(prefix)] = metric
                self._own += [] if exists else [IPv4Network(prefix)]

    def held_back(self, interface: Interface) -> list[PrefixRule]:
        """The start of the interface's outbound prefix list."""
        if interface.name not in self._sent:
            return []
        rules = [PrefixRule(True, each) for each in self._own if each not in self._sent[interface.name]]
        rules += [
            PrefixRule(True, each) for each in self._displaced if each not in self._sent[interface.name]
        ]
        rules += [rule for summary in _manual(interface) for rule in within(summary)]
        major = _major(interface)
        for rule in subnet_rules() if self._is_automatic(interface) else ():
            block = IPv4Network(rule.prefix)
            others = sorted(block.address_exclude(major)) if major.subnet_of(block) else [block]
            rules += [replace(rule, prefix=other) for other in others]
        return [replace(rule, permit=False) for rule in rules]

    def settings(self) -> Iterator[Setting]:
        line = under(RIPD, "router rip")
        yield from (line(f"route {prefix}") for prefix in self._own)
        if any(entry.args["direction"] == "out" for entry in self.process.all(ios.OFFSET)):
            return
        # Ripd sends its own routes at 1, so an offset makes up the metric of what they stand for.
        for name, sent in self._sent.items():
            if far := {prefix: metric for prefix, metric in sent.items() if metric > 1}:
                acl, device = content_name(sorted(far)), self.policy.router.links.device(name)
                for index, prefix in enumerate(sorted(far), 1):
                    yield Setting(
                        RIPD, (), f"access-list {acl} seq {index} permit {prefix} exact-match", late=True
                    )
                yield line(f"offset-list {acl} out {min(far.values()) - 1} {device}")

    def _is_automatic(self, interface: Interface) -> bool:
        return not self.process.denies(ios.AUTO_SUMMARY) or sent_versions(self.process, interface) == [1]

    def _read(self) -> list[str]:
        """For each interface and summary: its metric, and whether ripd has that route anyway."""
        usable = (route for route in held(self.policy.router) if route.metric < INFINITY)
        table = [route for route in usable if route.origin != "s" and route.prefix not in self._displaced]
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
