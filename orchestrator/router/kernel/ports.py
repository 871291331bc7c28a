"""The Linux devices through which an interface's packets pass."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from orchestrator.router.kernel.ruleset import one_of

if TYPE_CHECKING:
    from orchestrator.router.device import Router


def devices(router: Router, names: Iterable[str]) -> str:
    """An nft set, of names since a rule may be loaded before its device exists."""
    found = [router.links.device(name) for name in names]
    quoted = [f'"{device}"' for device in found or ["none"]]
    return quoted[0] if len(quoted) == 1 else one_of(quoted)
