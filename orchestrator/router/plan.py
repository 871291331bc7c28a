"""What a feature's plan is made of: FRR's settings, and what goes straight into the kernel."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from orchestrator.router.frr import Setting
from orchestrator.router.links import Links
from orchestrator.router.rib import Address, Route


@dataclass(frozen=True)
class Device:
    """A Linux device. It is made before any command runs."""

    name: str
    words: str


@dataclass(frozen=True)
class Twin:
    """A device that holds a loopback's addresses as host addresses."""

    name: str
    addresses: tuple[Address, ...]


@dataclass(frozen=True)
class IpCommand:
    """A command of `ip`, which runs once."""

    text: str
    undo: str = ""


# Zebra takes a Route for the kernel's, at its distance.
Addition = Route | Device | Twin | IpCommand
Want = Setting | Addition


def twin_of(links: Links, name: str) -> str:
    return f"{links.device(name)}h"


def stand_in(*secret: object, length: int = 16) -> str:
    """What FRR gets for a secret: equal exactly if the secrets are, and safe in a command."""
    return hashlib.sha256(repr(secret).encode()).hexdigest()[:length]


def under(daemon: str, *context: str) -> Callable[..., Setting]:
    """Makes the settings of one block."""

    def setting(line: str, undo: str | None = None, slot: str = "", basis: str = "") -> Setting:
        return Setting(daemon, context, line, undo, slot=slot, basis=basis)

    return setting


def on_interface(links: Links, daemon: str, name: str) -> Callable[..., Setting]:
    return under(daemon, f"interface {links.device(name)}")
