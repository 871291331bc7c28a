"""Cables for the ports that have none, and stand-ins for what lies beyond the network's edge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, ip_interface

from orchestrator.ios.features.interface import interfaces
from orchestrator.ios.names import is_physical, parent_of
from orchestrator.ios.text import load_config
from orchestrator.task.addresses import IpAddress, IpInterface, interface_addresses
from orchestrator.task.importing.network import Network, address_line, default_route
from orchestrator.task.renumbering import IPV4, IPV6, IpNetwork, read_address
from orchestrator.task.topology import Endpoint

# Each outside peer announces a /24 of this block, which is set aside for benchmarks.
_ANNOUNCED = IPv4Network("198.19.0.0/16")


@dataclass(frozen=True)
class _Attachment:
    """A router's address on a subnet."""

    port: Endpoint
    vlan: int | None
    address: IpInterface


@dataclass(frozen=True)
class _Peer:
    router: str
    address: IpAddress
    own_as: str
    remote_as: str
    password: str | None


def wire(network: Network, *, infer: bool, stubs: bool) -> None:
    """With `infer`, ports that share a subnet are joined. Otherwise each loose port is an edge."""
    held = {address.ip for config in network.configs.values() for _, address in interface_addresses(config)}
    outside = [
        peer
        for node, config in network.configs.items()
        for peer in _peers(node, config)
        if peer.address not in held
    ]
    for segment in _segments(network, infer):
        ends = list(dict.fromkeys(each.port for each in segment))
        subnets: dict[IpNetwork, list[_Attachment]] = {}
        for each in segment:
            subnets.setdefault(each.address.network, []).append(each)
        for attached in subnets.values() if stubs else ():
            ends += _stubs(network, attached, outside)
        network.join(ends)
    for peer in outside:
        network.notes.append(
            f"{peer.router}'s BGP neighbour {peer.address} is not in the network, and has no stand-in"
        )


def _attachments(network: Network) -> Iterator[_Attachment]:
    for node, config in network.configs.items():
        known = interfaces(load_config(config).config)
        for name, address in interface_addresses(config):
            port = Endpoint(node, parent_of(name) or name)
            is_up = not any(known[each].shutdown for each in (name, port.interface) if each in known)
            if is_up and is_physical(port.interface) and not network.is_linked(port):
                yield _Attachment(port, known[name].vlan, address)


def _segments(network: Network, infer: bool) -> list[list[_Attachment]]:
    attachments = list(_attachments(network))
    segment_of = {each.port: each.port for each in attachments}
    by_subnet: dict[IpNetwork, list[_Attachment]] = {}
    for each in attachments if infer else ():
        by_subnet.setdefault(each.address.network, []).append(each)
    for subnet, members in by_subnet.items():
        if len({each.address for each in members}) < len(members):
            network.notes.append(f"{subnet} is not joined up, since an address in it is used twice")
            continue
        merged = {segment_of[each.port] for each in members}
        segment_of = {
            port: min(merged) if segment in merged else segment for port, segment in segment_of.items()
        }
    segments: dict[Endpoint, list[_Attachment]] = {}
    for each in attachments:
        segments.setdefault(segment_of[each.port], []).append(each)
    return list(segments.values())


def _peers(router: str, config: str) -> Iterator[_Peer]:
    """Read from the text, since the open router may lack some of the block."""
    if not (process := re.search(r"^router bgp (\S+)", config, re.MULTILINE)):
        return
    settings = {
        (name, key): value.strip()
        for name, key, value in re.findall(
            r"(?m)^ +neighbor (\S+) (remote-as|peer-group|password) (.+)", config
        )
    }
    for name in dict.fromkeys(name for name, _ in settings):
        group = settings.get((name, "peer-group"))
        remote_as, password = (
            settings.get((name, key)) or settings.get((group, key)) for key in ("remote-as", "password")
        )
        if (address := read_address(name)) and remote_as:
            yield _Peer(router, address, process[1], remote_as, password)


def _stubs(network: Network, attached: list[_Attachment], outside: list[_Peer]) -> Iterator[Endpoint]:
    """Stand-ins on one subnet. Peers that get one are taken out of `outside`."""
    own = {each.port.node: each for each in attached}
    subnet = attached[0].address.network
    peers = [peer for peer in outside if peer.router in own and peer.address in subnet]
    for address in dict.fromkeys(peer.address for peer in peers):
        yield _peer_stub(network, [(peer, own[peer.router]) for peer in peers if peer.address == address])
    outside[:] = [peer for peer in outside if peer not in peers]
    text = "\n".join(network.configs[node] for node in own)
    virtual = _mentioned(r"^ vrrp \d+ ip", text, subnet)
    if peers or (len(own) > 1 and not virtual):
        return
    taken = {*virtual, *(each.address.ip for each in attached)}
    free = (
        host
        for host in (*_mentioned(r"^ip(?:v6)? route .*", text, subnet), *_first_hosts(subnet))
        if host not in taken
    )
    if host := next(free, None):
        port, lines = _port_lines(attached[0], host)
        config = "\n".join([*lines, default_route(virtual[0] if virtual else attached[0].address.ip)])
        name = network.add(f"{attached[0].port.node}-host", "host", config)
        network.notes.append(f"added the host {name} at {host}, on the edge subnet {subnet}")
        yield Endpoint(name, port)


def _mentioned(after: str, text: str, subnet: IpNetwork) -> list[IpAddress]:
    found = (read_address(each) for each in re.findall(rf"(?m){after} ({IPV4}|{IPV6})(?= |$)", text))
    return [address for address in found if address and address in subnet]


def _first_hosts(subnet: IpNetwork) -> list[IpAddress]:
    if subnet.num_addresses <= 2:
        return list(subnet)
    return [subnet[index] for index in (*range(10, 20), *range(1, 10)) if index < subnet.num_addresses - 1]


def _port_lines(near: _Attachment, address: IpAddress) -> tuple[str, list[str]]:
    port = "Serial0/0" if near.port.interface.startswith("Serial") else "GigabitEthernet0/0"
    lines = [f"interface {port}"]
    if near.vlan:
        lines += [f"interface {port}.{near.vlan}", f" encapsulation dot1Q {near.vlan}"]
    return port, [*lines, address_line(ip_interface((address, near.address.network.prefixlen)))]


def _peer_stub(network: Network, sessions: list[tuple[_Peer, _Attachment]]) -> Endpoint:
    peer, near = sessions[0]
    port, lines = _port_lines(near, peer.address)
    announced = IPv4Address(int(_ANNOUNCED[0]) + 256 * (len(network.kinds) % 256))
    lines += [
        "interface Loopback0",
        f" ip address {announced + 1} 255.255.255.0",
        f"router bgp {peer.remote_as}",
    ]
    for each, there in sessions:
        lines.append(f" neighbor {there.address.ip} remote-as {each.own_as}")
        lines += [f" neighbor {there.address.ip} password {each.password}"] * bool(each.password)
    if peer.address.version == 4:
        lines.append(f" network {announced} mask 255.255.255.0")
    else:
        activated = (f"  neighbor {there.address.ip} activate" for _, there in sessions)
        lines = ["ipv6 unicast-routing", *lines, " address-family ipv6", *activated]
    name = network.add(f"AS{peer.remote_as}", "router", "\n".join(lines))
    network.closed.append(name)
    announcing = f"{announced}/24" if peer.address.version == 4 else "nothing"
    network.notes.append(
        f"added the router {name} for the outside BGP peer {peer.address}; it announces {announcing}"
    )
    return Endpoint(name, port)
