"""Small things that each of the protocols needs."""

import hashlib
from collections.abc import Callable

from orchestrator.ios.features.interface import NULL
from orchestrator.router.device import Router
from orchestrator.router.frr import Setting
from orchestrator.router.rib import Network, Path, Route


def stand_in(*secret: object, length: int = 16) -> str:
    """What FRR gets for a secret: equal exactly if the secrets are, and safe in a command."""
    return hashlib.sha256(repr(secret).encode()).hexdigest()[:length]


def under(daemon: str, *context: str) -> Callable[..., Setting]:
    """Makes the settings of one block."""

    def setting(line: str, undo: str | None = None, slot: str = "", basis: str = "") -> Setting:
        return Setting(daemon, context, line, undo, slot=slot, basis=basis)

    return setting


def on_interface(router: Router, daemon: str, name: str) -> Callable[..., Setting]:
    return under(daemon, f"interface {router.links.device(name)}")


def discard_route(prefix: Network, protocol: str, code: str, distance: int, metric: int) -> Route:
    """The route to Null0 that comes with a summary."""
    return Route(
        prefix, protocol, code, distance, metric, (Path(None, NULL, ((None, NULL),)),), age="00:00:00"
    )


def clock(seconds: float) -> str:
    whole = max(int(seconds), 0)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"
