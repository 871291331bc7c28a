"""Probes: the real traffic that a testcase sends, and what must become of it."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    IPvAnyAddress,
    IPvAnyNetwork,
    PlainSerializer,
    Tag,
    model_validator,
)

from orchestrator.task.strict import Problem, Strict, Text, listed, suggestion

DSCP_NAMES = {
    "default": 0,
    "ef": 46,
    **{f"cs{n}": 8 * n for n in range(1, 8)},
    **{f"af{group}{drop}": 8 * group + 2 * drop for group in range(1, 5) for drop in range(1, 4)},
}
MAX_PACKETS_A_SECOND = 5000


def dscp_name(value: int) -> str:
    return next((name for name, number in DSCP_NAMES.items() if number == value), str(value))


def _dscp_number(value: object) -> object:
    if not isinstance(value, str) or value.isdigit():
        return value
    known = DSCP_NAMES | {"cs0": 0}
    if value.lower() not in known:
        raise ValueError(f"{value!r} is not a DSCP; {suggestion(value, known)}")
    return known[value.lower()]


def _not_a_number(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError(f"{value} is not an address; write one such as 192.0.2.1")
    return value


Dscp = Annotated[
    int,
    Field(ge=0, le=63),
    BeforeValidator(_dscp_number, json_schema_input_type=int | str),
    PlainSerializer(dscp_name, when_used="json"),
]
Address = Annotated[IPvAnyAddress, BeforeValidator(_not_a_number)]
Network = Annotated[IPvAnyNetwork, BeforeValidator(_not_a_number)]
Port = Annotated[int, Field(ge=1, le=65535)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]


class Range(Strict):
    min: float | None = Field(default=None, ge=0)
    max: float | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max; swap them")
        return self

    def __contains__(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)

    def __str__(self) -> str:
        if self.min is None or self.max is None:
            return f"at most {self.max:g}" if self.min is None else f"at least {self.min:g}"
        return f"{self.min:g} to {self.max:g}"


class Traffic(Strict):
    """What is sent, and who must receive it."""

    sender: Text = Field(alias="from")
    to: Address
    protocol: Literal["icmp", "tcp", "udp"] = "icmp"
    port: Port | None = None
    source: Address | None = None
    source_port: Port | None = None
    dscp: Dscp = 0
    size: int = Field(default=100, ge=100, le=9000, description="Bytes of the IP packet.")
    receiver: Text | None = Field(default=None, description="By default, whoever has `to` at startup.")
    receiver_port: Port | None = None

    @model_validator(mode="after")
    def _sendable(self) -> Self:
        if self.protocol == "icmp" and (self.port or self.source_port or self.receiver_port):
            raise ValueError("icmp has no ports; set protocol to tcp or udp")
        if self.protocol != "icmp" and self.port is None:
            raise ValueError(f"{self.protocol} needs a port; add one")
        if self.source and self.source.version != self.to.version:
            raise Problem(f"{self.source} and {self.to} are not of one IP version", "source")
        if (
            self.to.is_multicast
            or self.to.is_unspecified
            or self.to.is_loopback
            or (self.to.version == 6 and self.to.is_link_local)
        ):
            raise Problem(f"{self.to} cannot be probed; use a routable unicast address", "to")
        return self

    @property
    def arrival_port(self) -> int:
        return self.receiver_port or self.port or 0

    def __str__(self) -> str:
        source = ":".join(str(part) for part in (self.source, self.source_port) if part)
        words = [f"{self.protocol} from {self.sender}", f"({source})" * bool(source), f"to {self.to}"]
        words += [f"port {self.port}" * bool(self.port), f"marked {dscp_name(self.dscp)}" * bool(self.dscp)]
        return " ".join(filter(None, words))


class Probe(Traffic):
    """One exchange, which is delivered or blocked."""

    expect: Literal["delivered", "blocked"] = "delivered"
    one_way: bool = Field(default=False, description="Judge at the receiver, as for a spoofed source.")
    through: Texts = Field(default=(), description="Nodes or links on the way there, in order.")
    avoiding: Texts = ()
    source_seen: Network | None = None
    dscp_seen: Dscp | None = None
    links_down: Texts = ()

    @model_validator(mode="after")
    def _observable(self) -> Self:
        if self.expect == "blocked" and (self.through or self.source_seen or self.dscp_seen is not None):
            raise ValueError("a blocked probe does not arrive; remove through, source_seen and dscp_seen")
        return self


class Pace(Strict):
    """How fast a flow is sent, and how it must arrive. One that expects nothing is background load."""

    size: int = Field(default=1000, ge=100, le=1500, description="Bytes of each IP packet.")
    offered_kbps: float = Field(gt=0)
    delivered_kbps: Range | None = None
    share: Range | None = Field(default=None, description="Of all that the flows deliver, from 0 to 1.")
    loss: Range | None = Field(default=None, description="From 0 to 1.")
    delay_ms: Range | None = Field(default=None, description="The median, one way.")
    kbps_by_dscp: dict[Dscp, Range] = Field(default_factory=dict)

    @property
    def packets_a_second(self) -> float:
        return self.offered_kbps * 125 / self.size

    @model_validator(mode="after")
    def _measurable(self) -> Self:
        if self.packets_a_second < 20:
            raise Problem(
                "under 20 packets a second cannot be measured; offer more or lower size", "offered_kbps"
            )
        for rate in (self.delivered_kbps, *self.kbps_by_dscp.values()):
            if rate and rate.min and rate.min > self.offered_kbps:
                raise Problem(f"this cannot deliver {rate} kbit/s; offer more", "offered_kbps")
        return self


class Flow(Pace, Traffic):
    """A steady one-way stream."""

    protocol: Literal["icmp", "tcp", "udp"] = "udp"


class Load(Strict):
    """Flows that are sent at the same time."""

    flows: tuple[Flow, ...] = Field(min_length=1, max_length=16)
    total_kbps: Range | None = Field(default=None, description="What all the flows deliver together.")
    links_down: Texts = ()

    @model_validator(mode="after")
    def _measurable(self) -> Self:
        check_measurable(self.flows, self.total_kbps)
        return self


def check_measurable(flows: Sequence[Pace], total_kbps: Range | None) -> None:
    if sum(flow.packets_a_second for flow in flows) > MAX_PACKETS_A_SECOND:
        raise ValueError(f"over {MAX_PACKETS_A_SECOND} packets a second; offer less or raise size")
    if total_kbps:
        if (total_kbps.min or 0) > sum(flow.offered_kbps for flow in flows):
            raise Problem(f"these cannot deliver {total_kbps} kbit/s; offer more", "total_kbps")
    elif not any(f.delivered_kbps or f.share or f.loss or f.delay_ms or f.kbps_by_dscp for f in flows):
        raise ValueError(
            "no flow expects anything; add total_kbps, or delivered_kbps, share, loss, delay_ms or "
            "kbps_by_dscp to a flow"
        )


def _shape(value: object) -> str:
    return "Load" if isinstance(value, Load) or (isinstance(value, dict) and "flows" in value) else "Probe"


AnyProbe = Annotated[Annotated[Probe, Tag("Probe")] | Annotated[Load, Tag("Load")], Discriminator(_shape)]
