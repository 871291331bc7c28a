"""What tests in every package need."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
COMMAND = str(Path(sys.executable).with_name("netconfbench"))


def need(present, what):
    """Skip for want of something, but in CI, where that would hide a gap."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"missing in CI: {what}")
    pytest.skip(f"needs {what}")


def shared(relative):
    """A third-party file, which stays beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the third-party files in ../shared, which a clone does not have")
    path = folder / relative
    need(path.exists(), f"../shared/{relative}")
    return path
