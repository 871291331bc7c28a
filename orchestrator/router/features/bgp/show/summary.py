"""A line for each neighbour, peer groups, and dampening."""

from ipaddress import ip_address

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features.bgp import exec as ios
from orchestrator.ios.features.bgp.blocks import family_of
from orchestrator.ios.features.bgp.family import DAMPENING
from orchestrator.ios.features.bgp.peers import members, peers
from orchestrator.ios.features.bgp.peers import peer as settings
from orchestrator.ios.values import upper
from orchestrator.router.feature import Handler
from orchestrator.router.features.bgp.show.scope import Scope, duration, per_family
from orchestrator.router.features.bgp.table import paths
from orchestrator.router.rib import Address

_COLUMNS = "Neighbor        V           AS MsgRcvd MsgSent   TblVer  InQ OutQ Up/Down  State/PfxRcd"
_WIDTH = 15
# IOS spends no time in the first, and has no second.
_STATES = {"Connect": "Active", "Clearing": "Idle"}


def state_name(state: str) -> str:
    return _STATES.get(state, state)


def in_order(by_address: Args) -> list[tuple[Address, Args]]:
    found = ((ip_address(address.lstrip("*")), data) for address, data in by_address.items())
    return sorted(found, key=lambda each: (each[0].version, int(each[0])))


def _why_down(scope: Scope, address: Address, state: str) -> str:
    """bgpd is told to shut down a neighbour that IOS would merely not reach."""
    by_choice = "shutdown" in settings(scope.process, address).session
    return state_name(state) if by_choice else state_name(state).removesuffix(" (Admin)")


def _show_summary(scope: Scope, args: Args) -> str:
    summary = scope.json("summary")
    if not summary.get("peers"):
        return ""
    version, table = summary["tableVersion"] + 1, paths(scope.router, scope.version)
    lines = [
        f"BGP router identifier {scope.bgp.router_id}, local AS number {scope.process.args['as']}",
        f"BGP table version is {version}, main routing table version {version}",
    ]
    if table:
        lines += [f"{len({path.prefix for path in table})} network entries", f"{len(table)} path entries"]
    lines += ["", _COLUMNS]
    for address, peer in in_order(summary["peers"]):
        name, up = ("*" if peer.get("dynamicPeer") else "") + upper(address), peer["state"] == "Established"
        if len(name) > _WIDTH:
            lines.append(name)
            name = ""
        since = "never" if peer["peerUptime"] == "never" else duration(peer["peerUptimeMsec"])
        lines.append(
            f"{name:<{_WIDTH}} 4 {peer['remoteAs']:>12} {peer['msgRcvd']:>7} {peer['msgSent']:>7} "
            f"{version if up else 1:>8} {peer['inq']:>4} {peer['outq']:>4} {since:<8} "
            + (f"{peer['pfxRcd']:>8}" if up else _why_down(scope, address, peer["state"]))
        )
    return "\n".join(lines)


def _show_groups(scope: Scope, args: Args) -> str:
    lines = []
    for group in peers(scope.process):
        if isinstance(group.name, str) and args.get("group", group.name) == group.name:
            remote = f",  remote AS {group.remote_as}" if group.remote_as else ""
            kind = "internal" if group.remote_as == scope.process.args["as"] else "external"
            lines += [f"BGP peer-group is {group.name}{remote}", "  BGP version 4", ""]
            lines.append(f" For address family: {scope.name}")
            lines.append(f"  BGP neighbor is {group.name}, peer-group {kind}, members:")
            lines += [f"  {' '.join(map(upper, [*members(scope.process, group.name), *group.ranges]))}", ""]
    return "\n".join(lines).rstrip() or ("% No such peer-group" if "group" in args else "")


def _show_dampening(scope: Scope, args: Args) -> str:
    if not (entry := family_of(scope.process, scope.version).one(DAMPENING)):
        return "% dampening not enabled for base"
    half, reuse = entry.args.get("half_life", 15), entry.args.get("reuse", 750)
    suppress, longest = entry.args.get("suppress", 2000), entry.args.get("longest", 4 * half)
    return (
        f" dampening {half} {reuse} {suppress} {longest}\n"
        f"  Half-life time      : {half:<3}mins       Max suppress time   : {longest} mins\n"
        f"  Suppress penalty    : {suppress:>5}         Reuse penalty       : {reuse}"
    )


HANDLERS: dict[Command, Handler] = {
    ios.SHOW_SUMMARY: per_family(_show_summary),
    ios.SHOW_GROUPS: per_family(_show_groups),
    ios.SHOW_DAMPENING: per_family(_show_dampening),
}
