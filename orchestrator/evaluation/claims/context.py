"""What the checks of one evaluation share."""

import hashlib
import heapq
from dataclasses import replace
from functools import cached_property

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.claims.choosing import Choice, Knowledge, choose, inner_prefixes
from orchestrator.evaluation.claims.cuts import cuts_of
from orchestrator.evaluation.claims.leases import read_leases
from orchestrator.evaluation.claims.space import MOST_CLASSES
from orchestrator.evaluation.origin import Chosen, Origin, State
from orchestrator.task.addresses import dhcp_clients, interface_addresses
from orchestrator.task.claims import FlowClaim, Scope
from orchestrator.task.homes import Homes, Leases


class Context:
    def __init__(self, bench: Bench, origin: Origin, most_in_an_outage: int | None = None) -> None:
        """`most_in_an_outage` limits a claim's classes, for a search that gives no verdict."""
        self.bench, self.origin, self._most = bench, origin, most_in_an_outage
        self.state = State()
        # Each a kind and a text.
        self.marks: dict[tuple[str, str], None] = {}
        self._by_state: dict[State, tuple[Homes, Leases]] = {}
        self._configs = {device: bench.config(device) for device in bench.devices}

    @cached_property
    def _chosen(self) -> Chosen:
        return self.origin.chosen(self._now)

    @cached_property
    def _fixed_homes(self) -> Homes:
        return Homes(self.bench.task)

    def _homes(self) -> tuple[Homes, Leases]:
        """A lease may be lost in an outage, and another be given after it."""
        if self.state not in self._by_state:
            leases = read_leases(self.bench, dhcp_clients(self.bench.task))
            self._by_state[self.state] = self._fixed_homes.with_leases(leases), leases
        return self._by_state[self.state]

    @cached_property
    def _now(self) -> Knowledge:
        configs = tuple(self._configs.values())
        addresses = {
            node: [address.ip for _, address in interface_addresses(config) if not address.is_link_local]
            for node, config in self._configs.items()
        }
        return Knowledge(cuts_of(configs), addresses=addresses, seed=self.seed)

    @cached_property
    def _now_and_before(self) -> Knowledge:
        return replace(self._now, cuts=cuts_of((*self._configs.values(), *self.origin.configs.values())))

    @cached_property
    def seed(self) -> str:
        return _digest("".join(self._configs.values()))

    def choose(self, scope: Scope, *, and_before: bool = False) -> list[Choice]:
        """With `and_before`, packets are also told apart as the network did before the agent began."""
        homes, leases = self._homes()
        prefixes = self.bench.prepare().prefixes
        if and_before:
            prefixes |= self.origin.prefixes(self.state)
        # Most outages change no prefix that cuts the scope.
        prefixes = inner_prefixes(homes, scope, prefixes)
        # A flow's classes also depend on which list each entry is in, so they hold for these configs alone.
        configs = self.seed if isinstance(scope, FlowClaim) else None
        if (key := (repr(scope), and_before, prefixes, configs, *leases.values())) not in self._chosen:
            known = replace(self._now_and_before if and_before else self._now, prefixes=prefixes)
            self._chosen[key] = choose(self.bench.task, homes, scope, known)
        chosen, sampled = self._chosen[key]
        if sampled:
            self.marks["sampled", f"{scope} has over {MOST_CLASSES} classes, so a sample was sent"] = None
        if self._most and self.state.outage:
            # Other packets in each outage, and the same for each config.
            salt = str(self.state)
            return heapq.nsmallest(self._most, chosen, key=lambda each: _digest(salt + repr(each.packet)))
        return chosen


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
