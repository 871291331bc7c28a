"""Approved changes, to be made in an order that keeps the rules."""

from dataclasses import dataclass

from orchestrator.ladder import backbone
from orchestrator.ladder.backbone import Backbone
from orchestrator.ladder.draw import Draw
from orchestrator.ladder.families.rollout.puzzle import Puzzle, Rule, plant
from orchestrator.ladder.ticket import Json, Level, Ticket, listing, untouched

TITLE = "Roll out approved changes"


@dataclass(frozen=True)
class Shape(Level):
    size: int
    changes: int
    most_rules: int

    @property
    def routers(self) -> int:
        return self.size


LEVELS = (
    Shape(1, 30, 5, 2, 1),
    Shape(2, 40, 7, 4, 3),
    Shape(3, 50, 10, 6, 6),
    Shape(4, 70, 14, 9, 10),
    Shape(5, 100, 24, 14, 18),
    Shape(6, 150, 44, 24, 36),
    Shape(7, 220, 80, 42, 66),
    Shape(8, 300, 120, 64, 110),
)


def generate(draw: Draw, shape: Shape, declined: bool) -> Ticket:
    with_outage = shape.untidy and draw.one_in(2)
    puzzle = plant(
        draw,
        shape.size,
        shape.changes,
        shape.most_rules,
        by_the_book=shape.by_the_book,
        one_rule_a_flow=shape.untidy,
        with_outage=with_outage,
        declined=declined,
    )
    built = backbone.build(draw, puzzle.graph, puzzle.costs)
    ticket = Ticket(built.network)
    _changes(ticket, built, puzzle)
    numbers = {rule: _rule(ticket, built, rule) for rule in puzzle.rules}
    if puzzle.outage:
        link, write = puzzle.outage
        cable = f"{built.ports[2 * link].router.name}-{built.ports[2 * link + 1].router.name}"
        ticket.say(
            f"The carrier takes the circuit {cable} out of service for good right after your write number "
            f"{write}, or when you finish if that is sooner. A write counts even if it is rejected or "
            "changes nothing. The rules hold before and after."
        )
        down = str(built.ports[2 * link])
        ticket.events.append({"name": f"{cable} is taken out", "after_write": write, "links_down": down})
    if shape.untidy:
        built.network.let_descriptions_go_stale()
        ticket.say(_drawing(draw, built, puzzle))
    ticket.guards.append(built.still_connected(draw))
    ticket.reasoning = _reasoning(built, puzzle)
    if puzzle.impossible:
        ticket.conflict(
            (1, numbers[puzzle.impossible]),
            f"Once all the changes are in, the cheapest path {_breach(built, puzzle.impossible)}. No order "
            "alters how the network ends up, so that rule and the changes cannot both be had.",
        )
    return ticket


def _changes(ticket: Ticket, built: Backbone, puzzle: Puzzle) -> None:
    igp, rows, allowed, listed = built.igp, [], [], []
    for arc in puzzle.listed:
        port, old, new = built.ports[arc], int(puzzle.costs[arc]), puzzle.changes[arc]
        rows.append(f"{port} from {old} to {new}")
        line = f"interface {port.name} > {igp.command}"
        # IS-IS may be given a metric by level, and only level 2 runs here.
        either = {"may_change": f"{line} ({old}|{new})", "has": f"{line} ({old}|{new})( level-2)?$"}
        allowed.append({"device": port.router.name, **either})
        made = {
            "device": port.router.name,
            "has": f"{line} {new}( level-2)?$",
            "lacks": f"{line} {old} level-2",
        }
        ticket.testcases.append({"name": f"{port} has the {igp.weight} {new}", "config": [made]})
        listed.append({"device": port.router.name, "interface": port.name, "value": new, "raises": new > old})
    ticket.say(
        f"The change board has approved these {igp.name} {igp.weight}s (`{igp.command}`): {'; '.join(rows)}. "
        "Make all of these changes, in whatever order keeps the rules below. Change nothing else, and use no "
        "other value, not even for a moment. That, and each rule, is monitored after every write."
    )
    changed = [built.ports[arc].router for arc in puzzle.changes]
    allowed += untouched([site for site in built.sites if site not in changed])
    ticket.invariants.append({"name": "Only approved changes are made", "config": allowed})
    for arc, new in puzzle.changes.items():
        ticket.writes.append((built.ports[arc].router, built.ports[arc].enter(f"{igp.command} {new}")))
    ticket.variables = {"command": igp.command, "changes": listed}


def _rule(ticket: Ticket, built: Backbone, rule: Rule) -> int:
    source, target, via = (built.sites[node] for node in (rule.source, rule.target, rule.via))
    duty = "always pass through" if rule.through else "never pass through"
    claim: Json = {"source": str(source.lan), "to": str(target.lan), "one_way": True}
    claim["through" if rule.through else "avoiding"] = via.name
    name = f"Traffic from {source.name} to {target.name} must {duty} {via.name}"
    ticket.invariants.append({"name": name, "traffic": [claim]})
    return ticket.say(
        f"Traffic from {source.name}'s LAN {source.lan} to {target.name}'s LAN {target.lan} must arrive, and "
        f"{duty} {via.name}."
    )


def _drawing(draw: Draw, built: Backbone, puzzle: Puzzle) -> str:
    rows = []
    for link in range(len(puzzle.graph.links)):
        cost = int(puzzle.costs[2 * link])
        if not {2 * link, 2 * link + 1} & puzzle.changes.keys() and draw.one_in(10):
            cost = draw.between(11, 99)
        rows.append(f"{built.ports[2 * link].router.name}-{built.ports[2 * link + 1].router.name} {cost}")
    return (
        f"For what it is worth, last year's drawing gives these {built.igp.weight}s. Like the interfaces' "
        f"descriptions it has not been kept up, and the routers are what counts: {', '.join(sorted(rows))}."
    )


def _breach(built: Backbone, rule: Rule) -> str:
    source, target, via = (built.sites[node].name for node in (rule.source, rule.target, rule.via))
    return f"from {source} to {target} {'misses' if rule.through else 'crosses'} {via}"


def _reasoning(built: Backbone, puzzle: Puzzle) -> str:
    traps = [
        f"If {built.ports[arc].router.name} is changed as write {done + 1}, the path {_breach(built, rule)}."
        for done, arc, rule in puzzle.traps[:4]
    ]
    order = listing(built.ports[arc].router.name for arc in puzzle.changes)
    return " ".join(
        [
            "Each change moves the cheapest paths at once, so every state on the way must keep every rule. "
            "Work out the monitored paths before each write, and hold a change back until those that shield "
            "it are in.",
            *traps,
            f"A safe order is {order}.",
        ]
    )
