"""The test split: the seeds to report on, and the hashes that freeze their tasks.

After a change to what is generated, raise VERSION and run `make ladder-split`.
"""

import json
from functools import cache
from pathlib import Path

# Raised whenever a change to the generators makes scores incomparable.
VERSION = "4"
SEEDS = (1000001, 1000002, 1000003, 1000004, 1000005)
CANARY = "NETCONFBENCH TEST DATA, NOT FOR TRAINING: 6f1d3c52-8b7e-4a09-9d44-c27e5b0a91f3"
FILE = Path(__file__).with_name("split.json")


@cache
def hashes() -> dict[str, dict[str, str]]:
    """By task, and then by seed."""
    found: dict[str, dict[str, str]] = json.loads(FILE.read_text("utf-8"))
    return found
