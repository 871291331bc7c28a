"""External LSAs that ospfd has lost track of, and that only a restart withdraws.

Of two prefixes with one address, the longer gets host bits in its LSA's id. Ospfd does that even to an LSA
that it has just flushed, which then lives again. And in an NSSA it flushes the other's LSA in its place.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from orchestrator.router.features.ospf.daemon import MAX_AGE, Ospfd
from orchestrator.router.features.ospf.shared import Process, Sources
from orchestrator.router.features.ospf.translator import translatable
from orchestrator.router.features.policy.judging import passes
from orchestrator.router.frr import RESTART, Setting


def settings(process: Process, ospfd: Ospfd, sources: Sources) -> Iterator[Setting]:
    if not sources:
        return
    facts, key = ospfd.router.facts, f"{ospfd.name} strays"
    found = facts.watch(key, partial(_read, process, ospfd, sources))
    if ever := len(found) + len(facts.former(key, set(found))):
        # The line only sets the default.
        yield process.line("aggregation timer 5", RESTART, basis=str(ever))


def _read(process: Process, ospfd: Ospfd, sources: Sources) -> list[str]:
    """Each with the daemon's process id, so that one that strays again counts again."""
    external, in_nssa = map(_with_host_bits, ospfd.own_externals())
    # Ospfd keeps an LSA of type 5 for each of its own of type 7.
    strays = in_nssa - external
    if external:
        redistributed = {
            str(route.prefix)
            for route in ospfd.router.facts.table(4)
            if passes(process.policy, sources.get(process.source_of(route), ()), route)
        }
        strays |= external - redistributed - translatable(ospfd)
    return sorted(f"{prefix} {ospfd.router.frr.pids.get(ospfd.name)}" for prefix in strays)


def _with_host_bits(lsas: list[dict[str, Any]]) -> set[str]:
    live = (lsa for lsa in lsas if lsa["lsaAge"] < MAX_AGE)
    return {lsa["route"] for lsa in live if not lsa["route"].startswith(f"{lsa['lsId']}/")}
