"""The settings that ospfd and ospf6d take in the same way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address

from orchestrator.ios.command import Command
from orchestrator.ios.features.igp.process import DEFAULT_PATHS, MAXIMUM_PATHS
from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios
from orchestrator.ios.features.policy.clauses import SET_METRIC, SET_METRIC_TYPE
from orchestrator.ios.features.policy.prefix_list import PrefixRule
from orchestrator.ios.tree import Block, Entry
from orchestrator.router.daemon import daemon_name
from orchestrator.router.features.ospf.carried import carried
from orchestrator.router.features.ospf.condition import satisfied_clause
from orchestrator.router.features.ospf.links import Link
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.lists import EVERYTHING
from orchestrator.router.features.policy.redistribution import (
    Defaults,
    Redistribution,
    filter_rules,
    frr_source,
    source_of,
    then,
)
from orchestrator.router.frr import RESTART, ZEBRA, Setting
from orchestrator.router.instance import Router
from orchestrator.router.plan import under
from orchestrator.router.rib import Route

# The rules for what is redistributed, by FRR's name for the source.
Sources = dict[str, list[Rule]]


@dataclass(frozen=True)
class Dialect:
    version: int
    daemon: str
    # FRR's word for the protocol.
    word: str
    redistribute: Command
    distribute_list: Command
    range: Command

    @property
    def family(self) -> str:
        return "ip" if self.version == 4 else "ipv6"


def external_defaults(process: Block, entry: Entry) -> Defaults:
    source = source_of(entry)
    usual = (
        20
        if source == "connected"
        else process.value(ios.DEFAULT_METRIC, "metric", 1 if source == "bgp" else 20)
    )
    return {
        "metric": entry.args.get("metric", usual),
        "metric-type": f"type-{entry.args.get('metric-type', 2)}",
        "tag": entry.args.get("tag") or None,
    }


class Process:
    """Collects the settings under `router ospf` or `router ospf6`."""

    def __init__(self, router: Router, dialect: Dialect, block: Block, instance: int = 0) -> None:
        self.router, self.dialect, self.block, self.instance = router, dialect, block, instance
        self.daemon = daemon_name(dialect.daemon, instance)
        # What FRR's commands call the process.
        self.word = f"{dialect.word} {instance}" if instance else dialect.word
        self.policy = Policy(router, self.daemon)
        self.line = under(self.daemon, f"router {self.word}")

    def start(self, router_id: IPv4Address) -> Iterator[Setting]:
        block, word = self.block, self.dialect.word
        yield self.line(f"{word} router-id {router_id}", RESTART)
        if timers := block.one(ios.SPF_TIMERS):
            yield self.line("timers throttle spf {delay} {hold} {most}".format_map(timers.args))
        yield from (distances := list(self._distances()))
        # Sent again, this line has ospfd install its routes anew.
        paths = block.value(MAXIMUM_PATHS, "paths", DEFAULT_PATHS)
        yield self.line(f"maximum-paths {paths}", "no maximum-paths", slot="paths", basis=repr(distances))

    def _distances(self) -> Iterator[Setting]:
        live, head = self.dialect.version == 4, f"distance {self.dialect.word}"
        if distance := self.block.value(ios.DISTANCE, "distance"):
            yield self.line(f"distance {distance}", None if live else RESTART)
        if distances := self.block.one(ios.DISTANCES):
            by_type = (f"{key} {value}" for key, value in distances.args.items() if value is not True)
            if words := " ".join(by_type):
                yield self.line(f"{head} {words}", f"no {head}" if live else RESTART)

    def kind(self, number: int) -> str:
        """An area's type, in FRR's words. Each of the area's lines rests on it, so all go and come again."""
        entry = area.of_area(self.block, area.STUB, number) or area.of_area(self.block, area.NSSA, number)
        return entry.key[2] if entry else ""

    def areas(
        self, links: Sequence[Link] = (), usual_cost: Callable[[Entry], int | None] = lambda entry: None
    ) -> Iterator[Setting]:
        for entry in self.block.all(self.dialect.range):
            number, cost = entry.args["area"], entry.args.get("cost", usual_cost(entry))
            head = f"area {number} range {area.prefix_of(entry.parsed)}"
            tail = (
                " not-advertise" if "not-advertise" in entry.args else "" if cost is None else f" cost {cost}"
            )
            yield self.line(head + tail, f"no {head}", basis=self.kind(number))
        for entry in self.block.all(area.FILTER_LIST):
            number, way = entry.args["area"], entry.args["direction"]
            name = self.policy.prefix_list(entry.args["prefix_list"], self.dialect.version)
            # Ospfd frees an area that has no interface, even for a moment, and its filters with it.
            members = [(link.name, link.addresses) for link in links if link.area == number]
            basis = f"{self.kind(number)} {members}"
            yield self.line(f"area {number} filter-list prefix {name} {way}", basis=basis)

    def sources(self) -> Sources:
        block, dialect = self.block, self.dialect
        redistribution = Redistribution(
            self.policy,
            dialect.version,
            lambda entry: external_defaults(block, entry),
            tuple(block.all(dialect.distribute_list)),
            classful=dialect.version == 4,
            carried=lambda entry: carried(self.router, block, entry) if dialect.version == 4 else None,
        )
        return redistribution.rules(block.all(dialect.redistribute))

    def source_of(self, route: Route) -> str:
        """FRR's name for where a route of the table comes from. Empty if it cannot be redistributed."""
        if route.protocol == "ospf" and route.discards:
            return "kernel"
        if route.protocol == "local" or (route.protocol, route.process) == ("ospf", self.instance):
            return ""
        return frr_source(self.router.config, route.protocol, route.process, self.dialect.version)

    def externals(self, sources: Sources, basis: str = "") -> Iterator[Setting]:
        dialect = self.dialect
        basis += self._handovers(set(sources))
        for source, rules in sources.items():
            head, name = f"redistribute {source}", self.policy.define(rules)
            # A map that follows the routes is swapped in place, or each change would withdraw them all.
            slot = head if dialect.version == 4 and source.startswith(("bgp", "ospf")) else ""
            yield self.line(f"{head} route-map {name}", f"no {head}", slot=slot, basis=basis)
            if dialect.version == 4:
                # A route that comes while the line is undone gets no map. This has ospfd look at each again.
                yield self.line(f"{head} route-map {name}", "", basis=f"{basis} again")

    def _handovers(self, sources: set[str]) -> str:
        """Changes as a prefix passes between another process and a third source. Ospfd would keep both."""
        if len(sources) < 2 or not any(each.startswith("ospf ") for each in sources):
            return ""
        facts, key = self.router.facts, f"{self.daemon} handovers"

        def read() -> list[str]:
            named = (
                (each.prefix, f"{each.protocol} {each.process or ''}".strip()) for each in facts.table(4)
            )
            return [str(facts.moves(key, {prefix: source for prefix, source in named if source in sources}))]

        return facts.watch(key, read)[0]

    def _has_default_from_another(self) -> bool:
        """Ospfd overlooks the default route of another process."""
        return bool(self.instance) and self._has_default(
            "default", lambda route: route.process not in (0, self.instance)
        )

    def _has_learned_default(self) -> bool:
        """Ospfd would take that route as a reason to renew its own stale LSA, when one comes back to it."""
        return self.dialect.version == 4 and self._has_default(
            "learned default", lambda route: (route.protocol, route.process) == ("ospf", self.instance)
        )

    def _has_default(self, key: str, fits: Callable[[Route], bool]) -> bool:
        facts = self.router.facts

        def read() -> list[str]:
            return [str(each.prefix) for each in facts.table(4) if not each.prefix.prefixlen and fits(each)]

        return bool(facts.watch(f"{self.daemon} {key}", read))

    def default_route(self, entry: Entry | None, basis: str = "") -> Iterator[Setting]:
        if entry is None:
            return
        args, always = entry.args, "always" in entry.args or self._has_default_from_another()
        values = {"metric": args.get("metric", 1), "metric-type": args.get("metric-type", 2)}
        if "route-map" in args:
            if (
                clause := satisfied_clause(
                    self.router, args["route-map"], self.dialect.version, self.instance
                )
            ) is None:
                return
            always = True
            values["metric"] = str(clause.entry.value(SET_METRIC, "metric", values["metric"])).lstrip("+-")
            values["metric-type"] = str(clause.entry.value(SET_METRIC_TYPE, "type", values["metric-type"]))[
                -1
            ]
        if not always and self._has_learned_default():
            return
        words = " ".join(f"{name} {value}" for name, value in values.items())
        head = "default-information originate"
        yield self.line(f"{head}{' always' if always else ''} {words}", f"no {head}", basis=basis)

    def inbound(self, policy: Policy, own_copies: list[str]) -> list[Rule]:
        """Zebra's rules for the process's routes; none if all may pass.

        `distribute-list in` keeps routes out of the table, as is a loopback's route to itself.
        """
        dialect = self.dialect
        inbound = [entry for entry in self.block.all(dialect.distribute_list) if "in" in entry.args]
        general = next((entry for entry in inbound if "interface" not in entry.args), None)
        last = filter_rules(policy, general, dialect.version) if general else [Rule()]
        rules = [Rule(False, (f"match interface {device}",)) for device in own_copies]
        # A router that always gives the default route takes none, or two such would make a loop.
        if self.block.value(ios.DEFAULT_ROUTE, "always"):
            default = PrefixRule(True, EVERYTHING[dialect.version])
            rules.append(Rule(False, (policy.match_prefixes([default], dialect.version),)))
        for entry in inbound:
            if name := entry.args.get("interface"):
                both = then(policy, filter_rules(policy, entry, dialect.version), last)
                rules.append(
                    Rule(
                        matches=(f"match interface {self.router.links.device(name)}",),
                        call=policy.define(both),
                    )
                )
        # A route map with no clause denies all.
        return [*rules, *(last or [Rule(permit=False)])] if rules or general else []


def filter_settings(dialect: Dialect, policy: Policy, rules: list[Rule]) -> Iterator[Setting]:
    """Zebra has one filter for a protocol, however many processes that has."""
    if rules:
        head = f"{dialect.family} protocol {dialect.word}"
        line = f"{head} route-map {policy.define(rules)}"
        yield from policy.settings
        yield Setting(ZEBRA, (), line, f"no {head}", slot=head)
