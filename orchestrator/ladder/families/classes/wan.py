"""A hub, a carrier that polices each site's line, and the applications that share those lines."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.network import Network, Port, Router, masked


@dataclass(frozen=True)
class App:
    name: str
    protocol: str
    first: int
    last: int
    dscp: str

    @property
    def ports(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def packets(self) -> dict[str, str]:
        return {"protocol": self.protocol, "port": self.ports}

    @property
    def entry(self) -> str:
        test = f"eq {self.first}" if self.first == self.last else f"range {self.first} {self.last}"
        return f"permit {self.protocol} any any {test}"


@dataclass
class Site:
    router: Router
    kbps: int
    # Its own, and those of the annexes behind it.
    lans: list[IPv4Network]
    # The carrier's policy for its line.
    policy: str
    # In kbit/s, with calls first.
    guarantees: dict[App, int] = field(default_factory=dict)

    @property
    def rest(self) -> int:
        return self.kbps - sum(self.guarantees.values())


@dataclass(frozen=True)
class Wan:
    network: Network
    hub: Router
    carrier: Router
    servers: IPv4Network
    # The hub's ports.
    inside: Port
    outside: Port
    sites: list[Site]
    # Calls come first.
    guaranteed: list[App]
    backups: App
    backup_kbps: int

    @property
    def apps(self) -> list[App]:
        return [*self.guaranteed, self.backups]

    @property
    def lans(self) -> list[str]:
        return [str(lan) for site in self.sites for lan in site.lans]

    def police(self, site: Site, kbps: int) -> None:
        site.kbps = kbps
        self.carrier.blocks[f"policy-map {site.policy}"] = ["class class-default", f" police {kbps * 1000}"]


def build(draw: Draw, sites: int, annexes: int, data_apps: int) -> Wan:
    network = Network(draw)
    hub, carrier = network.router("HUB"), network.router("CARRIER")
    network.closed.append(carrier)
    servers = IPv4Network(f"172.{draw.between(16, 31)}.{draw.between(1, 200)}.0/24")
    inside, uplink = network.host("SERVERS", hub, servers), network.cable(hub, carrier)
    hub.add(f"ip route 0.0.0.0 0.0.0.0 {uplink.b.address.ip}")
    carrier.add(f"ip route {masked(servers)} {uplink.a.address.ip}")
    second = draw.between(101, 190)
    lans = [
        IPv4Network(f"10.{second}.{third}.0/24") for third in draw.some(range(2, 250, 2), sites + annexes)
    ]
    apps = _apps(draw, data_apps)
    behind = [draw.below(sites) for _ in range(annexes)]
    built = []
    for number in range(sites):
        router = network.site(lan=lans.pop())
        policy = f"CIRCUIT-{number + 1}{draw.between(100, 999)}"
        site = Site(router, draw.between(1600, 2800, 200), [router.home], policy)
        line = network.cable(carrier, router)
        router.add(f"ip route 0.0.0.0 0.0.0.0 {line.a.address.ip}")
        for annex in [network.site(lan=lans.pop()) for _ in range(behind.count(number))]:
            tail = network.cable(router, annex)
            annex.add(f"ip route 0.0.0.0 0.0.0.0 {tail.a.address.ip}")
            router.add(f"ip route {masked(annex.home)} {tail.b.address.ip}")
            site.lans.append(annex.home)
        for lan in site.lans:
            carrier.add(f"ip route {masked(lan)} {line.b.address.ip}")
        line.a.lines.append(f"service-policy output {policy}")
        site.guarantees[apps[0]] = draw.between(200, 300, 50)
        share = (site.kbps * 3 // 4 - site.guarantees[apps[0]]) // max(data_apps, 1)
        site.guarantees |= {app: draw.between(300, max(300, share), 50) for app in apps[1:-1]}
        built.append(site)
    backup_kbps = draw.between(300, 500, 50)
    wan = Wan(network, hub, carrier, servers, inside, uplink.a, built, apps[:-1], apps[-1], backup_kbps)
    for site in built:
        wan.police(site, site.kbps)
    return wan


def _apps(draw: Draw, count: int) -> list[App]:
    calls, video, orders = (
        draw.between(16384, 20000, 100),
        draw.between(5004, 5400, 4),
        draw.between(1521, 1560),
    )
    desktops, backups = draw.between(2598, 2640), draw.between(9102, 9180)
    data = [
        App("video", "udp", video, video + 3, "af41"),
        App("orders", "tcp", orders, orders, "af21"),
        App("desktops", "tcp", desktops, desktops + 1, "af31"),
    ]
    return [
        App("calls", "udp", calls, calls + 99, "ef"),
        *draw.some(data, count),
        App("backups", "tcp", backups, backups, "cs1"),
    ]
