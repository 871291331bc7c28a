"""`router ospf` and its interfaces, as ospfd's settings."""

from collections.abc import Callable, Iterator
from functools import partial
from ipaddress import IPv4Address

from orchestrator.ios.features.keychain import Key, plain_text
from orchestrator.ios.features.ospf import area
from orchestrator.ios.features.ospf import process as ios
from orchestrator.ios.tree import Block, Entry
from orchestrator.router.features.ospf import nssa, ranges, strays, summaries, withholding
from orchestrator.router.features.ospf.daemon import OSPFD, Ospfd
from orchestrator.router.features.ospf.links import (
    LOOPBACK,
    Authentication,
    Link,
    area_authentication,
    authentication,
    keyed,
)
from orchestrator.router.features.ospf.shared import Dialect, Process, filter_settings
from orchestrator.router.features.ospf.table import candidates
from orchestrator.router.features.ospf.translator import match_orphans, takeovers, translation
from orchestrator.router.features.policy.compiler import Policy, Rule
from orchestrator.router.frr import RESTART, ZEBRA, Setting
from orchestrator.router.instance import Router
from orchestrator.router.plan import Twin, Want, on_interface, twin_of, under

DIALECT = Dialect(4, OSPFD, "ospf", ios.REDISTRIBUTE, ios.DISTRIBUTE_LIST, area.RANGE)
_TIMERS = ("hello-interval", "retransmit-interval", "transmit-delay", "dead-interval")


def settings(ospfd: Ospfd, router_id: IPv4Address) -> Iterator[Want]:
    block, members = ospfd.block, ospfd.links
    process = Process(ospfd.router, DIALECT, block, ospfd.instance)
    summarised = summaries.Summaries(process, ospfd)
    sources = summarised.sources()
    # When these change, the external routes are withdrawn and given again.
    basis = repr(nssa.forwarding_addresses(process))
    # A change of an area's type flushes some of their LSAs.
    basis += repr([(number, process.kind(number)) for number in _typed_areas(block)])
    attached = {link.area for link in members} | ({0} if block.has(area.VIRTUAL_LINK) else set())
    taking_over = takeovers(process, router_id) if 0 in attached else {}
    # So does a change of its translator.
    basis += repr(taking_over)
    deserted = withholding.deserted(ospfd, attached)
    lines = [
        *process.start(router_id),
        *_options(process),
        *_area_types(process, attached),
        *withholding.settings(process, deserted),
        *(nssa.default_costs(process, deserted) if 0 in attached else ()),
        *translation(process, ospfd, taking_over),
        *ranges.settings(process, ospfd),
        *(each for link in members for each in _link(process, link)),
        *_neighbours(process),
        *(each for entry in block.all(area.VIRTUAL_LINK) for each in _virtual_link(process, entry)),
        *strays.settings(process, ospfd, sources),
        *summarised.discards(),
        *process.externals(sources, basis),
        *process.default_route(block.one(ios.DEFAULT_ROUTE) or nssa.default_of_asbr(block, members), basis),
    ]
    yield from process.policy.settings
    yield from lines


def table_filter(router: Router, running: list[Ospfd]) -> Iterator[Setting]:
    policy, rules = Policy(router, ZEBRA), list[Rule]()
    for ospfd in running:
        policy.candidates = ospfd.name, partial(candidates, ospfd)
        twins = [twin_of(router.links, link.name) for link in ospfd.links if _has_twin(link)]
        own = Process(router, DIALECT, ospfd.block, ospfd.instance).inbound(policy, twins)
        if (
            router.vrf
            and not ospfd.block.has(ios.VRF_LITE)
            and (foreign := _foreign_summaries(ospfd, policy))
        ):
            own = [foreign, *(own or [Rule()])]
        if ospfd.block.all(area.NSSA) and any(link.area == 0 for link in ospfd.links):
            own = [Rule(False, (match_orphans(ospfd, policy),)), *(own or [Rule()])]
        if rivals := summaries.rivals(ospfd, policy):
            own = [rivals, *(own or [Rule()])]
        if not ospfd.instance:
            rules = own
        elif own:
            # A route's interface tells its process.
            devices = [*(router.links.device(link.name) for link in ospfd.links), *twins]
            rules += [Rule(matches=(f"match interface {each}",), call=policy.define(own)) for each in devices]
    several = rules and running[0].instance
    yield from filter_settings(DIALECT, policy, [*rules, Rule()] if several else rules)


def _foreign_summaries(ospfd: Ospfd, policy: Policy) -> Rule | None:
    """In a VRF, IOS always takes itself for a border router, and reads only area 0's summaries."""
    if any(link.area == 0 for link in ospfd.links) or ospfd.block.has(area.VIRTUAL_LINK):
        return None
    return Rule(False, (policy.match_routes("summaries", lambda route: route.code == "O IA"),))


def _options(process: Process) -> Iterator[Setting]:
    block = process.block
    # IOS drops a flushed LSA once it is acknowledged, and ospfd would keep it for a minute.
    yield process.line("ospf maxage-delay 5")
    if entry := block.one(ios.MAX_METRIC):
        when = f"on-startup {entry.args['seconds']}" if "seconds" in entry.args else "administrative"
        yield process.line(f"max-metric router-lsa {when}")


def _typed_areas(block: Block) -> list[int]:
    return [entry.args["area"] for entry in block.all(area.STUB, area.NSSA)]


def _area_types(process: Process, attached: set[int]) -> Iterator[Setting]:
    # With no normal area left, only a restart drops the external LSAs that were learned.
    restarting = attached if all(map(process.kind, attached)) else set()
    for number in sorted({*attached, *_typed_areas(process.block)} - {0}):
        kind, plain = process.kind(number), f"no area {number} stub"
        # Undone last, when it has ospfd free the area with its database.
        yield process.line(plain, plain, basis=kind)
        if kind:
            # An NSSA goes by way of a stub, or ospfd would never flush what it has translated.
            undo = f"area {number} stub" if kind.startswith("nssa") else plain
            yield process.line(f"area {number} {kind}", RESTART if number in restarting else undo)


def _link(process: Process, link: Link) -> Iterator[Want]:
    router = process.router
    if link.interface.kind == "Loopback":
        yield from _loopback(process, link)
        return
    line = on_interface(router.links, process.daemon, link.name)
    yield line(f"ip ospf network {link.network}", slot="network")
    dead = f"minimal hello-multiplier {link.multiplier}" if link.multiplier else link.dead
    values = {
        "cost": link.cost,
        "priority": link.priority,
        "hello-interval": link.hello,
        "dead-interval": dead,
    }
    values |= {"retransmit-interval": link.retransmit, "transmit-delay": link.delay}
    yield from (line(f"ip ospf {name} {value}", slot=name) for name, value in values.items())
    if link.mtu_ignore:
        yield line("ip ospf mtu-ignore")
    yield from _authentication(line, "ip ospf", authentication(router.config, process.block, link))
    for index, address in enumerate(link.addresses):
        # No adjacency forms on a secondary address.
        if link.passive or index:
            yield line(f"ip ospf passive {address.ip}")
        yield _member(process, router.links.device(link.name), link.area, address.ip)


def _member(process: Process, device: str, number: int, address: IPv4Address) -> Setting:
    kind, context = process.kind(number), (f"interface {device}",)
    # An NSSA's forwarding address is the first that joins, so they must join in the order of these lines.
    awaits = f"show ip {process.word} interface {device}" if kind == "nssa" else ""
    line = f"ip {process.word} area {number} {address}"
    return Setting(process.daemon, context, line, basis=kind, awaits=awaits)


def _has_twin(link: Link) -> bool:
    """IOS advertises a loopback's addresses as host routes, and ospfd must be shown them as such."""
    return link.network == LOOPBACK and any(each.network.num_addresses > 1 for each in link.addresses)


def _loopback(process: Process, link: Link) -> Iterator[Want]:
    router = process.router
    if not router.links.is_up(link.name):
        return
    device = router.links.device(link.name)
    if _has_twin(link):
        device = twin_of(router.links, link.name)
        yield Twin(device, tuple(each.ip for each in link.addresses))
    line = under(process.daemon, f"interface {device}")
    # With nobody to elect, there is no need to wait.
    yield line("ip ospf priority 0")
    yield line(f"ip ospf cost {link.cost}", slot="cost")
    for address in link.addresses:
        yield line(f"ip ospf passive {address.ip}")
        yield _member(process, device, link.area, address.ip)


def _authentication(line: Callable[..., Setting], head: str, chosen: Authentication) -> Iterator[Setting]:
    if chosen.kind == "simple":
        yield line(f"{head} authentication")
        yield line(f"{head} authentication-key {chosen.keys[0].text}")
    elif chosen.kind == "message-digest":
        yield line(f"{head} authentication message-digest")
        # Ospfd sends with the key that it got last, so all go in again when one changes.
        for key in chosen.keys:
            yield line(f"{head} message-digest-key {key.number} md5 {key.text}", basis=repr(chosen.keys))


def _neighbours(process: Process) -> Iterator[Setting]:
    for args in (entry.args for entry in process.block.all(ios.NEIGHBOR)):
        # Ospfd starts by greeting only those that it believes may be elected.
        words = f"priority {args.get('priority') or 1} poll-interval {args.get('poll-interval', 120)}"
        yield process.line(f"neighbor {args['address']} {words}", f"no neighbor {args['address']}")


def _virtual_link(process: Process, entry: Entry) -> Iterator[Setting]:
    args = entry.args
    head = f"area {args['area']} virtual-link {args['peer']}"

    def line(text: str, basis: str = "") -> Setting:
        return process.line(text, RESTART, basis=basis)

    timers = {"dead-interval": 4 * args.get("hello-interval", 10)} | {
        k: args[k] for k in _TIMERS if k in args
    }
    yield line(" ".join([head, *(f"{name} {min(value, 65535)}" for name, value in timers.items())]))
    kind = args.get("authentication", area_authentication(process.block, 0))
    password = [token.text for token in entry.tokens if token.atom.name == "authentication-key"]
    digest = [token.text for token in entry.tokens if token.atom.name == "message-digest-key"]
    keys = [Key(int(digest[1]), plain_text(digest[-1], digest[-2]))] if digest else []
    secret = plain_text(password[-1], password[-2]) if password else ""
    yield from _authentication(line, head, keyed("simple" if kind is True else kind, secret, keys))
