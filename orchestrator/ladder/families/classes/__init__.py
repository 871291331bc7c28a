"""Marking, policing and queueing across a WAN, to meet stated rates."""

from dataclasses import dataclass

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.classes import policies
from orchestrator.ladder.families.classes import wan as wans
from orchestrator.ladder.families.classes.wan import MOST_TENANTS, App, Site, Wan
from orchestrator.ladder.ticket import Json, Level, Ticket, listing, reach, untouched

TITLE = "Meet rates across a WAN"

_DATA_BYTES, _CALL_BYTES = 1400, 400
_MOST_DELAY_MS, _MOST_LOSS = 30, 0.05
# More flows at once would need a quiet machine.
_SITES_AT_ONCE = 4
# For the frames' headers.
_HEADROOM_KBPS = 50
_POLICIES = ("ip access-list", "access-list", "class-map", "policy-map")


@dataclass(frozen=True)
class Shape(Level):
    sites: int
    annexes: int
    # Beside calls and backups.
    apps: int
    tenants: int = 0

    @property
    def routers(self) -> int:
        return 2 + self.sites + self.annexes + self.tenants

    @property
    def queues(self) -> bool:
        return self.number > 1


LEVELS = (
    Shape(1, 25, 1, 0, 0),
    Shape(2, 30, 1, 0, 1),
    Shape(3, 35, 2, 0, 1),
    Shape(4, 40, 3, 1, 2),
    Shape(5, 50, 4, 1, 2, 1),
    Shape(6, 55, 6, 2, 3, 3),
    Shape(7, 65, 9, 4, 3, 7),
    Shape(8, 80, 12, 8, 3, 12),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    wan = wans.build(draw, shape.sites, shape.annexes, shape.tenants, shape.apps)
    ticket = Ticket(wan.network)
    _marking(ticket, wan)
    sheet = _sheet(draw, wan, shape)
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
        ticket.reasoning += (
            " An annex with guarantees needs its own classes there, ahead of its site's, or the site could "
            "use them up. Its own line is slower still, so its site's router shapes and queues for it again."
        ) * bool(wan.tenants)
        _queueing(draw, ticket, wan, shape, sheet, declined)
    ticket.writes = policies.writes(wan, queues=shape.queues)
    if shape.sites > 1:
        head, *entries = policies.list_for(wan.sites[-1])
        why = "What it adds for the other sites has gone to their classes already."
        ticket.harmless = {f"HUB: a permit in `{head}`": why}
        spare = [head, *entries * (len(entries) == 1)]
        ticket.redundant = {line.strip(): f"A missing or empty list matches all. {why}" for line in spare}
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
    if wan.tenants:
        annexes = annexes.removesuffix(".") + (
            ", but for an annex that has guarantees of its own: those come on top, and must hold whatever is "
            "sent to others. Such an annex hangs off a site's router by a further line of the carrier's, "
            "which the sheet lacks. Treat that line likewise, by queueing on that router's port."
        )
    queueing = ticket.say(
        "The carrier drops whatever exceeds a site's line, with no regard to marks. Our contract sheet gives "
        f"these rates in kbit/s: {rates}.{doubt} Queue on {wan.outside}, so that the carrier is sent no more "
        "for a site than its line takes, and the guarantees below hold for what the servers send, however "
        f"full the line is.{annexes} Calls within their rate must lose under {_MOST_LOSS:.0%} of their "
        f"packets and be delayed by less than {_MOST_DELAY_MS} ms. Backups and unmarked traffic share "
        "what the guarantees leave."
    )
    # By name, so that the order does not tell which site an annex is behind.
    promised = (
        sorted([*wan.sites, *wan.tenants], key=lambda each: each.router.name) if wan.tenants else wan.sites
    )
    numbers = {
        (site.router.name, app): ticket.say(f"{site.router.name}: guarantee {kbps} kbit/s for {app.name}.")
        for site in promised
        for app, kbps in site.guarantees.items()
    }
    if declined:
        # Only the carrier differs, so the ticket tells nothing. Without any one guarantee, the rest fit.
        site = draw.pick(wan.sites)
        site.police(sum(site.promised) - min(site.promised) + _HEADROOM_KBPS)
        ticket.conflict(
            (numbers[each.router.name, app] for each in site.served for app in each.guarantees),
            f"The carrier holds {site.router.name}'s line to {site.kbps} kbit/s, whatever the sheet says, "
            f"and the guarantees that use it come to {sum(site.promised)}.",
            under=queueing,
        )
        return
    ticket.testcases += [_on_a_full_line(wan, site) for site in (*wan.sites, *wan.tenants)]


def _on_a_full_line(wan: Wan, site: Site) -> Json:
    """A site's own applications are sent far past their guarantees if a tenant has them too."""
    flows, contested = [], {app for tenant in site.tenants for app in tenant.guarantees}
    for each in site.served:
        to, (calls, *data) = _lans(each), each.guarantees.items()
        clear = {"loss": {"max": _MOST_LOSS}, "delay_ms": {"max": _MOST_DELAY_MS}}
        flows.append(_flow(wan, to, calls[0], calls[1] * 9 // 10, **clear))
        for app, kbps in data:
            offered = site.kbps if each is site and app in contested else kbps * 13 // 10
            flows.append(_flow(wan, to, app, offered, delivered_kbps={"min": kbps * 85 // 100}))
    rest = {"min": site.rest * 65 // 100}
    flows.append(_flow(wan, _lans(site), None, site.kbps * 3 // 2, delivered_kbps=rest))
    # The carrier's bucket can outlast a measurement, and then shows an excess by letting it through.
    full = {"flows": flows, "total_kbps": {"max": site.kbps * 112 // 100}}
    placed = {"device": site.feed.router.name, "has": _queued(site)}
    return {
        "name": f"{site.router.name}'s guarantees hold on a full line",
        "rates": [full],
        "config": [placed],
    }


def _queued(site: Site) -> str:
    return f"interface {site.feed.name} > service-policy output"


def _guards(ticket: Ticket, wan: Wan, shape: Shape) -> None:
    ticket.say(
        "No traffic but calls and backups may be held below its line's rate while the line has room. "
        f"Change only access lists, class maps and policy maps on {wan.hub.name}"
        f"{' and the routers that must queue' * bool(wan.tenants)}, and apply policies only where this "
        "ticket says."
    )
    # No two of a group share a line.
    apart = [wan.sites]
    apart += [[site.tenants[n] for site in wan.sites if n < len(site.tenants)] for n in range(MOST_TENANTS)]
    groups = [some[n : n + _SITES_AT_ONCE] for some in apart for n in range(0, len(some), _SITES_AT_ONCE)]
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
    places = {wan.hub: [f"interface {wan.inside.name} > service-policy input"]}
    places[wan.hub] += [_queued(wan.sites[0])] * shape.queues
    places |= {site.router: list(map(_queued, site.tenants)) for site in wan.sites if site.tenants}
    free = [{"device": [router.name], "may_change": [*_POLICIES, *own]} for router, own in places.items()]
    others = [router for router in wan.network.routers if router not in (*places, *wan.network.closed)]
    ticket.guards += [
        {"name": "An application that is alone fills the line", "rates": alone},
        {
            "name": "The sites and the servers reach each other",
            "traffic": [reach([str(wan.servers)], wan.lans)],
        },
        {"name": "Only the ticket's policies change", "config": [*free, *untouched(others)]},
    ]
