"""A hub, a carrier that polices each site's line, and the applications that share those lines."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network

from orchestrator.ladder.draw import Draw
from orchestrator.ladder.network import Cable, Network, Port, Router, masked

MOST_TENANTS = 2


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
    # Its own, and those of the annexes behind it that are no tenants.
    lans: list[IPv4Network]
    # The port that feeds its line, and the carrier's router and policy that police the line.
    feed: Port
    keeper: Router
    policy: str
    # In kbit/s, with calls first.
    guarantees: dict[App, int] = field(default_factory=dict)
    # Annexes with guarantees of their own, each on a slower line from this site's router.
    tenants: list["Site"] = field(default_factory=list)

    @property
    def served(self) -> list["Site"]:
        """All whose guarantees its line must hold."""
        return [self, *self.tenants]

    @property
    def promised(self) -> list[int]:
        return [kbps for each in self.served for kbps in each.guarantees.values()]

    @property
    def rest(self) -> int:
        return self.kbps - sum(self.promised)

    def police(self, kbps: int) -> None:
        self.kbps = kbps
        self.keeper.blocks[f"policy-map {self.policy}"] = ["class class-default", f" police {kbps * 1000}"]


@dataclass(frozen=True)
class Wan:
    network: Network
    hub: Router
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
    def tenants(self) -> list[Site]:
        return [tenant for site in self.sites for tenant in site.tenants]

    @property
    def lans(self) -> list[str]:
        return [str(lan) for site in (*self.sites, *self.tenants) for lan in site.lans]


def build(draw: Draw, sites: int, annexes: int, tenants: int, data_apps: int) -> Wan:
    network = Network(draw)
    hub, carrier = network.router("HUB"), network.router("CARRIER")
    network.closed.append(carrier)
    servers = IPv4Network(f"172.{draw.between(16, 31)}.{draw.between(1, 200)}.0/24")
    inside, uplink = network.host("SERVERS", hub, servers), network.cable(hub, carrier)
    hub.add(f"ip route 0.0.0.0 0.0.0.0 {uplink.b.address.ip}")
    carrier.add(f"ip route {masked(servers)} {uplink.a.address.ip}")
    second = draw.between(101, 190)
    thirds = draw.some(range(2, 250, 2), sites + annexes + tenants)
    lans = [IPv4Network(f"10.{second}.{third}.0/24") for third in thirds]
    apps = _apps(draw, data_apps)
    behind = [draw.below(sites) for _ in range(annexes)]
    landlords = draw.some([*range(sites)] * MOST_TENANTS, tenants) if tenants else []
    built = []
    for number in range(sites):
        router = network.site(lan=lans.pop())
        policy = f"CIRCUIT-{number + 1}{draw.between(100, 999)}"
        site = Site(router, draw.between(1600, 2800, 200), [router.home], uplink.a, carrier, policy)
        line = network.cable(carrier, router)
        router.add(f"ip route 0.0.0.0 0.0.0.0 {line.a.address.ip}")
        for annex in [network.site(lan=lans.pop()) for _ in range(behind.count(number))]:
            _hang(network, router, annex)
            site.lans.append(annex.home)
        for _ in range(landlords.count(number)):
            site.tenants.append(_tenant(draw, network, router, network.site(lan=lans.pop()), apps))
        for lan in (lan for each in site.served for lan in each.lans):
            carrier.add(f"ip route {masked(lan)} {line.b.address.ip}")
        line.a.lines.append(f"service-policy output {policy}")
        site.guarantees[apps[0]] = draw.between(200, 300, 50)
        share = (site.kbps * 3 // 4 - site.guarantees[apps[0]]) // max(data_apps, 1)
        site.guarantees |= {app: draw.between(300, max(300, share), 50) for app in apps[1:-1]}
        site.police(site.kbps + sum(sum(each.promised) for each in site.tenants))
        built.append(site)
    return Wan(
        network, hub, servers, inside, uplink.a, built, apps[:-1], apps[-1], draw.between(300, 500, 50)
    )


def _hang(network: Network, router: Router, annex: Router) -> Cable:
    tail = network.cable(router, annex)
    annex.add(f"ip route 0.0.0.0 0.0.0.0 {tail.a.address.ip}")
    router.add(f"ip route {masked(annex.home)} {tail.b.address.ip}")
    return tail


def _tenant(draw: Draw, network: Network, router: Router, annex: Router, apps: list[App]) -> Site:
    """The carrier manages its router, and polices the line where it comes in there."""
    tail, policy = _hang(network, router, annex), f"TAIL-{draw.between(1000, 9999)}"
    network.closed.append(annex)
    tail.b.lines.append(f"service-policy input {policy}")
    guarantees = {apps[0]: draw.between(200, 300, 100), draw.pick(apps[1:-1]): draw.between(300, 500, 100)}
    tenant = Site(annex, 0, [annex.home], tail.a, annex, policy, guarantees)
    tenant.police(sum(tenant.promised) + draw.between(400, 600, 100))
    return tenant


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
