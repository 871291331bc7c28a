"""Where the tasks, playbooks and pipelines that come with the product are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def is_installed() -> bool:
    """Whether this is a copy from a wheel, whose shipped files are not the user's to edit."""
    return (_PACKAGE / "shipped").is_dir()


def shipped(kind: Literal["tasks", "playbooks", "pipelines"]) -> Path:
    return (_PACKAGE / "shipped" if is_installed() else _PACKAGE.parent) / kind
