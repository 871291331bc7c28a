"""Shows that a changed solution behaves as the solution does, so that no testcase could tell them apart."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from orchestrator.evaluation.bench import Bench
from orchestrator.evaluation.changes import changes, outline
from orchestrator.evaluation.claims.choosing import Knowledge, choose
from orchestrator.evaluation.claims.cuts import cuts_of_config
from orchestrator.evaluation.origin import Origin
from orchestrator.evaluation.routes import Route
from orchestrator.evaluation.tables import Tables
from orchestrator.evaluation.testcases import first_failure
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.claims import FlowClaim, Scope, TrafficClaim
from orchestrator.task.homes import Homes
from orchestrator.task.model import Task, Testcase

Routes = set[tuple[str, Route]]

_TABLES = {"show ip route": "", "show ipv6 route": "\nipv6 ", "show ip bgp": "\nrouter bgp "}
_QOS = ("class-map", "policy-map", "service-policy")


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


class Sameness:
    """The same routes with all links up, and the same fate and path for all traffic in each tested state."""

    def __init__(self, task: Task, solved: Mapping[str, str], routes: Routes) -> None:
        self._solved, self.routes = solved, routes
        self._homes = Homes(task)
        self._lans = tuple(dict.fromkeys(str(home.own.network) for home in self._homes.lans))
        self._places = (*self._lans, *task.topology.of_kind("router"))
        asked = {"testcases": tuple(self._testcases(task)), "guards": (), "ground_truth_configs": ()}
        self._task = task.model_copy(update={"format": 1, "startup_configs": dict(solved), **asked})
        self._origin = Origin(self._task, LabSettings(), solved)

    def difference(self, lab: Lab, configs: Mapping[str, str]) -> str | None:
        if device := next((d for d in configs if not self._queues_alike(self._solved[d], configs[d])), None):
            return f"{device} classes or treats some traffic differently"
        for device, route in sorted(routes_of(lab, self._task) ^ self.routes, key=str):
            return f"{device} {'lacks' if (device, route) in self.routes else 'has'} {route}"
        if failure := first_failure(lab, self._task, self._origin):
            return failure[0].seen.replace("before the change", "under the solution")
        return None

    def _testcases(self, task: Task) -> Iterator[Testcase]:
        def unchanged(scope: Scope) -> TrafficClaim:
            keys = {key: getattr(scope, key) for key in ("source", "to", "sender", "receiver")}
            return TrafficClaim.model_construct(**keys, expect="unchanged", same_path=True)

        checks = (*task.testcases, *task.guards)
        # They have the routers, forged sources and translated targets that the task cares about.
        named = [scope for check in checks for scope in check.scopes()]
        scopes = [scope for scope in named if scope.sender or scope.receiver]
        between_lans = [Scope.model_construct(source=self._lans, to=self._lans)] * (len(self._lans) > 1)
        everything = between_lans or [Scope.model_construct(source=self._places, to=self._places)]
        yield Testcase.model_construct(traffic=tuple(dict.fromkeys(map(unchanged, (*everything, *named)))))
        outages = {outage for check in checks for outage in check.all_outages(task.topology) if outage}
        if outages and (claims := tuple(dict.fromkeys(map(unchanged, (*between_lans, *scopes))))):
            entries = tuple(tuple(map(str, outage)) for outage in sorted(outages))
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
