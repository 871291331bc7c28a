"""IS-IS's effect on the router."""

from collections.abc import Iterator
from dataclasses import replace

from orchestrator.ios.command import Command
from orchestrator.ios.features import isis as ios
from orchestrator.ios.features.interface import Interface
from orchestrator.ios.features.keychain import keys_of
from orchestrator.ios.tree import Block, Entry
from orchestrator.router.feature import Feature
from orchestrator.router.features.isis.database import ISISD, adjacencies, lsps
from orchestrator.router.features.isis.levels import (
    CODES,
    Advertised,
    at_level,
    is_silent,
    levels_of,
    metric_of,
    table_filter,
)
from orchestrator.router.features.isis.routes import level_routes
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.features.policy.lists import content_name
from orchestrator.router.frr import RESTART, Setting
from orchestrator.router.instance import Router
from orchestrator.router.members import isis_members
from orchestrator.router.plan import Want, on_interface, stand_in, under
from orchestrator.router.rib import Route

_TAG = "1"
_line = under(ISISD, f"router isis {_TAG}")
TYPES = {frozenset({1}): "level-1", frozenset({2}): "level-2-only", frozenset({1, 2}): "level-1-2"}
_PER_LEVEL = {
    "hello-interval": (ios.HELLO, 10),
    "hello-multiplier": (ios.MULTIPLIER, 3),
    "priority": (ios.PRIORITY, 64),
    "csnp-interval": (ios.CSNP, 10),
}


def is_point_to_point(interface: Interface) -> bool:
    return interface.is_point_to_point or interface.entry.has(ios.POINT_TO_POINT)


def link_value(interface: Interface, name: str, level: int) -> int:
    command, usual = _PER_LEVEL[name]
    entry = at_level(interface.entry, command, level)
    return int(entry.args["value"] if entry else usual)


class Isis(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._last_seen: dict[str, object] = {}

    def plan(self) -> Iterator[Want]:
        config = self.router.config
        process = config.one(ios.ROUTER)
        if process is None or not process.has(ios.NET):
            return
        policy = Policy(self.router, ISISD)
        lines: list[Want] = [*self._process(process)]
        for version in (4, 6):
            members = isis_members(config, version)
            speaking = (each for each in members if not is_silent(process, each))
            lines += [each for interface in speaking for each in self._link(process, interface, version)]
            lines += _advertised(Advertised(policy, process, version)) if members else []
            lines += table_filter(self.router, version) if members else []
        yield from map(_kept_if_map, policy.settings)
        yield from lines

    def _process(self, process: Entry) -> Iterator[Setting]:
        if self.router.chassis.hostname[0].isalnum():
            yield Setting(ISISD, (), f"hostname {self.router.chassis.hostname}", RESTART)
        yield _line(f"is-type {TYPES[frozenset(levels_of(process))]}", RESTART)
        style = process.value(ios.METRIC_STYLE, "style", "narrow")
        # Isisd routes IPv6 only if it reads wide metrics.
        both = style == "narrow" and isis_members(self.router.config, 6)
        yield _line(f"metric-style {'transition' if both else style}", RESTART)
        yield _line("lsp-gen-interval 5")
        family = process.one(ios.FAMILY)
        flags = {
            "set-overload-bit": process.has(ios.OVERLOAD),
            "attached-bit receive ignore": process.has(ios.IGNORE_ATTACHED),
            # Isisd's tables tell routers apart only by name, so the default one would confound them.
            "no hostname dynamic": process.denies(ios.HOSTNAME) or self.router.chassis.hostname == "Router",
            "topology ipv6-unicast": style == "wide" and family and family.has(ios.MULTI_TOPOLOGY),
        }
        yield from (_line(text, RESTART) for text, wanted in flags.items() if wanted)
        for level, scope in ((1, "area-password"), (2, "domain-password")):
            old = process.entries.get((scope,))
            if words := self._password(process, ios.AREA_MODE, ios.AREA_CHAIN, level, old):
                snp = old.args.get("snp") if old else "validate"
                yield _line(f"{scope} {words}{f' authenticate snp {snp}' if snp else ''}", RESTART)
        yield from (_line(entry.text, RESTART) for entry in process.all(ios.NET))

    def _password(
        self, block: Block, mode: Command, chain: Command, level: int, old: Entry | None
    ) -> str | None:
        """From a mode and a key chain, or else from the older command."""
        how, named = at_level(block, mode, level), at_level(block, chain, level)
        if how and named and (keys := keys_of(self.router.config, named.args["chain"])):
            return f"{'md5' if how.args['mode'] == 'md5' else 'clear'} {stand_in(keys[0].text)}"
        return f"clear {stand_in(old.args['secret'])}" if old else None

    def _link(self, process: Entry, interface: Interface, version: int) -> Iterator[Setting]:
        line, entry = on_interface(self.router.links, ISISD, interface.name), interface.entry
        levels = levels_of(process, interface)
        yield line(f"{'ip' if version == 4 else 'ipv6'} router isis {_TAG}", RESTART)
        yield line(f"isis circuit-type {TYPES[frozenset(levels)]}", RESTART)
        if is_point_to_point(interface):
            yield line("isis network point-to-point", RESTART)
        if entry.denies(ios.PADDING) or process.denies(ios.ALL_PADDING):
            yield line("no isis hello padding")
        for level in (1, 2):
            values = {name: link_value(interface, name, level) for name in _PER_LEVEL}
            for name, value in (values | {"metric": metric_of(process, interface, level)}).items():
                words = (
                    f"{value} level-{level}"
                    if name in ("priority", "csnp-interval")
                    else f"level-{level} {value}"
                )
                yield line(f"isis {name} {words}", slot=f"{name} {level}")
        passwords = (
            self._password(entry, ios.MODE, ios.CHAIN, n, at_level(entry, ios.PASSWORD, n)) for n in levels
        )
        if password := next(filter(None, passwords), None):
            yield line(f"isis password {password}", slot="password")

    def refine(self, routes: list[Route], version: int) -> list[Route]:
        if ISISD not in self.router.frr.running:
            return routes
        first = level_routes(self.router, 1, lsps(self.router))
        via = f"isis {self.router.config.value(ios.ROUTER, 'tag', '')}".strip()

        def typed(route: Route) -> Route:
            level = 1 if route.prefix in first else 2
            code = route.code if route.code == "i su" else CODES[version, level]
            return replace(route, code=code, kind=f"type level-{level}", known_via=via)

        return [typed(route) if route.protocol == "isis" else route for route in routes]

    def fingerprint(self) -> object:
        """The LSPs of a router that is cut off expire one by one, which changes nothing. So they stay."""
        states = [(each.interface, each.type, each.state) for each in adjacencies(self.router)]
        for lsp in lsps(self.router):
            content = lsp.flags, lsp.lines, sorted(map(str, lsp.struck))
            self._last_seen[f"{lsp.level} {lsp.system} {lsp.suffix}"] = content
        return states, self._last_seen


def _kept_if_map(setting: Setting) -> Setting:
    """Isisd 8.4 writes to the map of an earlier `redistribute` even once it is deleted, and then crashes."""
    return (
        replace(setting, undo="") if (*setting.context, setting.line)[0].startswith("route-map ") else setting
    )


def _advertised(advertised: Advertised) -> Iterator[Want]:
    policy, family = advertised.policy, f"ipv{advertised.version}"
    levels = levels_of(advertised.process)
    rules = {level: advertised.rules(level) for level in sorted(levels)}
    # Isisd does not look again when a list changes, so the map gets a new name.
    live = content_name([each.line for each in policy.settings if each.undo is None])
    mark = Rule(False, (f"description {live}",))
    for source in sorted({source for own in rules.values() for source in own}):
        for level, own in rules.items():
            head = f"redistribute {family} {source} level-{level}"
            name = policy.define([*own.get(source, ()), mark])
            # Isisd keeps the routes of a source that it no longer hears from, and would advertise them
            # again however stale. So it goes on listening, through a map that does not exist.
            yield _line(f"{head} route-map {name}", f"{head} route-map none", slot=head)
    yield from advertised.copies
    if 2 in levels and advertised.block.has(ios.DEFAULT_ROUTE):
        head = f"default-information originate {family} level-2"
        yield _line(f"{head} always", f"no {head}")


FEATURE = Isis
