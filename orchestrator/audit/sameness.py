"""Shows that a changed solution behaves as the solution does, so that no testcase could tell them apart."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.changes import changes, outline
from orchestrator.evaluation.claims.choosing import Knowledge, choose
from orchestrator.evaluation.claims.cuts import Cuts, cuts_of, cuts_of_config
from orchestrator.evaluation.claims.space import Box
from orchestrator.evaluation.origin import Origin
from orchestrator.evaluation.routes import Route
from orchestrator.evaluation.tables import Tables
from orchestrator.evaluation.testcases import first_failure
from orchestrator.lab.protocol import Lab
from orchestrator.lab.provision.configs import provisioned_lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.addresses import dhcp_clients, known_configs
from orchestrator.task.claims import FlowClaim, Scope, TrafficClaim
from orchestrator.task.failures import Outage
from orchestrator.task.homes import Homes
from orchestrator.task.model import Task, Testcase
from orchestrator.task.sets import PROTOCOLS

Routes = set[tuple[str, Route]]

_ALL = {"0.0.0.0/0", "::/0"}
_CLIENT_PORTS = ("1024-65535",)
_TABLES = {"show ip route": "", "show ipv6 route": "\nipv6 ", "show ip bgp": "\nrouter bgp "}
# Of each claim in each outage. With all links up, every class is sent.
_MOST_CLASSES = 40
# Times that a link is failed, to find a state that both the solution and its neighbour can end in.
_RACES = 20
_QOS = ("class-map", "policy-map", "service-policy")
# Lines that can act on a packet only through the routing tables.
_ROUTING = re.compile(r"(ipv6 )?router |ip(v6)? (route|prefix-list|as-path|community-list) |route-map ")
_LIST = re.compile(r"ip(v6)? access-list ")
_LENDING = re.compile(r"^ip dhcp excluded-address .*|^ip dhcp pool .*\n network .*", re.MULTILINE)
_MAPS_FOR_PACKETS = re.compile(r"policy route-map |^ip nat .* route-map ", re.MULTILINE)


def routes_of(lab: Lab, task: Task) -> Routes:
    lab.settle()
    bench = Bench(lab, task)
    tables = Tables(bench)
    return {
        (router, route)
        for router in task.topology.of_kind("router")
        for command, sign in _TABLES.items()
        if sign in bench.config(router)
        for route in tables.read(router, command)
    }


def _routes_during(lab: Lab, task: Task, outage: Outage) -> Routes:
    bench = Bench(lab, task)
    lab.settle()
    try:
        bench.set_links(outage, up=False)
        return routes_of(lab, task)
    finally:
        bench.set_links(outage, up=True, settle=False)


def _is_routing_alone(first: str, second: str) -> bool:
    before, after = outline(first), outline(second)
    changed = {change.path[0].text for change in changes(before, after)}
    lists = {head for head in changed if _LIST.match(head)}
    # A list acts through the lines that name it.
    names = {head.split()[-1] for head in lists}
    heads = (changed - lists) | {
        block.text
        for block in (*before.children, *after.children)
        if block.text not in lists and any(names & set(line.text.split()) for line in (block, *block.walk()))
    }
    steers = any(head.startswith("route-map") for head in heads) and _MAPS_FOR_PACKETS.search(first + second)
    return not steers and all(map(_ROUTING.match, heads))


def _lends_alike(first: str, second: str) -> bool:
    """A few clients cannot show all that a pool would lend."""
    return _LENDING.findall(first) == _LENDING.findall(second)


def _boxes(cuts: Cuts) -> Iterator[Box]:
    return (cut.box for own in cuts.of.values() for cut in own)


def _hosts_apart(task: Task, homes: Homes) -> tuple[str, ...]:
    """Those that no LAN stands for: DHCP clients, and hosts that share a LAN over switch ports."""
    switches = any("switchport" in config for _, config in known_configs(task))
    sharing = Counter(home.own.network for home in homes.lans * switches)
    nodes = {home.node for home in homes.lans if sharing[home.own.network] > 1}
    nodes |= {client.node for client in dhcp_clients(task)}
    return tuple(host for host in task.topology.of_kind("host") if host in nodes)


class Sameness:
    """The same routes with all links up, and the same fate and path for all traffic in each tested state."""

    def __init__(self, task: Task, solved: Mapping[str, str], routes: Routes) -> None:
        self._solved, self.routes = solved, routes
        self._homes = Homes(task)
        self._lans = tuple(dict.fromkeys(str(home.own.network) for home in self._homes.lans))
        self._places = (*self._lans, *task.topology.of_kind("router"))
        self._hosts = _hosts_apart(task, self._homes)
        checks = (*task.testcases, *task.guards)
        self._outages = sorted(
            {each for check in checks for each in check.all_outages(task.topology) if each}
        )
        self._during: dict[Outage, list[Routes]] = {}
        self._lock = threading.Lock()
        asked = {"testcases": tuple(self._testcases(task)), "guards": (), "ground_truth_configs": ()}
        self._task = task.model_copy(update={"format": 1, "startup_configs": dict(solved), **asked})
        of_clients = tuple(self._testcases(task, _CLIENT_PORTS))
        self._task_of_clients = self._task.model_copy(update={"testcases": of_clients})
        self._origin = Origin(self._task, LabSettings(), solved)

    def routes_alike(
        self, lab: Lab, configs: Mapping[str, str], likeliest: Sequence[Outage], *, racing: bool = False
    ) -> bool:
        """Whether only routing changed, and no route did in any tested state. That needs no packets.

        If `racing`, an outage that ends otherwise is tried again.
        """
        if not all(_is_routing_alone(self._solved[device], text) for device, text in configs.items()):
            return False
        if routes_of(lab, self._task) != self.routes:
            return False
        return all(
            _routes_during(lab, self._task, each) in self._solved_during(each)
            or (racing and self._can_end_alike(lab, each))
            for each in dict.fromkeys((*likeliest, *self._outages))
            if each
        )

    def _can_end_alike(self, lab: Lab, outage: Outage) -> bool:
        """Either side may have come to a rare state of a race between routers, so both go again."""
        known, seen = self._solved_during(outage), []
        with provisioned_lab(self._task, LabSettings()) as solved:
            for _ in range(_RACES):
                known.append(_routes_during(solved, self._task, outage))
                seen.append(_routes_during(lab, self._task, outage))
                if any(each in known for each in seen):
                    return True
        return False

    def _solved_during(self, outage: Outage) -> list[Routes]:
        with self._lock:
            if not self._during:
                with provisioned_lab(self._task, LabSettings()) as lab:
                    self._during = {each: [_routes_during(lab, self._task, each)] for each in self._outages}
            return self._during[outage]

    def difference(
        self, lab: Lab, configs: Mapping[str, str], likeliest: Sequence[Outage] = ()
    ) -> tuple[str, Outage] | None:
        """What was seen, with the links that were down."""
        if device := next((d for d in configs if not self._queues_alike(self._solved[d], configs[d])), None):
            return f"{device} classes or treats some traffic differently", ()
        if device := next((d for d in configs if not _lends_alike(self._solved[d], configs[d])), None):
            return f"{device} lends other addresses", ()
        for device, route in sorted(routes_of(lab, self._task) ^ self.routes, key=str):
            return f"{device} {'lacks' if (device, route) in self.routes else 'has'} {route}", ()
        task = self._task if self._source_ports_matter(configs) else self._task_of_clients
        if failure := first_failure(lab, task, self._origin, likeliest, most_in_an_outage=_MOST_CLASSES):
            return failure[0].seen.replace("before the change", "under the solution"), failure[1]
        return None

    def _source_ports_matter(self, configs: Mapping[str, str]) -> bool:
        """Past NAT, packets from a fixed port go almost one by one. So only a changed port calls for them."""
        before, after = (cuts_of(tuple(each.values())) for each in (self._solved, configs))
        changed = set(_boxes(before)) ^ set(_boxes(after))
        return not before.translates or any(box.port or box.source_port for box in changed)

    def _testcases(self, task: Task, source_port: tuple[str, ...] = ()) -> Iterator[Testcase]:
        def unchanged(scope: Scope) -> TrafficClaim:
            keys = {key: getattr(scope, key) for key in ("source", "to", "sender", "receiver", "stand_in")}
            keys |= {"protocol": PROTOCOLS, "source_port": source_port} if source_port else {}
            # Every port of every address would be too many.
            if _ALL.intersection((*scope.source, *scope.to)):
                keys |= {"protocol": scope.protocols, "port": scope.port}
            return TrafficClaim.model_construct(**keys, expect="unchanged", same_path=True)

        checks = (*task.testcases, *task.guards)
        # They have the routers, forged sources and translated targets that the task cares about.
        named = [scope for check in checks for scope in check.scopes()]
        scopes = [scope for scope in named if scope.sender or scope.receiver]
        places = (*self._hosts, *self._lans)
        between_lans = [Scope.model_construct(source=places, to=places)] * (len(places) > 1)
        everything = between_lans or [Scope.model_construct(source=self._places, to=self._places)]
        yield Testcase.model_construct(traffic=tuple(dict.fromkeys(map(unchanged, (*everything, *named)))))
        barred = [
            each for each in named if getattr(each, "expect", "") == "blocked" and "tcp" in each.protocols
        ]
        acks = {"protocol": ("tcp",), "port": (), "same_path": False, "one_way": True, "and_acks": True}
        if claims := tuple(dict.fromkeys(unchanged(each).model_copy(update=acks) for each in barred)):
            yield Testcase.model_construct(traffic=claims)
        if self._outages and (claims := tuple(dict.fromkeys(map(unchanged, (*between_lans, *scopes))))):
            entries = tuple(tuple(map(str, outage)) for outage in self._outages)
            yield Testcase.model_construct(traffic=claims, each_link_down=entries)

    def _queues_alike(self, first: str, second: str) -> bool:
        """A rate shows only under load. So the policies must be the same, and their lists answer alike."""
        if first == second or not any(word in first + second for word in _QOS):
            return True
        changed = [node.text for change in changes(outline(first), outline(second)) for node in change.path]
        if any(text.startswith(_QOS) for text in changed):
            return False
        one, other = cuts_of_config(first), cuts_of_config(second)
        both = replace(one, of={version: one.of[version] + other.of[version] for version in one.of})
        flow = FlowClaim.model_construct(source=self._places, to=self._places)
        for choice in choose(self._task, self._homes, flow, Knowledge(both))[0]:
            lists = [each for each in choice.treatment if isinstance(each, tuple)]
            if {name for text, name in lists if text == first} != {
                name for text, name in lists if text == second
            }:
                return False
        return True
