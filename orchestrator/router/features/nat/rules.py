"""Compiles the config's translations to nftables rules."""

from __future__ import annotations

from collections.abc import Iterator
from ipaddress import IPv4Network
from typing import TYPE_CHECKING

from orchestrator.ios.command import Args
from orchestrator.ios.features import nat as ios
from orchestrator.ios.features.policy.route_map import clauses
from orchestrator.router.features.acl.matching import is_defined, permits
from orchestrator.router.features.acl.route_maps import fits
from orchestrator.router.features.nat.mappings import Static, address_of, pool_addresses, statics
from orchestrator.router.kernel.marks import MATCH, Stage
from orchestrator.router.kernel.ports import devices
from orchestrator.router.kernel.ruleset import FAMILY, MATCHED, OWN, Ruleset

if TYPE_CHECKING:
    from orchestrator.router.instance import Router

COUNTER = "translation"
HITS, MISSES = (COUNTER, "hits"), (COUNTER, "misses")
# The map from each pool address that is lent to the host that has it.
LENT = "lent"
# True of the first packet that comes this far, and of no other.
_ONCE = "numgen inc mod 2147483647 0"


class Compiler:
    def __init__(self, rules: Ruleset, router: Router) -> None:
        self._rules, self._router, self._config = rules, router, router.config
        self._inside = devices(router, ios.side(self._config, "inside"))
        self._outside = devices(router, ios.side(self._config, "outside"))
        self._statics = statics(self._config)
        self._lent = rules.address_map(LENT)

    def compile(self) -> None:
        rules, inside, outside = self._rules, self._inside, self._outside
        inward = rules.chain([*self._static_destinations(), f"dnat ip to ip daddr map {self._lent}"])
        outward = rules.chain(["ip daddr 224.0.0.0/3 return", "ip protocol 89 return", *self._sources()])
        destinations = [f"iifname {outside} {FAMILY[4]} goto {inward}"]
        sources = [
            f"{origin} oifname {outside} {FAMILY[4]} goto {outward}" for origin in (f"iifname {inside}", OWN)
        ]
        for entry in self._config.all(ios.OUTSIDE_STATIC):
            real, seen = entry.args["global"], entry.args["local"]
            # IOS routes such a packet before it translates it, so the address that it bears needs a route.
            destinations.append(
                f"iifname {inside} ip daddr {seen} fib daddr oifname {outside} dnat ip to {real}"
            )
            sources.append(f"iifname {outside} oifname {inside} ip saddr {real} snat ip to {seen}")
        rules.hook("prerouting", Stage.NAT_DESTINATION, destinations, kind="nat")
        rules.hook("postrouting", Stage.NAT_SOURCE, sources, kind="nat")
        rules.hook("forward", Stage.FILTER, list(self._crossings()))

    def _crossings(self) -> Iterator[str]:
        """The kernel translates by connection, and IOS by where each packet crosses.

        Where the two differ, IOS sends a packet that its receiver does not recognise. Here it is dropped.
        """
        rules, out = self._rules, f"iifname {self._inside} oifname {self._outside}"
        for crossing in (out, f"iifname {self._outside} oifname {self._inside}"):
            yield rules.counted(HITS, f"ct status snat,dnat {crossing}", "accept")
        # What comes from the outside is translated before it is routed, wherever it then goes.
        yield f"ct status dnat ct direction original iifname {self._outside} accept"
        yield f"ct status snat ct direction reply iifname {self._outside} accept"
        yield "ct status snat,dnat drop"
        answers = [line for question, _ in self._translations() for line in (question, f"{MATCHED} drop")]
        yield f"{out} ct direction reply ip protocol {{ 6, 17 }} goto {rules.chain(answers)}"

    def _static_destinations(self) -> Iterator[str]:
        for each in self._statics:
            port = f"{each.protocol} dport {each.args['global_port']}" if each.protocol else ""
            target = _target(each, "daddr", each.local, "local_port")
            yield f"ip daddr {each.public} {port} dnat ip to {target}"

    def _sources(self) -> Iterator[str]:
        for question, action in self._translations():
            yield from (question, f"{MATCHED} {action}")

    def _translations(self) -> Iterator[tuple[str, str]]:
        """For each, whether it applies to a packet on its way out, and what it then does."""
        for each in self._statics:
            port = f"{each.protocol} sport {each.args['local_port']}" if each.protocol else ""
            source = f"ip saddr {each.local} {port}"
            question = (
                self._route_map(each.args["map"], source)
                if "map" in each.args
                else self._rules.any_of([source])
            )
            yield question, f"{port} snat ip to {_target(each, 'saddr', each.public, 'global_port')}"
        for entry in self._config.all(ios.DYNAMIC):
            if action := self._dynamic(entry.args):
                if "map" in entry.args:
                    yield self._route_map(entry.args["map"]), action
                elif is_defined(self._config, entry.args["acl"]):
                    yield permits(self._rules, self._config, entry.args["acl"]), action

    def _route_map(self, name: str, condition: str = "") -> str:
        rules, lines = self._rules, []
        for clause in clauses(self._config, name):
            exits = f" oifname {devices(self._router, clause.interfaces)}" if clause.interfaces else ""
            lines.append(fits(rules, self._config, clause, 4, condition + exits))
            lines.append(f"{MATCHED} {'' if clause.permit else MATCH.set(0)} return")
        return rules.question(lines)

    def _dynamic(self, args: Args) -> str | None:
        if "port" in args:
            address = address_of(self._config, args["port"])
            return f"snat ip to {address}" if address else None
        pool = ios.pools(self._config).get(args["name"])
        if not pool:
            return None
        rules, addresses = self._rules, pool_addresses(self._config, pool)
        # IOS moves on to a pool's second address only when the ports of the first run out.
        if "overload" in args and addresses:
            return f"snat ip to {addresses[0]}"
        held = rules.address_map(f"held{list(ios.pools(self._config)).index(pool.name)}")
        lend = (
            f"{_ONCE} add {held} {{ ip saddr : {each} }} add {self._lent} {{ {each} : ip saddr }} "
            f"snat ip to {each}"
            for each in addresses
        )
        exhausted = rules.counted((*MISSES, pool.name), "", "drop")
        return f"goto {rules.chain([f'snat ip to ip saddr map {held}', *lend, exhausted])}"


def _target(static: Static, field: str, network: IPv4Network, port: str) -> str:
    if network.prefixlen < 32:
        return f"ip {field} & {network.hostmask} | {network.network_address}"
    return f"{network.network_address}{f':{static.args[port]}' if static.protocol else ''}"
