"""A `router ospf` block, and the ospfd that runs it."""

from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address
from typing import Any

from orchestrator.ios.features.ospf.process import ROUTER
from orchestrator.ios.tree import Entry
from orchestrator.router.daemon import daemon_name
from orchestrator.router.features.ospf.links import Link, links, router_id
from orchestrator.router.instance import Router
from orchestrator.router.members import ospf_instance

OSPFD = "ospfd"
MAX_AGE = 3600


@dataclass(frozen=True)
class Ospfd:
    """Good for one plan or one command."""

    router: Router
    block: Entry

    @property
    def number(self) -> int:
        return int(self.block.args["process"])

    @cached_property
    def instance(self) -> int:
        return ospf_instance(self.router.config, self.number)

    @property
    def name(self) -> str:
        return daemon_name(OSPFD, self.instance)

    @property
    def runs(self) -> bool:
        return self.name in self.router.frr.running

    @property
    def id(self) -> IPv4Address | None:
        return router_id(self.router.config, self.block)

    @cached_property
    def links(self) -> list[Link]:
        return links(self.router.config, self.block)

    def own_externals(self) -> tuple[list[Any], list[Any]]:
        """The LSAs of type 5 that it has originated, and those of type 7."""
        own = self.show("database self-originate")
        areas = own.get("areas", {}).values()
        type_7 = [lsa for area in areas for lsa in area.get("nssaExternalLinkStates", ())]
        # It lists each of the other routers' as an empty object.
        return list(filter(None, own.get("asExternalLinkStates", ()))), list(filter(None, type_7))

    def show(self, words: str = "") -> Any:
        return self.router.frr.json(self.name, f"show ip ospf {words}")


def ospfds(router: Router) -> list[Ospfd]:
    return [Ospfd(router, block) for block in router.config.all(ROUTER)]
