"""What a module under `features` gives the router: a FEATURE class, exec HANDLERS, or both."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from orchestrator.ios.command import Args, Command
from orchestrator.ios.grammar import modules_of
from orchestrator.router import features

if TYPE_CHECKING:
    from orchestrator.router.device import Router
    from orchestrator.router.frr import Setting
    from orchestrator.router.rib import Route
    from orchestrator.router.session import Session

# Returns what to print, or raises Rejected. The router is in line with its config by then.
Handler = Callable[["Session", Args], str]


class Feature:
    """The effect of one part of the config. Each router has its own instance."""

    order = 50

    def __init__(self, router: Router) -> None:
        self.router = router

    def apply(self) -> None:
        """Bring the kernel in line. It runs after any change of config or carrier, so do only what is new."""

    def settings(self) -> Iterable[Setting]:
        """All that FRR should be configured with."""
        return ()

    def configured(self, daemons: set[str]) -> None:
        """Called once FRR has its settings, with the daemons that changed."""

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        """Add to the routing table what zebra does not know, such as the type of an OSPF route."""
        return routes

    def interface_facts(self, name: str) -> dict[str, str]:
        """Values for the fields of `show ip interface`."""
        return {}

    def clear_counters(self, names: list[str] | None) -> None:
        """For `clear counters`, on these interfaces or on the whole device."""

    def follow(self) -> bool:
        """Keep up with the routes, as the lab settles. True if the settings must be worked out again."""
        return False

    def fingerprint(self) -> object:
        """Protocol state, fit for JSON, that stands still once the network has settled."""
        return None

    def close(self) -> None:
        """Release threads and sockets."""


@cache
def feature_classes() -> list[type[Feature]]:
    found = [module.FEATURE for module in modules_of(features) if hasattr(module, "FEATURE")]
    return sorted(found, key=lambda feature: feature.order)


@cache
def handlers() -> dict[Command, Handler]:
    return {
        command: handler
        for module in modules_of(features)
        for command, handler in getattr(module, "HANDLERS", {}).items()
    }
