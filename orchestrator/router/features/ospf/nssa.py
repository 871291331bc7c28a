"""The default route of a stub or not-so-stubby area.

The ABR of an NSSA should advertise one only if told to, and as a type 7 LSA. FRR 8's always advertises a
summary LSA. So that summary carries a cost that says what it stands for, and routers read it back.
"""

from collections.abc import Collection, Iterator
from ipaddress import IPv4Address

from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf.process import DEFAULT_ROUTE, REDISTRIBUTE
from orchestrator.ios.tree import Block, Entry
from orchestrator.router.features.ospf.links import Link
from orchestrator.router.features.ospf.shared import Process
from orchestrator.router.frr import Setting

UNREACHABLE = 0xFFFFFF
# Above any real cost, type 1 below type 2; a step of a type 2 metric outweighs the path to the ABR.
_TYPE_1, _TYPE_2, _STEP = 1 << 22, 1 << 23, 1 << 16
_MOST = 100
_ORIGINATE = "default-information-originate"


def decode(cost: int) -> tuple[int, int] | None:
    """The metric type and the metric of the type 7 default that a summary's cost stands for, if any."""
    if cost >= _TYPE_2:
        # Still more is what `max-metric` gives a true summary.
        metric = (cost - _TYPE_2) // _STEP
        return (2, metric) if metric <= _MOST else None
    return (1, cost - _TYPE_1) if cost >= _TYPE_1 else None


def _encode(entry: Entry, cost: int) -> int:
    if "no-summary" in entry.args:
        return cost
    if _ORIGINATE not in entry.args:
        return UNREACHABLE
    metric = min(int(entry.args.get("metric", cost)), _MOST)
    return _TYPE_1 + metric if entry.args.get("metric-type") == 1 else _TYPE_2 + metric * _STEP


def default_costs(process: Process, deserted: Collection[int]) -> Iterator[Setting]:
    """For a border router alone: given a cost, any ospfd advertises the route."""
    for entry in process.block.all(area.STUB, area.NSSA):
        number = entry.args["area"]
        given = area.of_area(process.block, area.DEFAULT_COST, number)
        cost = given.args["cost"] if given else 1
        if entry.command is area.NSSA:
            cost = _encode(entry, cost)
        if number in deserted:
            # The route cannot be withheld. Any other cost has it flooded once a neighbour is back.
            cost ^= 1
        head = f"area {number} default-cost"
        yield process.line(f"{head} {cost}", slot=head, basis=process.kind(number))


def forwarding_addresses(process: Process) -> str:
    """Changes with the address that ospfd would put in a type 7 LSA, which it picks only as it makes one."""
    router, block = process.router, process.block
    areas = {str(IPv4Address(entry.args["area"])) for entry in block.all(area.NSSA)}
    gives = block.all(REDISTRIBUTE, DEFAULT_ROUTE) or block.value(area.NSSA, _ORIGINATE)
    if not areas or not gives:
        return ""

    def read() -> list[str]:
        found = router.frr.json(process.daemon, "show ip ospf interface").get("interfaces", {})
        return [
            f"{device} {each.get('ipAddress')}"
            for device, each in sorted(found.items())
            if each.get("ifUp")
            and each.get("state") != "Down"
            and each.get("area", "").split(" ")[0] in areas
        ]

    return repr(router.facts.watch(f"{process.daemon} NSSA interfaces", read))


def default_of_asbr(block: Block, members: list[Link]) -> Entry | None:
    """Inside an NSSA, a router passes on the default route that it has, as a type 7 LSA."""
    if any(link.area == 0 for link in members):
        return None
    return next((entry for entry in block.all(area.NSSA) if _ORIGINATE in entry.args), None)
