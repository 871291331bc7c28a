"""The `show` and `clear` commands on DHCP."""

from ipaddress import IPv4Address

from orchestrator.ios.command import Args, Command
from orchestrator.ios.features import dhcp as ios
from orchestrator.ios.features.interface import interfaces
from orchestrator.router.feature import Handler
from orchestrator.router.features.dhcp.lending import Binding
from orchestrator.router.features.dhcp.server import Server
from orchestrator.router.instance import Router
from orchestrator.router.session import Session

_HEADING = """\
IP address          Client-ID/              Lease expiration        Type
                    Hardware address/
                    User name"""


def _bindings(router: Router, args: Args) -> list[tuple[IPv4Address, Binding]]:
    reactor = router.chassis.reactor
    with reactor.lock:
        found = sorted(router.feature(Server).lender.bindings.items())
    lent = ((ip, each) for ip, each in found if each.is_taken and each.expires > reactor.now())
    return [(ip, each) for ip, each in lent if args.get("address", ip) == ip]


def _show_bindings(session: Session, args: Args) -> str:
    vrf = session.router.vrf
    lines = [
        f"Bindings from VRF {vrf}:" if vrf else "Bindings from all pools not associated with VRF:",
        _HEADING,
    ]
    for address, each in _bindings(session.router, args):
        client = "01" + each.client.hex()
        kind = "Manual" if each.pool.host else "Automatic"
        lines.append(f"{address!s:<19} {bytes.fromhex(client).hex('.', -2):<23} {'Infinite':<23} {kind}")
    return "\n".join(lines)


def _show_pools(session: Session, args: Args) -> str:
    lines = []
    for router in session.chassis.routers.values():
        for pool in ios.pools(router.config, router.vrf):
            if args.get("name", pool.name) == pool.name:
                leased = sum(each.pool.name == pool.name for _, each in _bindings(router, {}))
                first, last = pool.host or pool.network[1], pool.host or pool.network[-2]
                lines += [
                    "",
                    f"Pool {pool.name} :",
                    f" Total addresses                : {int(last) - int(first) + 1}",
                    f" Leased addresses               : {leased}",
                    " 1 subnet is currently in the pool :",
                    " Current index        IP address range                    Leased addresses",
                    f" {first!s:<20} {first!s:<16} - {last!s:<17} {leased}",
                ]
    return "\n".join(lines)


def _show_helpers(session: Session, args: Args) -> str:
    lines = ["Interface                  Helper-Address  VPN VRG Name             VRG State"]
    for name, interface in interfaces(session.chassis.config).items():
        for number, line in enumerate(interface.entry.all(ios.HELPER) * (args.get("name", name) == name)):
            lines.append(
                f"{'' if number else name:<26} {line.args['address']!s:<15} 0   {'None':<20} Unknown"
            )
    return "\n".join(lines)


def _show_leases(session: Session, args: Args) -> str:
    lines = []
    for name, lease in session.chassis.leases.items():
        lines += [
            f"Temp IP addr: {lease.address.ip}  for peer on Interface: {name}",
            f"Temp  sub net mask: {lease.address.netmask}",
            f"   DHCP Lease server: {lease.server}, state: 5 Bound",
            *([f"Temp default-gateway addr: {lease.gateway}"] if lease.gateway else []),
        ]
    return "\n".join(lines)


def _clear_bindings(session: Session, args: Args) -> str:
    with session.chassis.reactor.lock:
        for address, _ in _bindings(session.router, args):
            del session.router.feature(Server).lender.bindings[address]
    return ""


HANDLERS: dict[Command, Handler] = {
    ios.SHOW_BINDINGS: _show_bindings,
    ios.SHOW_POOLS: _show_pools,
    ios.SHOW_HELPERS: _show_helpers,
    ios.SHOW_LEASES: _show_leases,
    ios.CLEAR_BINDINGS: _clear_bindings,
}
