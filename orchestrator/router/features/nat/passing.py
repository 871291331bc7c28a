"""Keeps the kernel from tracking what comes from the inside and does not go out.

It settles a connection's translation at the first packet. One that passed through untranslated, and
was then sent back by a neighbour, would otherwise leave with its private source.
"""

from ipaddress import IPv4Network, collapse_addresses

from orchestrator.ios.features import nat as ios
from orchestrator.router.features.nat.translation import Translation
from orchestrator.router.kernel.marks import Stage
from orchestrator.router.kernel.ports import devices
from orchestrator.router.kernel.ruleset import FAMILY, Ruleset
from orchestrator.router.kernel.table import TableFeature
from orchestrator.router.rib import routes


class Passing(TableFeature):
    def build(self, rules: Ruleset) -> None:
        router = self.router
        if not router.feature(Translation).active:
            return
        inside, outside = (ios.side(router.config, side) for side in ("inside", "outside"))
        lines = [f"iifname != {devices(router, inside)} return", "fib daddr type local return"]
        if undecided := self._undecided(outside):
            lines.append(f"ip daddr {rules.addresses(undecided)} return")
        lines.append(f"{FAMILY[4]} fib daddr . mark oifname != {devices(router, outside)} notrack")
        rules.hook("prerouting", Stage.TRACKING, lines)

    def follow(self) -> None:
        self.reload()

    def _undecided(self, outside: list[str]) -> list[str]:
        """Destinations with equal paths on both sides, of which nftables would see only one."""
        both = (
            IPv4Network(route.prefix)
            for route in routes(self.router, 4)
            if len({name in outside for path in route.paths for _, name in path.resolved}) > 1
        )
        return [*map(str, collapse_addresses(both))]


FEATURE = Passing
