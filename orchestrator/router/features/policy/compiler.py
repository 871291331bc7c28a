"""Route maps as FRR's, with IOS's meaning."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from orchestrator.ios.features.interface import NULL
from orchestrator.ios.features.policy import clauses as ios
from orchestrator.ios.features.policy.prefix_list import PrefixRule, permits, prefix_rules
from orchestrator.ios.features.policy.route_map import Clause, clauses
from orchestrator.ios.tree import Entry
from orchestrator.router.features.policy.acls import source_rules
from orchestrator.router.features.policy.lists import FAMILY, Lists, action, content_name
from orchestrator.router.features.policy.matches import IN_TABLE, has_type, route_types, table_test
from orchestrator.router.features.policy.sets import set_lines
from orchestrator.router.instance import Router
from orchestrator.router.limits import MOST_POLICY_LINES, require_within
from orchestrator.router.rib import Route

BGPD = "bgpd"
_ATTRIBUTES = (ios.MATCH_PREFERENCE, ios.MATCH_AS_PATH, ios.MATCH_COMMUNITY, ios.MATCH_EXTENDED)
_PROTOCOLS6 = {"ospf": "ospf6", "rip": "ripng"}


@dataclass(frozen=True)
class Rule:
    """A clause of an FRR route map."""

    permit: bool = True
    matches: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    # A map that a matching route goes through next, and that may still deny it.
    call: str | None = None


def _without_attributes(clause: Clause) -> Clause:
    if not clause.entry.all(*_ATTRIBUTES):
        return clause
    entry = clause.entry.copy()
    entry.discard(entry.all(*_ATTRIBUTES))
    return Clause(entry)


class Policy(Lists):
    # The routes that the maps judge, where those are not the routing table's, and whose they are.
    candidates: tuple[str, Callable[[], list[Route]]] | None = None

    def __init__(self, router: Router, daemon: str) -> None:
        super().__init__(router, daemon)
        self.maps: dict[str, Sequence[Rule]] = {}

    def route_map(self, name: str, version: int = 4) -> str:
        """As on IOS, one that is not defined denies all."""
        return self.define(self.rules(name, version))

    def rules(self, name: str, version: int = 4, *, of_bgp: bool = True) -> list[Rule]:
        """For routes that do not come from BGP, IOS passes over the matches on BGP's attributes."""
        chain = clauses(self.router.config, name)
        return self._rules(chain if of_bgp else list(map(_without_attributes, chain)), version, {})

    def define(self, rules: Sequence[Rule]) -> str:
        name = content_name(tuple(rules))
        if not self._is_new(name):
            return name
        self.maps[name] = tuple(rules)
        # FRR 10.3 passes over the first clause of a map that has no index, so that clause is there twice.
        for sequence, rule in enumerate([*rules[:1], *rules] or [Rule(permit=False)], 1):
            head = f"route-map {name} {action(rule.permit)} {sequence}"
            self._add((), head, f"no route-map {name}" if sequence == 1 else "")
            for line in (*rule.matches, *rule.sets, *([f"call {rule.call}"] if rule.call else [])):
                self._add((head,), line)
        # FRR's index of a map by prefix goes stale when a list changes under it.
        self._add((), f"no route-map {name} optimization")
        return name

    def match_acl(self, name: str, version: int = 4) -> str:
        if version == 4:
            return f"match ip address {self.access_list(name)}"
        return self.match_prefixes(source_rules(self.router.config, name), 6)

    def match_prefix_list(self, name: str, version: int = 4) -> str:
        return self._match_list(self.prefix_list(name, version), version)

    def match_prefixes(self, rules: list[PrefixRule], version: int = 4) -> str:
        return self._match_list(self.prefixes(rules, version), version)

    def match_routes(self, key: str, test: Callable[[Route], bool], version: int = 4) -> str:
        """Matches the prefixes whose route in the routing table passes a test. `key` says which test."""
        facts = self.router.facts
        owner, table = self.candidates or ("", lambda: facts.table(version))
        key = f"{owner} {key}" if owner else key
        return self.match_live(key, lambda: [str(route.prefix) for route in table() if test(route)], version)

    def match_live(self, key: str, read: Callable[[], list[str]], version: int = 4) -> str:
        return self._match_list(self.live_list(key, read, version), version)

    def _match_list(self, name: str, version: int) -> str:
        return f"match {FAMILY[version]} address prefix-list {name}"

    def _rules(self, chain: list[Clause], version: int, rests: dict[int, str]) -> list[Rule]:
        rules = []
        for clause in chain:
            sets = tuple(set_lines(self, clause.entry, version)) if clause.permit else ()
            call = None
            if clause.permit and (jump := clause.entry.one(ios.CONTINUE)):
                start = jump.args.get("sequence", clause.sequence + 1)
                if start not in rests:
                    # A route that has matched once is not dropped for matching nothing more.
                    later = self._rules([each for each in chain if each.sequence >= start], version, rests)
                    rests[start] = self.define([*later, Rule()])
                call = rests[start]
            # IOS takes any of a line's values, and FRR only one value to a line.
            for matches in product(*self._conditions(clause, version)):
                rules.append(Rule(clause.permit, matches, sets, call))
                require_within(len(rules), MOST_POLICY_LINES, "lines of routing policy")
        return rules

    def _conditions(self, clause: Clause, version: int) -> list[list[str]]:
        """All must hold, each in any one of its ways."""
        entry = clause.entry
        native = [self._native(line, version) for line in entry.all(*ios.MATCHES)]
        conditions = [ways for ways in native if ways]
        by_acl = [self.match_acl(name, version) for name in clause.acls(version)]
        by_list = [self.match_prefix_list(name, version) for name in clause.prefix_lists(version)]
        looked_up = [line for line, ways in zip(entry.all(*ios.MATCHES), native, strict=True) if ways is None]
        if not looked_up:
            return [ways for ways in (*conditions, by_acl + by_list) if ways]
        return [*conditions, *self._looked_up(clause, looked_up, by_acl, version)]

    def _native(self, line: Entry, version: int) -> list[str] | None:
        """None if this daemon cannot make the match; empty if it is made elsewhere or does not apply."""
        command, args, daemon = line.command, line.args, self.daemon
        if command in _ATTRIBUTES:
            return list(self._attribute(line)) if daemon == BGPD else None
        if command in (*ios.MATCH_NEXT_HOP.values(), *ios.MATCH_SOURCE.values()):
            return self._by_address(line) if version == 4 else []
        if command is ios.MATCH_INTERFACE and daemon != "isisd" and NULL not in args["interfaces"]:
            return [f"match interface {self.router.links.device(name)}" for name in args["interfaces"]]
        if command is ios.MATCH_TAG and all(args["values"]):
            return [f"match tag {tag}" for tag in args["values"]]
        if command is ios.MATCH_METRIC and daemon == BGPD:
            return [f"match metric {metric}" for metric in args["values"]]
        if command is ios.MATCH_PROTOCOL and daemon == "zebra":
            names = _PROTOCOLS6 if version == 6 else {}
            return [f"match source-protocol {names.get(each, each)}" for each in args["protocols"]]
        if command is ios.MATCH_ROUTE_TYPE and daemon == BGPD and args["types"] == ["local"]:
            return ["match peer local"]
        return None if command in (*IN_TABLE, ios.MATCH_ROUTE_TYPE) else []

    def _by_address(self, line: Entry) -> list[str]:
        what = line.tokens[2].text
        if what == "route-source" and self.daemon != BGPD:
            return []
        if "prefix-list" in line.args:
            return [f"match ip {what} prefix-list {self.prefix_list(name)}" for name in line.args["names"]]
        return [f"match ip {what} {self.access_list(name)}" for name in line.args["names"]]

    def _attribute(self, line: Entry) -> Iterator[str]:
        for value in line.args.get("names") or line.args["values"]:
            if line.command is ios.MATCH_AS_PATH:
                yield f"match as-path {self.as_path_list(value)}"
            elif line.command is ios.MATCH_COMMUNITY:
                exact = " exact-match" if "exact-match" in line.args else ""
                yield f"match community {self.community_list(value)}{exact}"
            elif line.command is ios.MATCH_EXTENDED:
                yield f"match extcommunity {self.extended_community_list(value)}"
            else:
                yield f"match local-preference {value}"

    def _looked_up(
        self, clause: Clause, lines: list[Entry], by_acl: list[str], version: int
    ) -> list[list[str]]:
        """One live list stands for all that is looked up, as a clause can match only one prefix list."""
        config = self.router.config
        tests = [
            table_test(each) for each in lines if each.command not in (*_ATTRIBUTES, ios.MATCH_ROUTE_TYPE)
        ]
        if types := route_types([line for line in lines if line.command is ios.MATCH_ROUTE_TYPE]):
            tests.append(lambda route: has_type(route, types))
        if attributes := [line for line in lines if line.command in _ATTRIBUTES]:
            tests.append(self._in_bgp_table(attributes, version))
        lists = [prefix_rules(config, name, version) for name in clause.prefix_lists(version)]
        lists += [source_rules(config, name) for name in clause.acls(6)] if version == 6 else []
        if lists:
            tests.append(lambda route: any(permits(rules, route.prefix) for rules in lists))
        key = repr(([line.text for line in lines], lists, clause.name))
        live = [self.match_routes(key, lambda route: all(test(route) for test in tests), version)]
        return [live, by_acl] if by_acl and version == 4 else [live]

    def _in_bgp_table(self, lines: list[Entry], version: int) -> Callable[[Route], bool]:
        bgp = Policy(self.router, BGPD)
        ways = [list(bgp._attribute(line)) for line in lines]
        name = bgp.define([Rule(matches=matches) for matches in product(*ways)])
        self.settings += bgp.settings
        matching = set(self.best_paths(name, version))
        return lambda route: str(route.prefix) in matching

    def best_paths(self, name: str, version: int) -> list[str]:
        """The prefixes whose best path one of bgpd's route maps permits, as a live fact."""

        def read() -> list[str]:
            table = self.router.frr.json(BGPD, f"show bgp ipv{version} unicast route-map {name}")
            found = table.get("routes", {}).items()
            return [prefix for prefix, paths in found if any(path.get("bestpath") for path in paths)]

        return self.router.facts.watch(f"{name} {version}", read)
