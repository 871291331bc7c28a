"""Claims: what must be true of a whole set of packets, routes or config lines."""

import re
from collections.abc import Iterator
from ipaddress import ip_network
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from orchestrator.ios.guard import refusal
from orchestrator.task.failures import Failures
from orchestrator.task.lines import LinePattern, LinePatterns
from orchestrator.task.pattern import check_pattern
from orchestrator.task.probe import Pace, Port, Range, Texts, check_measurable
from orchestrator.task.sets import (
    NUMERIC,
    SOME,
    PacketSet,
    Prefixes,
    PrefixRanges,
    checked,
    dscp_span,
    is_address,
    networks,
    spans,
)
from orchestrator.task.strict import Problem, Strict, Text, listed

SAME = "same"
BGP_TABLE = re.compile(r"\s*sh\w*\s+(ip\s+)?bgp(\s|$)", re.IGNORECASE)
ROUTE_TABLE = re.compile(r"\s*sh\w*\s+ip(v6?)?\s+ro(u|ut|ute)?(\s|$)", re.IGNORECASE)

_Sets = Annotated[
    tuple[PacketSet, ...], BeforeValidator(listed, json_schema_input_type=PacketSet | list[PacketSet])
]
_AddressesSeen = Annotated[tuple[Annotated[Text, checked(lambda t: t == SAME or networks(t))], ...], SOME]
_MarksSeen = Annotated[
    tuple[Annotated[Text, checked(lambda t: t == SAME or dscp_span(t)), NUMERIC], ...], SOME
]
_Numbers = Annotated[tuple[Annotated[Text, checked(lambda t: spans(t, 2**32 - 1)), NUMERIC], ...], SOME]


class Scope(PacketSet):
    """A set of packets, with who sends them and who must take them in."""

    sender: Texts = Field(default=(), alias="from", description="By default, whoever has the source.")
    receiver: Texts = Field(default=(), description="By default, whoever has the target.")
    receiver_port: Port | None = None
    stand_in: Text | None = Field(default=None, description="It takes on each address that no node has.")
    but: _Sets = Field(default=(), alias="except")

    @model_validator(mode="after")
    def _has_ends(self) -> Self:
        if not self.to:
            raise ValueError("add `to`: the prefixes, addresses or nodes that the traffic goes to")
        if not (self.source or self.sender):
            raise ValueError("add `source`, the prefixes that the traffic comes from, or `from`, a host")
        return self

    def nodes(self) -> Iterator[tuple[str, str]]:
        """Each name of a node, with its key."""
        yield from (("from", name) for name in self.sender)
        yield from (("receiver", name) for name in self.receiver)
        yield from [("stand_in", self.stand_in)] if self.stand_in else ()
        for each in (self, *self.but):
            for key in ("source", "to"):
                named = (name for name in getattr(each, key) if not is_address(name))
                yield from ((key if each is self else "except", name) for name in named)

    def __str__(self) -> str:
        sent = f", sent by {' and '.join(self.sender)}" * bool(self.sender)
        return super().__str__() + sent + ", less its exceptions" * bool(self.but)


class TrafficClaim(Scope, Failures):
    """What becomes of every packet of a set."""

    expect: Literal["delivered", "blocked", "unanswered", "any", "unchanged", "still_delivered"] = "delivered"
    one_way: bool = Field(default=False, description="Ask for no answer.")
    both_ways: bool = Field(default=False, description="The same holds with source and target swapped.")
    through: Texts = ()
    avoiding: Texts = ()
    back_through: Texts = Field(default=(), description="As `through`, for the answer.")
    back_avoiding: Texts = ()
    source_seen: _AddressesSeen = ()
    target_seen: _AddressesSeen = Field(default=(), description="Where it must arrive, as behind NAT.")
    dscp_seen: _MarksSeen = ()
    marked_on: Texts = Field(default=(), description="Links on which `dscp_seen` must hold too.")
    same_path: bool = Field(default=False, description="With `unchanged` or `still_delivered`.")
    and_acks: bool = Field(default=False, description="Also send TCP segments that open no connection.")

    @property
    def compares(self) -> bool:
        """Whether it speaks of the network as it was."""
        return self.expect in ("unchanged", "still_delivered")

    @model_validator(mode="after")
    def _observable(self) -> Self:
        seen = self.source_seen or self.target_seen or self.dscp_seen
        if self.expect == "blocked" and seen:
            raise ValueError("blocked traffic does not arrive; remove target_seen, source_seen and dscp_seen")
        if (self.back_through or self.back_avoiding) and (self.expect != "delivered" or self.one_way):
            raise ValueError("back_through and back_avoiding need an answer; expect `delivered`, two-way")
        if self.one_way and self.expect == "unanswered":
            raise ValueError("one-way traffic is never answered; remove one_way")
        if self.expect == "any" and not (self.through or self.avoiding or seen):
            raise ValueError("this claims nothing; add through, avoiding, or a key such as source_seen")
        if self.same_path and not self.compares:
            raise Problem("this needs `expect: unchanged` or `still_delivered`", "same_path")
        if self.and_acks and self.expect != "blocked" and not self.one_way:
            raise Problem("a lone ACK is not answered; add one_way, or `expect: blocked`", "and_acks")
        if self.marked_on and not self.dscp_seen:
            raise Problem("add dscp_seen, the marks that these links must carry", "marked_on")
        if self.both_ways and (not self.source or self.receiver_port):
            raise Problem("this needs `source`, and cannot take receiver_port", "both_ways")
        return self

    def directions(self) -> Iterator["TrafficClaim"]:
        yield self
        if self.both_ways:
            turned = {
                "source": self.to,
                "to": self.source,
                "sender": self.receiver,
                "receiver": self.sender,
                "through": self.through[::-1],
                "back_through": self.back_through[::-1],
                "but": tuple(e.model_copy(update={"source": e.to, "to": e.source}) for e in self.but),
            }
            yield self.model_copy(update=turned)


class FlowClaim(Scope, Pace):
    """A steady stream of any packets of a set."""


class RateClaim(Failures):
    """Flows that are sent at the same time, whichever packets of their sets they are made of."""

    flows: tuple[FlowClaim, ...] = Field(min_length=1, max_length=32)
    total_kbps: Range | None = Field(default=None, description="What all the flows deliver together.")

    @model_validator(mode="after")
    def _measurable(self) -> Self:
        check_measurable(self.flows, self.total_kbps)
        return self


class Demand(Strict):
    """So much traffic, made of any packets from one prefix or address to another."""

    source: Annotated[Text, checked(ip_network)]
    to: Annotated[Text, checked(ip_network)]
    kbps: float = Field(gt=0)

    @model_validator(mode="after")
    def _one_version(self) -> Self:
        if (":" in self.source) != (":" in self.to):
            raise Problem(f"{self.source} and {self.to} are not of one IP version", "source")
        return self

    def __str__(self) -> str:
        return f"{self.source} to {self.to}"


class LoadClaim(Failures):
    """Demands that are all carried at once, with no link over its bandwidth in either direction."""

    demands: tuple[Demand, ...] = Field(min_length=1, max_length=4096)
    capacity_kbps: dict[Text, Annotated[float, Field(gt=0)]] = Field(
        default_factory=dict, description="By link, in place of the bandwidth in the startup configs."
    )
    max_utilisation: float = Field(default=1, gt=0, description="The part of a link that may be used.")


class RouteSet(Strict):
    """The routes that fit one value of every key given."""

    prefix: PrefixRanges = ()
    protocol: Texts = ()
    type: Texts = ()
    next_hop: Texts = ()
    interface: Texts = ()
    distance: _Numbers = ()
    metric: _Numbers = ()
    as_path: Annotated[Text, checked(check_pattern)] | None = Field(
        default=None, description="A regular expression, in which `_` is as in IOS."
    )
    best: bool | None = None

    def __str__(self) -> str:
        given = self.model_dump(exclude_defaults=True).items()
        return ", ".join(f"{k} {' or '.join(v) if isinstance(v, tuple) else v}" for k, v in given)


class RouteClaim(Failures):
    """What each of these devices' tables holds."""

    device: Texts = Field(min_length=1)
    command: Text | None = Field(default=None, description="By default, the routing table is read.")
    where: RouteSet = Field(default_factory=RouteSet)
    but: Annotated[
        tuple[RouteSet, ...], BeforeValidator(listed, json_schema_input_type=RouteSet | list[RouteSet])
    ] = Field(default=(), alias="except")
    includes: Prefixes = ()
    only: PrefixRanges = ()
    exactly: Prefixes = ()
    never: PrefixRanges = ()
    no_route_to: Prefixes = Field(default=(), description="No route covers any address of these.")
    each: RouteSet | None = None
    offered_by: Text | None = Field(
        default=None, description="A closed router that announces by BGP one more prefix of each class."
    )
    offered_with: Text | None = Field(
        default=None, description="A route map of its own, for their attributes."
    )
    offered_path: Annotated[tuple[Annotated[int, Field(ge=1, lt=2**32)], ...], SOME, Field(max_length=10)] = (
        Field(default=(), description="The ASes that they seem to have come through, the origin last.")
    )
    accepts: PrefixRanges = Field(default=(), description="Each offered prefix within these must be there.")

    @model_validator(mode="after")
    def _observable(self) -> Self:
        for needy in ("accepts", "offered_with", "offered_path") if not self.offered_by else ():
            if getattr(self, needy):
                raise Problem("this needs `offered_by`, the neighbour that announces them", needy)
        if self.offered_with and self.offered_path:
            raise Problem("leave this out, and have the map of `offered_with` set the path", "offered_path")
        if self.offered_by and (self.links_down or self.each_link_down):
            raise Problem("prefixes are offered with all links up; use a claim for each", "offered_by")
        said = (self.includes, self.only, self.exactly, self.never, self.no_route_to, self.accepts, self.each)
        if not any(said):
            raise ValueError("this claims nothing; add includes, only, exactly, never, no_route_to or each")
        command = self.command or "show ip route"
        is_bgp = BGP_TABLE.match(command)
        if refusal(command) or "|" in command.split() or not (is_bgp or ROUTE_TABLE.match(command)):
            raise Problem("give a `show ip route` or `show ip bgp` that lists routes, unfiltered", "command")
        lacking = ("protocol", "type", "interface", "distance") if is_bgp else ("as_path", "best")
        for routes in filter(None, (self.where, self.each, *self.but)):
            if key := next((key for key in lacking if getattr(routes, key) not in (None, ())), None):
                raise ValueError(f"the routes of `{command}` have no {key}; change `command`")
        return self


class ConfigClaim(Strict):
    """What may change in the running configs, and what they hold in the end."""

    device: Texts = Field(default=(), description="By default, every router that an agent may change.")
    may_change: LinePatterns = Field(default=(), description="No other line is added or removed.")
    never_add: LinePatterns = ()
    keep: LinePatterns = ()
    most_changed: dict[LinePattern, Annotated[int, Field(ge=0)]] = Field(
        default_factory=dict, description="In how many blocks of a device such lines may change."
    )
    has: LinePatterns = ()
    lacks: LinePatterns = ()
    most_lines: dict[LinePattern, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)
    but: LinePatterns = Field(default=(), alias="except", description="Lines that are not looked at.")

    @model_validator(mode="after")
    def _claims_something(self) -> Self:
        keys = ("may_change", "never_add", "keep", "most_changed", "has", "lacks", "most_lines")
        if not any(getattr(self, key) for key in keys):
            raise ValueError(f"this claims nothing; add one of {', '.join(keys)}")
        return self
