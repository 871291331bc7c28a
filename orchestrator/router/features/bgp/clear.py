"""`clear ip bgp`."""

from orchestrator.ios.command import Args, Command, Rejected
from orchestrator.ios.features.bgp import exec as ios
from orchestrator.router.feature import Handler
from orchestrator.router.features.bgp.show.scope import Scope, per_family
from orchestrator.router.features.bgp.show.sessions import settings_of
from orchestrator.router.features.bgp.show.summary import in_order
from orchestrator.router.features.policy.compiler import BGPD
from orchestrator.router.rib import Address


def _is_meant(scope: Scope, address: Address, args: Args) -> bool:
    if not (peer := settings_of(scope, address)):
        return False
    if "group" in args:
        return args["group"] in (peer.group, peer.name)
    if "external" in args:
        return bool(peer.remote_as != scope.process.args["as"])
    return bool(args.get("peer", address) == address and args.get("as", peer.remote_as) == peer.remote_as)


def _clear(scope: Scope, args: Args) -> str:
    known = in_order(scope.router.frr.json(BGPD, "show bgp neighbors"))
    meant = [address for address, _ in known if _is_meant(scope, address, args)]
    if not meant and "*" not in args:
        raise Rejected("%BGP: No such neighbor")
    family = f"{args['family']} unicast" if "family" in args else ""
    how = f"soft {args.get('direction', '')}" if "soft" in args or "direction" in args else ""
    for address in meant:
        scope.router.frr.ask(BGPD, f"clear bgp {family} {address} {how}")
    return ""


def _clear_dampening(scope: Scope, args: Args) -> str:
    scope.bgp.release_dampened()
    return ""


HANDLERS: dict[Command, Handler] = {
    ios.CLEAR: per_family(_clear),
    ios.CLEAR_DAMPENING: per_family(_clear_dampening),
}
