"""What ospfd knows of its interfaces and neighbours, in IOS's terms."""

from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import Any

from orchestrator.ios.command import Args
from orchestrator.ios.features.ospf.process import ROUTER
from orchestrator.ios.tree import Entry
from orchestrator.router.device import Router
from orchestrator.router.features.ospf.links import LOOPBACK, Link, links
from orchestrator.router.features.ospf.table import OSPFD

_ROLES = {"DR": "DR", "Backup": "BDR", "BDR": "BDR", "DROther": "DROTHER"}
_STATES = _ROLES | {
    "Waiting": "WAITING",
    "Point-To-Point": "POINT_TO_POINT",
    "PointToPoint": "POINT_TO_POINT",
}
_BRIEF = {
    "DROTHER": "DROTH",
    "WAITING": "WAIT",
    "POINT_TO_POINT": "P2P",
    "POINT_TO_MULTIPOINT": "P2MP",
    "LOOPBACK": "LOOP",
}
NO_ADDRESS = "0.0.0.0"


@dataclass(frozen=True)
class Neighbour:
    id: str
    priority: int
    state: str
    role: str
    dead_seconds: float
    address: str
    interface: str
    area: int
    up_seconds: float = 0
    changes: int = 0
    dr: str = NO_ADDRESS
    bdr: str = NO_ADDRESS
    options: int = 0

    @property
    def state_and_role(self) -> str:
        return f"{self.state}/{self.role}"


def process_of(router: Router, args: Args) -> Entry | None:
    """The process that a `show` command asks about."""
    process = router.config.one(ROUTER)
    return process if process and args.get("process") in (None, process.args["process"]) else None


def elects(link: Link | None) -> bool:
    return link is not None and link.network in ("broadcast", "non-broadcast")


def role_on(link: Link | None, role: str) -> str:
    return _ROLES.get(role, "DROTHER") if elects(link) else "  -"


def interface_state(router: Router, link: Link, frr_state: str) -> str:
    if not router.links.is_up(link.name):
        return "DOWN"
    if link.network == LOOPBACK or not elects(link):
        return link.network.upper().replace("-", "_")
    # Alone on its network, a passive interface would win the election.
    return "DR" if link.passive and link.priority else _STATES.get(frr_state, "DOWN")


def brief_state(state: str) -> str:
    return _BRIEF.get(state, state)


def area_number(text: str) -> int:
    word = text.split()[0]
    return int(IPv4Address(word)) if "." in word else int(word)


def interface_states(router: Router) -> dict[str, dict[str, Any]]:
    """By Linux's name."""
    found: dict[str, dict[str, Any]] = router.frr.json(OSPFD, "show ip ospf interface").get("interfaces", {})
    return found


def neighbours(router: Router) -> list[Neighbour]:
    by_name = {link.name: link for link in links(router.config)}
    found = []
    for router_id, adjacencies in (
        router.frr.json(OSPFD, "show ip ospf neighbor detail").get("neighbors", {}).items()
    ):
        for each in adjacencies:
            device = each["ifaceName"].partition(":")[0]
            name = router.links.name_of(device) or device.replace("VLINK", "OSPF_VL")
            state, _, role = each["nbrState"].partition("/")
            link = by_name.get(name)
            found.append(
                Neighbour(
                    router_id if router_id[0].isdigit() else "N/A",
                    each["nbrPriority"] if elects(link) else 0,
                    state.upper().replace("-", ""),
                    role_on(link, role),
                    each.get("routerDeadIntervalTimerDueMsec", 0) / 1000,
                    each["ifaceAddress"],
                    name,
                    area_number(each["areaId"]),
                    each.get("lastPrgrsvChangeMsec", 0) / 1000,
                    each.get("stateChangeCounter", 0),
                    each.get("routerDesignatedId", NO_ADDRESS),
                    each.get("routerDesignatedBackupId", NO_ADDRESS),
                    each.get("optionsCounter", 0),
                )
            )
    return sorted(found, key=lambda each: (each.interface, each.address))


def asked_for(found: list[Neighbour], args: Args) -> list[Neighbour]:
    return [
        each
        for each in found
        if args.get("interface", each.interface) == each.interface and str(args.get("id", each.id)) == each.id
    ]
