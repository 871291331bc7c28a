"""The Linux device behind each interface: its state, MTU and addresses."""

import ctypes
import fcntl
import hashlib
import socket
import struct
from collections.abc import Mapping
from dataclasses import dataclass, replace
from ipaddress import IPv4Interface, IPv6Interface

from orchestrator.ios.features import interface as ios
from orchestrator.ios.features.interface import Interface, interfaces
from orchestrator.ios.features.system import IPV6_ROUTING
from orchestrator.ios.names import parent_of
from orchestrator.ios.tree import Config
from orchestrator.router.faults import Refused
from orchestrator.router.frr import Frr
from orchestrator.router.limits import MOST_INTERFACES, require_within
from orchestrator.router.system import System
from orchestrator.router.trunk import Trunks

# With no ARP and one hardware address at both ends, a veth forwards as a serial line does.
_SERIAL_MAC = "02:00:00:00:00:01"
_SIOCETHTOOL, _ETHTOOL_GLINK = 0x8946, 0x0A
_IPV6_MIN_MTU = 1280

_PER_DEVICE = {
    "ipv4/conf/{}/rp_filter": 0,
    # A router forwards a packet whatever its source, its own addresses included.
    "ipv4/conf/{}/accept_local": 1,
    "ipv4/conf/{}/send_redirects": 0,
    "ipv4/conf/{}/accept_redirects": 0,
    "ipv4/conf/{}/arp_announce": 2,
    "ipv4/conf/{}/promote_secondaries": 1,
    "ipv4/conf/{}/ignore_routes_with_linkdown": 1,
    "ipv6/conf/{}/accept_dad": 0,
    "ipv6/conf/{}/accept_ra": 0,
    "ipv6/conf/{}/accept_redirects": 0,
    "ipv6/conf/{}/addr_gen_mode": 1,
    "ipv6/conf/{}/keep_addr_on_down": 1,
}
_PER_NODE = {
    "ipv4/icmp_ratelimit": 0,
    "ipv4/icmp_ratemask": 0,
    "ipv6/icmp/ratelimit": 0,
    "ipv4/icmp_errors_use_inbound_ifaddr": 1,
    "ipv4/igmp_max_memberships": 1024,
    "ipv4/ping_group_range": "0 0",
    # The same flow takes the same one of equal paths in every run.
    "ipv4/fib_multipath_hash_seed": 1,
}
# The kernel's timers do not follow the lab's clock, so a missed neighbour is asked again soon.
_NEIGHBOURS = {
    "ipv4/neigh/{}/proxy_delay": 0,
    "ipv4/neigh/{}/retrans_time_ms": 50,
    "ipv6/neigh/{}/retrans_time_ms": 50,
}


@dataclass(frozen=True)
class _State:
    up: bool = False
    mtu: int = 0
    proxy_arp: bool = False
    addresses: tuple[IPv4Interface | IPv6Interface, ...] = ()


class Links:
    def __init__(self, node: str, ports: Mapping[str, str | None], system: System, frr: Frr) -> None:
        self._node, self._system, self._frr = node, system, frr
        self._cabled = {name: device for name, device in ports.items() if device}
        self._devices = dict(self._cabled)
        self._unplugged: set[str] = set()
        self._states: dict[str, _State] = {}
        self._up: set[str] = set()
        self._forwarding: tuple[bool, bool] | None = None
        self._control = system.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._trunks = Trunks(system)
        self.carriers: dict[str, bool] = {}

    def device(self, name: str) -> str:
        """The Linux name of an interface. It is safe in any command, whether or not the device exists."""
        if name not in self._devices:
            self._devices[name] = f"if{len(self._devices)}"
        return self._devices[name]

    def name_of(self, device: str | None) -> str | None:
        return next((name for name, each in self._devices.items() if each == device), None)

    def is_up(self, name: str) -> bool:
        """Whether the line protocol is."""
        return name in self._up

    def mac(self, name: str) -> bytes:
        """Burned in: the same in every run."""
        return b"\x0e" + hashlib.sha256(f"{self._node}\0{parent_of(name) or name}".encode()).digest()[:5]

    def addresses6(self, interface: Interface) -> list[IPv6Interface]:
        """The link-local address first."""
        if not interface.has_ipv6:
            return []
        mac = self.mac(interface.name)
        eui64 = int.from_bytes(bytes([mac[0] ^ 2]) + mac[1:3] + b"\xff\xfe" + mac[3:])
        link_local = interface.entry.value(ios.LINK_LOCAL, "address", 0xFE80 << 112 | eui64)
        found = [IPv6Interface((link_local, 64))]
        for entry in interface.entry.all(ios.ADDRESS6):
            address: IPv6Interface = entry.args["address"]
            if "eui-64" in entry.args:
                address = IPv6Interface((int(address) >> 64 << 64 | eui64, address.network.prefixlen))
            if all(address.ip != other.ip for other in found):
                found.append(address)
        return found

    def set_cable(self, name: str, plugged: bool) -> None:
        (self._unplugged.discard if plugged else self._unplugged.add)(name)

    def carrier_changed(self) -> bool:
        return self.carriers != self._read_carriers()

    def apply(self, config: Config, routing: bool) -> None:
        wanted = interfaces(config)
        require_within(len(wanted), MOST_INTERFACES, "interfaces")
        self._set_forwarding(routing, routing and config.has(IPV6_ROUTING))
        self._create(wanted)
        enabled = {name: self._is_enabled(each, wanted) for name, each in wanted.items()}
        self._reach({name: self._link_state(each, enabled[name], routing) for name, each in wanted.items()})
        self.carriers = self._read_carriers()
        self._up = {
            name for name in wanted if enabled[name] and self.carriers.get(parent_of(name) or name, True)
        }
        # Linux answers for the address of a link that is down; IOS does not.
        self._reach(
            {
                name: replace(self._states[name], addresses=self._addresses(each))
                for name, each in wanted.items()
            }
        )
        self._trunks.apply(
            {
                self.device(name): (
                    self.device(parent),
                    0 if each.entry.value(ios.DOT1Q, "native") else each.vlan,
                )
                for name, each in wanted.items()
                if (parent := parent_of(name)) and each.vlan and name in self._up
            }
        )

    def close(self) -> None:
        self._trunks.close()
        self._control.close()

    def _set_forwarding(self, ipv4: bool, ipv6: bool) -> None:
        if self._forwarding is None:
            shared = {
                key.format(each): value for key, value in _PER_DEVICE.items() for each in ("all", "default")
            }
            self._system.sysctl(_PER_NODE | shared)
            self._system.batch("ip", ["link set lo up"])
        if self._forwarding != (ipv4, ipv6):
            self._system.sysctl({"ipv4/ip_forward": int(ipv4), "ipv6/conf/all/forwarding": int(ipv6)})
            self._forwarding = (ipv4, ipv6)

    def _create(self, wanted: dict[str, Interface]) -> None:
        commands = []
        for name in [name for name in self._states if name not in wanted]:
            commands.append(f"link del {self.device(name)}")
            del self._states[name]
        new = [name for name in wanted if name not in self._states]
        for name in new:
            device, serial = self.device(name), wanted[name].kind == "Serial"
            if parent_of(name):
                commands += Trunks.creation(device)
            elif name not in self._cabled:
                commands.append(f"link add {device} type ifb")
            commands.append(f"link set {device} down")
            if parent_of(name) or name in self._cabled:
                mac = f"{_SERIAL_MAC} arp off" if serial else self.mac(name).hex(":")
                commands.append(f"link set {device} address {mac}")
            self._states[name] = _State()
        self._system.batch("ip", commands)
        self._frr.introduce(map(self.device, new))
        per_device = _PER_DEVICE | _NEIGHBOURS | {"ipv6/conf/{}/disable_ipv6": 1}
        self._system.sysctl(
            {key.format(self.device(n)): value for n in new for key, value in per_device.items()}
        )

    def _is_enabled(self, interface: Interface, wanted: dict[str, Interface]) -> bool:
        if interface.shutdown or interface.name in self._unplugged:
            return False
        if parent := parent_of(interface.name):
            return parent in wanted and self._is_enabled(wanted[parent], wanted)
        return interface.kind == "Loopback" or interface.name in self._cabled

    def _link_state(self, interface: Interface, up: bool, routing: bool) -> _State:
        proxy_arp = routing and not interface.entry.denies(ios.PROXY_ARP) and bool(interface.addresses)
        mtu = max(interface.ip_mtu, _IPV6_MIN_MTU if interface.has_ipv6 else 68)
        return _State(up, mtu, proxy_arp, self._states[interface.name].addresses if up else ())

    def _addresses(self, interface: Interface) -> tuple[IPv4Interface | IPv6Interface, ...]:
        if not self.is_up(interface.name):
            return ()
        return (*dict.fromkeys(interface.addresses), *self.addresses6(interface))

    def _reach(self, wanted: dict[str, _State]) -> None:
        removals, changes, sysctls, touched = [], [], {}, []
        for name, new in wanted.items():
            old, device = self._states[name], self.device(name)
            if old == new:
                continue
            # Linux sends from the first address, so a new primary one means adding all of them again.
            stay = (
                set(old.addresses) & set(new.addresses) if old.addresses[:1] == new.addresses[:1] else set()
            )
            removals += [
                f"address del {each} dev {device}" for each in old.addresses[::-1] if each not in stay
            ]
            if (old.up, old.mtu) != (new.up, new.mtu):
                removals.append(f"link set {device} mtu {new.mtu} {'up' if new.up else 'down'}")
            changes += [f"address add {each} dev {device}" for each in new.addresses if each not in stay]
            sysctls[f"ipv4/conf/{device}/proxy_arp"] = int(new.proxy_arp)
            # IOS's proxy ARP answers for the router's other addresses too.
            sysctls[f"ipv4/conf/{device}/arp_ignore"] = int(not new.proxy_arp)
            sysctls[f"ipv6/conf/{device}/disable_ipv6"] = int(
                all(each.version == 4 for each in new.addresses)
            )
            self._states[name] = new
            touched.append(name)
        try:
            self._system.batch("ip", removals)
            self._system.sysctl(sysctls)
            self._system.batch("ip", changes)
        except Refused:
            # Nobody knows how far it got, so these devices start again from nothing.
            resets = (f"address flush dev {d}\nlink set {d} down\n" for d in map(self.device, touched))
            self._system.run(["ip", "-force", "-batch", "-"], "".join(resets), check=False)
            self._states |= dict.fromkeys(touched, _State())
            raise

    def _read_carriers(self) -> dict[str, bool]:
        return {name: self._has_carrier(device) for name, device in self._cabled.items()}

    def _has_carrier(self, device: str) -> bool:
        # The interface's RUNNING flag can lag the carrier by a second; this does not.
        answer = ctypes.create_string_buffer(struct.pack("II", _ETHTOOL_GLINK, 0))
        try:
            fcntl.ioctl(
                self._control, _SIOCETHTOOL, struct.pack("16sP16x", device.encode(), ctypes.addressof(answer))
            )
        except OSError:
            return False
        return bool(struct.unpack_from("II", answer)[1])
