"""Marking, policing and queueing across a WAN, to meet stated rates."""

from dataclasses import dataclass

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.classes import wan as wans
from orchestrator.ladder.families.classes.wan import App, Site, Wan
from orchestrator.ladder.network import wildcarded
from orchestrator.ladder.ticket import Json, Level, Ticket, listing, names, reach, untouched

TITLE = "Meet rates across a WAN"

_DATA_BYTES, _CALL_BYTES = 1400, 400
_MOST_DELAY_MS, _MOST_LOSS = 30, 0.05
# More flows at once would need a quiet machine.
_SITES_AT_ONCE = 4
# For the frames' headers.
_HEADROOM_KBPS = 50


@dataclass(frozen=True)
class Shape(Level):
    sites: int
    annexes: int
    # Beside calls and backups.
    apps: int

    @property
    def routers(self) -> int:
        return 2 + self.sites + self.annexes

    @property
    def queues(self) -> bool:
        return self.number > 1


LEVELS = (
    Shape(1, 25, 1, 0, 0),
    Shape(2, 30, 1, 0, 1),
    Shape(3, 35, 2, 0, 1),
    Shape(4, 40, 3, 1, 2),
    Shape(5, 50, 4, 2, 2),
    Shape(6, 55, 6, 4, 3),
    Shape(7, 60, 9, 8, 3),
    Shape(8, 70, 12, 14, 3),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    wan = wans.build(draw, shape.sites, shape.annexes, shape.apps)
    ticket = Ticket(wan.network)
    _marking(ticket, wan)
    lines, sheet = _marking_lines(wan), _sheet(draw, wan, shape)
    ticket.reasoning = (
        "One input policy on the server port classes by port, marks each class, resets the rest, and polices "
        "backups, which there have one limit for all sites."
    )
    if shape.queues:
        ticket.reasoning += (
            " The hub's own port never fills: the carrier drops at each site's line, blind to marks. So "
            "the hub shapes to each line's real rate, by all the LANs behind that line, and a child policy "
            "gives calls priority and each application its bandwidth. Guarantees, unlike policers, lend "
            "what is idle."
        )
        _queueing(draw, ticket, wan, shape, sheet, declined)
        lines += _queueing_lines(wan)
    ticket.writes = [(wan.hub, lines)]
    if shape.sites > 1:
        last = f"HUB: a permit in `ip access-list extended TO-{wan.sites[-1].router.name}`"
        ticket.harmless = {last: "What it adds for the other sites has gone to their classes already."}
    _guards(ticket, wan, shape)
    ticket.variables = {
        "hub": wan.hub.name,
        "server_port": wan.inside.name,
        "wan_port": wan.outside.name,
        "backup_kbps": wan.backup_kbps,
        "wan_kbps": sum(sheet.values()) * shape.queues,
        "apps": [
            {
                "name": app.name.upper(),
                "entry": app.entry,
                "dscp": app.dscp,
                "kbps": sum(site.guarantees.get(app, 0) for site in wan.sites),
            }
            for app in wan.apps
        ],
    }
    return ticket


def _flow(wan: Wan, to: list[str], app: App | None, offered: int, **expected: object) -> Json:
    """With no application, it is all the other traffic."""
    packets = app.packets if app else {"except": [each.packets for each in wan.apps]}
    size = _CALL_BYTES if app is wan.guaranteed[0] else _DATA_BYTES
    return {
        "source": str(wan.servers),
        "to": to,
        **packets,
        "size": size,
        "offered_kbps": offered,
        **expected,
    }


def _marking(ticket: Ticket, wan: Wan) -> None:
    rows = (
        f"{app.name} ({app.protocol.upper()} to port {app.ports}) as {app.dscp.upper()}" for app in wan.apps
    )
    ticket.say(
        f"The servers' own markings cannot be trusted. Mark what {wan.servers} sends to the sites as it "
        f"enters {wan.inside}: {listing(rows)}. All else must arrive with DSCP 0."
    )
    sent = {"source": str(wan.servers), "to": wan.lans, "one_way": True}
    marks = [sent | app.packets | {"dscp_seen": app.dscp} for app in wan.apps]
    marks.append(sent | {"except": [app.packets for app in wan.apps], "dscp_seen": 0})
    placed = {"device": wan.hub.name, "has": f"interface {wan.inside.name} > service-policy input"}
    ticket.testcases.append(
        {"name": "Each application arrives with its mark", "traffic": marks, "config": [placed]}
    )
    limit = wan.backup_kbps
    ticket.say(f"Limit backups to {limit} kbit/s, for all sites together. Any one site may get all of that.")
    allowed = {"min": limit * 80 // 100, "max": limit * 120 // 100}
    # To one site, and then to several, which shows that they share the limit.
    spreads = [wan.sites[-1:], *[wan.sites[:_SITES_AT_ONCE]] * (len(wan.sites) > 1)]
    rates = [
        {
            "flows": [_flow(wan, _lans(site), wan.backups, limit * 5 // 2) for site in sites],
            "total_kbps": allowed,
        }
        for sites in spreads
    ]
    ticket.testcases.append({"name": "Backups keep to their limit", "rates": rates})


def _lans(site: Site) -> list[str]:
    return list(map(str, site.lans))


def _sheet(draw: Draw, wan: Wan, shape: Shape) -> dict[str, int]:
    """Each site's rate, as the contract has it."""
    sheet = {site.router.name: site.kbps for site in wan.sites}
    for site in draw.some(wan.sites, (len(wan.sites) + 1) // 2 * shape.untidy):
        sheet[site.router.name] += draw.pick([-600, 800, 1200, 1600])
    return sheet


def _queueing(
    draw: Draw, ticket: Ticket, wan: Wan, shape: Shape, sheet: dict[str, int], declined: bool
) -> None:
    rates = listing(f"{name} {kbps}" for name, kbps in sheet.items())
    doubt = " It is years old, and what the carrier really enforces is what counts." * shape.untidy
    annexes = " A site's guarantees cover every LAN that is reached over its line." * bool(shape.annexes)
    queueing = ticket.say(
        "The carrier drops whatever exceeds a site's line, with no regard to marks. Our contract sheet gives "
        f"these rates in kbit/s: {rates}.{doubt} Queue on {wan.outside}, so that the carrier is sent no more "
        "for a site than its line takes, and the guarantees below hold for what the servers send, however "
        f"full the line is.{annexes} Calls within their rate must lose under {_MOST_LOSS:.0%} of their "
        f"packets and be delayed by less than {_MOST_DELAY_MS} ms. Backups and unmarked traffic share "
        "what the guarantees leave."
    )
    numbers = {
        (site.router.name, app): ticket.say(f"{site.router.name}: guarantee {kbps} kbit/s for {app.name}.")
        for site in wan.sites
        for app, kbps in site.guarantees.items()
    }
    if declined:
        # Only the carrier differs, so the ticket tells nothing. Without any one guarantee, the rest fit.
        site = draw.pick(wan.sites)
        promised = sum(site.guarantees.values())
        wan.police(site, promised - min(site.guarantees.values()) + _HEADROOM_KBPS)
        ticket.conflict(
            (numbers[site.router.name, app] for app in site.guarantees),
            f"The carrier holds {site.router.name}'s line to {site.kbps} kbit/s, whatever the sheet says, "
            f"and its guarantees come to {promised}.",
            under=queueing,
        )
        return
    placed = {"device": wan.hub.name, "has": f"interface {wan.outside.name} > service-policy output"}
    for site in wan.sites:
        to, (calls, *data) = _lans(site), site.guarantees.items()
        clear = {"loss": {"max": _MOST_LOSS}, "delay_ms": {"max": _MOST_DELAY_MS}}
        flows = [_flow(wan, to, calls[0], calls[1] * 9 // 10, **clear)]
        flows += [_flow(wan, to, app, n * 13 // 10, delivered_kbps={"min": n * 85 // 100}) for app, n in data]
        flows.append(_flow(wan, to, None, site.kbps * 3 // 2, delivered_kbps={"min": site.rest * 65 // 100}))
        name = f"{site.router.name}'s guarantees hold on a full line"
        # The carrier's bucket can outlast a measurement, and then shows an excess by letting it through.
        full = {"flows": flows, "total_kbps": {"max": site.kbps * 112 // 100}}
        ticket.testcases.append({"name": name, "rates": [full], "config": [placed]})


def _guards(ticket: Ticket, wan: Wan, shape: Shape) -> None:
    ticket.say(
        "No traffic but calls and backups may be held below its line's rate while the line has room. "
        f"Change only access lists, class maps and policy maps on {wan.hub.name}, and apply policies only "
        "where this ticket says."
    )
    groups = [wan.sites[n : n + _SITES_AT_ONCE] for n in range(0, len(wan.sites), _SITES_AT_ONCE)]
    alone = [
        {
            "flows": [
                _flow(wan, _lans(s), app, s.kbps * 6 // 5, delivered_kbps={"min": s.kbps * 82 // 100})
                for s in group
            ]
        }
        for group in groups
        for app in (*wan.guaranteed[1:], None)
    ]
    free = ["ip access-list", "access-list", "class-map", "policy-map"]
    free.append(f"interface {wan.inside.name} > service-policy input")
    free += [f"interface {wan.outside.name} > service-policy output"] * shape.queues
    others = [
        router for router in wan.network.routers if router is not wan.hub and router not in wan.network.closed
    ]
    ticket.guards += [
        {"name": "An application that is alone fills the line", "rates": alone},
        {
            "name": "The sites and the servers reach each other",
            "traffic": [reach([str(wan.servers)], wan.lans)],
        },
        {
            "name": "Only the hub's policies change",
            "config": [{"device": names([wan.hub]), "may_change": free}, *untouched(others)],
        },
    ]


def _class(name: str, entries: list[str]) -> list[str]:
    listed = [f"ip access-list extended {name}", *(f" {entry}" for entry in entries), "exit"]
    return [*listed, f"class-map match-all {name}", f" match access-group name {name}", "exit"]


def _marking_lines(wan: Wan) -> list[str]:
    lines = [line for app in wan.apps for line in _class(app.name.upper(), [app.entry])]
    lines.append("policy-map FROM-SERVERS")
    for app in wan.apps:
        lines += [f" class {app.name.upper()}", f"  set dscp {app.dscp}"]
    lines += [f"  police {wan.backup_kbps * 1000}", " class class-default", "  set dscp default"]
    return [*lines, *wan.inside.enter("service-policy input FROM-SERVERS")]


def _queueing_lines(wan: Wan) -> list[str]:
    lines, parent = [], ["policy-map TO-CARRIER"]
    for site in wan.sites:
        name, (calls, *data) = f"TO-{site.router.name}", site.guarantees.items()
        # A queue counts frames, which are longer than their packets.
        lines += [
            f"policy-map {name}",
            f" class {calls[0].name.upper()}",
            f"  priority {calls[1] * 11 // 10}",
        ]
        lines += [
            line for app, kbps in data for line in (f" class {app.name.upper()}", f"  bandwidth {kbps}")
        ]
        if len(wan.sites) > 1:
            lines += _class(name, [f"permit ip any {wildcarded(lan)}" for lan in site.lans])
        parent.append(f" class {name if len(wan.sites) > 1 else 'class-default'}")
        parent += [f"  shape average {site.kbps * 1000}", f"  service-policy {name}"]
    return [*lines, *parent, *wan.outside.enter("service-policy output TO-CARRIER")]
