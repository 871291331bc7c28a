"""RIP's effect on the router."""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Network

from orchestrator.ios.features import rip as ios
from orchestrator.ios.features.igp.process import MAXIMUM_PATHS, is_passive
from orchestrator.ios.features.interface import Interface
from orchestrator.ios.features.keychain import keys_of
from orchestrator.ios.features.policy.prefix_list import PrefixRule, prefix_rules
from orchestrator.ios.tree import Entry
from orchestrator.router.feature import Feature
from orchestrator.router.features.policy.compiler import Policy
from orchestrator.router.features.policy.redistribution import Defaults, Redistribution, source_of
from orchestrator.router.features.rip.summaries import Summaries, sent_versions
from orchestrator.router.features.rip.table import INFINITY, RIPD, held
from orchestrator.router.frr import RESTART, Setting
from orchestrator.router.members import rip_members
from orchestrator.router.plan import Want, on_interface, stand_in, under
from orchestrator.router.rib import Route

_SHORTEST_TIMER = 5
_line = under(RIPD, "router rip")


def timers(process: Entry) -> dict[str, int]:
    usual = {"update": 30, "invalid": 180, "holddown": 180, "flush": 240}
    return {name: process.value(ios.TIMERS, name, seconds) for name, seconds in usual.items()}


def taken_versions(process: Entry, interface: Interface) -> list[int]:
    usual = [version] if (version := process.value(ios.VERSION, "version")) else [1, 2]
    return sorted(set(interface.entry.value(ios.RECEIVE, "versions", usual)))


class Rip(Feature):
    def plan(self) -> Iterator[Want]:
        process = self.router.config.one(ios.ROUTER)
        if process is None:
            return
        policy, members = Policy(self.router, RIPD), rip_members(self.router.config)
        quiet = [each for each in members if each.kind == "Loopback" or is_passive(process, each.name)]
        speaking = [
            each
            for each in members
            if each not in quiet or (each.kind != "Loopback" and process.has(ios.NEIGHBOR))
        ]
        device, summaries = self.router.links.device, Summaries(policy, process, speaking)
        # Filters first, so that nothing gets out before they are in place.
        lines = [
            *_options(process),
            *_distances(policy, process),
            *self._lists(policy, process),
            *(each for interface in members for each in self._interface(process, interface)),
            *(
                each
                for interface in members
                for each in self._outbound(policy, process, interface, summaries)
            ),
            *summaries.settings(),
            *(_line(f"passive-interface {device(each.name)}") for each in quiet),
            *(_line(f"network {device(each.name)}") for each in members),
            *_redistribution(policy, process),
        ]
        yield from policy.settings
        yield from lines

    def _lists(self, policy: Policy, process: Entry) -> Iterator[Setting]:
        def place(entry: Entry) -> str:
            return f" {self.router.links.device(name)}" if (name := entry.args.get("interface")) else ""

        for entry in process.all(ios.DISTRIBUTE_LIST):
            args = entry.args
            if "source" not in args and not {"prefix_list", "out", "interface"} <= set(args):
                which = (
                    policy.access_list(args["acl"])
                    if "acl" in args
                    else f"prefix {policy.prefix_list(args['prefix_list'])}"
                )
                yield _line(f"distribute-list {which} {'in' if 'in' in args else 'out'}{place(entry)}")
        for entry in process.all(ios.OFFSET):
            args = entry.args
            name = policy.access_list(args["acl"]) if args["acl"] != "0" else policy.access_list("")
            # Inbound, ripd adds the offset in place of the hop.
            offset = min(args["offset"] + (args["direction"] == "in"), INFINITY)
            yield _line(f"offset-list {name} {args['direction']} {offset}{place(entry)}")

    def _outbound(
        self, policy: Policy, process: Entry, interface: Interface, summaries: Summaries
    ) -> Iterator[Setting]:
        """An interface has one outbound prefix list, for its summaries and for the user's."""
        lists = (entry.args for entry in process.all(ios.DISTRIBUTE_LIST) if "out" in entry.args)
        name = next(
            (args.get("prefix_list") for args in lists if args.get("interface") == interface.name), None
        )
        own = prefix_rules(self.router.config, name, 4) if name else []
        if (first := summaries.held_back(interface)) or own:
            rules = first + (own or [PrefixRule(True, IPv4Network("0.0.0.0/0"), le=32)])
            device = self.router.links.device(interface.name)
            yield _line(
                f"distribute-list prefix {policy.prefixes(rules, 4)} out {device}", slot=f"out {device}"
            )

    def _interface(self, process: Entry, interface: Interface) -> Iterator[Setting]:
        line, entry = on_interface(self.router.links, RIPD, interface.name), interface.entry
        for way, versions in (("send", sent_versions), ("receive", taken_versions)):
            yield line(f"ip rip {way} version {' '.join(map(str, versions(process, interface)))}", slot=way)
        if entry.denies(ios.SPLIT_HORIZON):
            yield line("no ip rip split-horizon")
        if entry.has(ios.BROADCAST):
            yield line("ip rip v2-broadcast")
        if keys := keys_of(self.router.config, entry.value(ios.KEY_CHAIN, "chain", "")):
            chain = stand_in(keys)
            yield Setting(RIPD, (), f"key chain {chain}", late=True)
            for key in keys:
                block = (f"key chain {chain}", f"key {key.number % 256}")
                yield Setting(RIPD, block, f"key-string {stand_in(key.text[:16], length=15)}", late=True)
            mode = "md5 auth-length rfc" if entry.value(ios.AUTHENTICATION, "mode") == "md5" else "text"
            yield line(f"ip rip authentication mode {mode}", "no ip rip authentication mode")
            yield line(f"ip rip authentication key-chain {chain}")

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        """Ripd counts the hop when a route arrives, and IOS when it leaves."""
        return [replace(each, metric=each.metric - 1) if each.protocol == "rip" else each for each in routes]

    def fingerprint(self) -> object:
        return [(str(route.prefix), route.metric) for route in held(self.router) if route.metric < INFINITY]


def _options(process: Entry) -> Iterator[Setting]:
    seconds = timers(process)
    values = (
        seconds["update"],
        min(seconds["invalid"], seconds["flush"]),
        seconds["flush"] - seconds["invalid"],
    )
    yield _line(
        "timers basic {} {} {}".format(*(max(each, _SHORTEST_TIMER) for each in values)), slot="timers"
    )
    yield _line(f"version {process.value(ios.VERSION, 'version', 1)}", slot="version")
    if process.value(MAXIMUM_PATHS, "paths") != 1:
        yield _line("allow-ecmp")
    if process.has(ios.DEFAULT_ROUTE):
        yield _line("default-information originate")
    yield from (_line(entry.text) for entry in process.all(ios.NEIGHBOR))


def _distances(policy: Policy, process: Entry) -> Iterator[Setting]:
    if distance := process.value(ios.DISTANCE, "distance"):
        yield _line(f"distance {distance}", RESTART)
    for args in (entry.args for entry in process.all(ios.SOURCE_DISTANCE)):
        sources = IPv4Network((args["address"], 32 - int(args["wildcard"]).bit_length()), strict=False)
        only = f" {policy.access_list(args['acl'])}" if "acl" in args else ""
        yield _line(f"distance {args['distance']} {sources}{only}", RESTART)


def _redistribution(policy: Policy, process: Entry) -> Iterator[Setting]:
    def defaults(entry: Entry) -> Defaults:
        """Only static and connected routes have a metric without being given one."""
        source = source_of(entry)
        usual = process.value(ios.DEFAULT_METRIC, "metric", 1 if source == "static" else None)
        return {"metric": entry.args.get("metric", 1 if source == "connected" else usual)}

    by_source = tuple(entry for entry in process.all(ios.DISTRIBUTE_LIST) if "source" in entry.args)
    for source, rules in (
        Redistribution(policy, 4, defaults, by_source, counts_from_one=True)
        .rules(process.all(ios.REDISTRIBUTE))
        .items()
    ):
        yield _line(f"redistribute {source} route-map {policy.define(rules)}", f"no redistribute {source}")


FEATURE = Rip
