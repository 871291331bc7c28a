"""A partner's BGP session, whose prefix list and route map are to become one short prefix list."""

from ipaddress import IPv4Network

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.network import Router, masked
from orchestrator.ladder.ticket import Ticket

_NEW, _OLD, _WITHDRAWN = "PARTNER-IN", "PARTNER-BLOCKS", "PARTNER-WITHDRAWN"
_PROCESS, _THEIR_AS, _PIECE = "router bgp 65000", 65201, 22

MAY_CHANGE = [
    f"ip prefix-list ({_NEW}|{_OLD}|{_WITHDRAWN})",
    "route-map FROM-PARTNER",
    r"router bgp > neighbor \S+ (prefix-list|route-map) \S+ in",
]


def add(draw: Draw, ticket: Ticket, edge: Router, blocks: int) -> None:
    """Each block is accepted in lengths from /22 to its longest, but for one hole."""
    partner = ticket.network.router("PARTNER")
    ticket.network.closed.append(partner)
    cable = ticket.network.cable(edge, partner)
    neighbour = f"neighbor {cable.b.address.ip}"
    planted, old, holes, accepted = [], [], [], []
    for block in draw.some(list(IPv4Network("198.18.0.0/15").subnets(new_prefix=19))[::2], blocks):
        longest, pieces = draw.between(23, 25), list(block.subnets(new_prefix=_PIECE))
        hole = draw.pick(pieces)
        planted += [f"deny {hole} le {longest}", f"permit {block} ge {_PIECE} le {longest}"]
        holes.append(f"permit {hole} le 32")
        accepted += [f"{piece} le {longest}" for piece in pieces if piece != hole]
        for pair in block.subnets(new_prefix=_PIECE - 1):
            split = [f"permit {pair} ge {_PIECE} le {_PIECE}", f"permit {pair} ge {_PIECE + 1} le {longest}"]
            old += draw.pick([split, [f"permit {piece} le {longest}" for piece in pair.subnets()]])
    for name, entries in ((_OLD, draw.shuffled(old)), (_WITHDRAWN, holes)):
        for line in _listed(name, entries):
            edge.add(line)
    edge.add("route-map FROM-PARTNER deny 10", f"match ip address prefix-list {_WITHDRAWN}")
    edge.add("route-map FROM-PARTNER permit 20")
    policy = [f"{neighbour} prefix-list {_OLD} in", f"{neighbour} route-map FROM-PARTNER in"]
    edge.add(_PROCESS, f"{neighbour} remote-as {_THEIR_AS}", *policy)
    own = IPv4Network(draw.pick(accepted).split()[0])
    partner.add(f"ip route {masked(own)} Null0")
    announcing = f"network {own[0]} mask {own.netmask}"
    partner.add(f"router bgp {_THEIR_AS}", announcing, f"neighbor {cable.a.address.ip} remote-as 65000")

    ticket.say(
        f"{edge.name} filters what PARTNER announces by a prefix list and a route map. Put one prefix list "
        f"in their place on that session, named {_NEW}, with at most {len(planted)} entries. In the end it "
        "must accept exactly the prefixes that the two accept today, whether or not PARTNER announces them "
        "yet."
    )
    shape = {
        "device": edge.name,
        "has": f"router bgp > {neighbour} prefix-list {_NEW} in",
        "lacks": f"router bgp > {neighbour} route-map",
        "most_lines": {f"ip prefix-list {_NEW}": len(planted)},
    }
    ticket.testcases.append({"name": "One short prefix list filters the partner", "config": [shape]})
    learned = {"device": edge.name, "command": "show ip bgp", "offered_by": partner.name}
    claim = learned | {"where": {"as_path": f"^{_THEIR_AS}"}, "accepts": accepted, "only": accepted}
    ticket.guards.append({"name": "The same prefixes are accepted from the partner", "routes": [claim]})
    ticket.exempt.setdefault(edge.name, []).append("router bgp")
    switch = [_PROCESS, f" {neighbour} prefix-list {_NEW} in", f" no {policy[1]}"]
    ticket.writes.append((edge, [*_listed(_NEW, planted), *switch]))
    ticket.reasoning += (
        " The partner's entries join up into whole blocks, each with one range of lengths, and the route map "
        "cuts one hole in each: so a deny and a permit for each block do the same."
    )


def _listed(name: str, entries: list[str]) -> list[str]:
    return [f"ip prefix-list {name} seq {5 * number} {entry}" for number, entry in enumerate(entries, 1)]
