"""The areas that a border router sends no summaries into: by `no-summary`, or until a neighbour is back.

While it is away from an area, ospfd may drop its summaries and then number them from the start. In the
exchange of databases it takes two LSAs with one number for the same, so the area would keep the old one.
Flooding does tell them apart.
"""

from collections.abc import Collection, Iterator

from orchestrator.ios.features.ospf import area
from orchestrator.router.features.ospf.daemon import Ospfd
from orchestrator.router.features.ospf.shared import Process
from orchestrator.router.features.ospf.state import area_number
from orchestrator.router.features.policy.lists import content_name
from orchestrator.router.frr import Setting


def deserted(ospfd: Ospfd, attached: Collection[int]) -> list[int]:
    """A border router's areas that have had a full neighbour, and have none now."""
    if len(attached) < 2:
        return []

    def read() -> list[str]:
        areas = ospfd.show().get("areas", {})
        return [name for name, each in areas.items() if each.get("nbrFullAdjacentCounter")]

    facts, key = ospfd.router.facts, f"{ospfd.name} joined areas"
    former = map(area_number, facts.former(key, set(facts.watch(key, read))))
    return [number for number in former if number in attached]


def settings(process: Process, waiting: Collection[int]) -> Iterator[Setting]:
    """By import lists, since FRR 10 cannot take `no-summary` from an NSSA without ending it."""
    block = process.block
    # A range must see its networks, or its discard route would go.
    ranges = dict.fromkeys(f"permit {area.prefix_of(entry.parsed)}" for entry in block.all(area.RANGE))
    lists: dict[int, tuple[str, ...]] = dict.fromkeys(waiting, (*ranges, "deny any"))
    closed = (entry for entry in block.all(area.STUB, area.NSSA) if "no-summary" in entry.args)
    lists |= {entry.args["area"]: ("deny any",) for entry in closed}
    for number, entries in lists.items():
        head = f"access-list {(name := content_name(entries))}"
        for sequence, entry in enumerate(entries, 1):
            yield Setting(process.daemon, (), f"{head} seq {sequence} {entry}", late=True)
        yield process.line(f"area {number} import-list {name}", basis=process.kind(number))
