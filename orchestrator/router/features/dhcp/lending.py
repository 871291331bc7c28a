"""Which address a client gets. It does no I/O."""

from collections.abc import Collection, Sequence
from ipaddress import IPv4Address
from typing import NamedTuple

from orchestrator.ios.features.dhcp import Pool
from orchestrator.router.features.dhcp import message as wire
from orchestrator.router.features.dhcp.message import Message


class Binding(NamedTuple):
    client: bytes
    pool: Pool
    expires: float
    # False while it is only offered.
    is_taken: bool


class Lender:
    def __init__(self) -> None:
        self.pools: Sequence[Pool] = ()
        self.excluded: Sequence[tuple[IPv4Address, IPv4Address]] = ()
        self.addresses: Collection[IPv4Address] = ()
        self.bindings: dict[IPv4Address, Binding] = {}

    def answer(self, asked: Message, lan: IPv4Address, own: IPv4Address, now: float) -> Message | None:
        """`lan` is a router's address on the client's subnet, and `own` the server's."""
        around = [pool for pool in self.pools if lan in pool.network]
        reserved = (pool for pool in around if pool.host and pool.client == asked.client)
        pool = next(reserved, None) or next((pool for pool in around if not pool.host), None)
        if not pool or asked.kind not in (wire.DISCOVER, wire.REQUEST):
            return None
        # A relay may know this server by two addresses. The copy for the other is no news of a rival.
        if asked.server != own and asked.server in self.addresses:
            return None
        had = [ip for ip, each in self.bindings.items() if each.client == asked.client and ip in pool.network]
        self.bindings = {
            ip: each for ip, each in self.bindings.items() if each.expires > now and ip not in had
        }
        if asked.server not in (None, own):
            return None
        is_request, wanted = asked.kind == wire.REQUEST, asked.wanted or asked.held
        address = pool.host or self._free(pool, [wanted] if is_request else had, lan)
        reply = Message(wire.REFUSE, asked.client, asked.transaction, relay=asked.relay, server=own)
        if not address or (is_request and address != wanted):
            return reply if is_request else None
        self.bindings[address] = Binding(asked.client, pool, now + wire.LEASE_SECONDS, is_request)
        # A pool inherits from those around it.
        gateways = (each.gateway for each in (pool, *(each for each in around if not each.host)))
        return reply._replace(
            kind=wire.ACKNOWLEDGE if is_request else wire.OFFER,
            given=address,
            mask=pool.network.netmask,
            gateway=next(filter(None, gateways), None),
        )

    def _free(self, pool: Pool, liked: list[IPv4Address], lan: IPv4Address) -> IPv4Address | None:
        first, last = pool.network.network_address, pool.network.broadcast_address
        taken = {
            lan,
            first,
            *self.bindings,
            *(ip for each in self.pools for ip in (each.host, each.gateway) if ip),
        }
        spans = sorted([*self.excluded, *((each, each) for each in taken)])
        for address in liked:
            if first < address < last and not any(low <= address <= high for low, high in spans):
                return address
        free = int(first)
        for low, high in spans:
            free = max(free, int(high) + 1) if int(low) <= free else free
        return IPv4Address(free) if free < int(last) else None
