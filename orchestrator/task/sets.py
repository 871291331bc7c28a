"""Sets of packets and of prefixes, as a claim writes them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network, summarize_address_range
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, model_validator

from orchestrator.task.probe import DSCP_NAMES
from orchestrator.task.strict import Strict, Text, listed, suggestion

IpNetwork = IPv4Network | IPv6Network
# Inclusive.
Span = tuple[int, int]

PROTOCOLS = ("tcp", "udp", "icmp", "other")


def spans(text: str, high: int, names: Mapping[str, int] | None = None) -> Span:
    """`80`, `5432-5434` or a name. Raises ValueError."""
    if names and text.lower() in names:
        return names[text.lower()], names[text.lower()]
    if not (match := re.fullmatch(r"(\d{1,10})(?:\s*-\s*(\d{1,10}))?", text.strip())):
        cure = suggestion(text, names) if names else "write one such as 80 or 8000-8099"
        raise ValueError(f"{text!r} is not a number or a range; {cure}")
    low, last = int(match[1]), int(match[2] or match[1])
    if not low <= last <= high:
        raise ValueError(f"{text} is not a rising range within 0 to {high}")
    return low, last


def dscp_span(text: str) -> Span:
    return spans(text, 63, DSCP_NAMES | {"cs0": 0})


def is_address(text: str) -> bool:
    """Whether it is meant as one, as against a node's name."""
    return ":" in text or bool(re.match(r"\d+\.\d+\.", text))


@lru_cache(maxsize=4096)
def networks(text: str) -> tuple[IpNetwork, ...]:
    """An address, a prefix, or a range such as `10.0.0.64-10.0.0.95`. Raises ValueError."""
    first, dash, last = (part.strip() for part in text.partition("-"))
    try:
        if dash:
            return tuple(summarize_address_range(ip_address(first), ip_address(last)))
        return (ip_network(first),)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{text!r} is not an address, a prefix or a range of addresses: {error}") from None


@dataclass(frozen=True)
class PrefixRange:
    """As in a prefix list."""

    network: IpNetwork
    shortest: int
    longest: int

    def __contains__(self, prefix: IpNetwork) -> bool:
        return (
            prefix.version == self.network.version
            and prefix.network_address in self.network
            and self.shortest <= prefix.prefixlen <= self.longest
        )


@lru_cache(maxsize=4096)
def prefix_range(text: str) -> PrefixRange:
    """`10.0.0.0/8`, or with `ge` and `le`. Raises ValueError."""
    if not (match := re.fullmatch(r"(\S+/\d+)(?: +ge +(\d+))?(?: +le +(\d+))?", text.strip())):
        raise ValueError(f"{text!r} is not a prefix; write one such as 10.0.0.0/8 or 10.0.0.0/8 le 24")
    network = ip_network(match[1])
    longest = int(match[3] or (network.max_prefixlen if match[2] else network.prefixlen))
    found = PrefixRange(network, int(match[2] or network.prefixlen), longest)
    if not network.prefixlen <= found.shortest <= found.longest <= network.max_prefixlen:
        raise ValueError(f"{text!r} holds no prefix; the lengths must rise from left to right")
    return found


def _protocol(text: str) -> None:
    if text not in PROTOCOLS:
        spans(text, 254, dict.fromkeys(PROTOCOLS, 0))
        if not text.isdigit() or int(text) in (0, 1, 6, 17, 58):
            raise ValueError(f"write {text} as one of {', '.join(PROTOCOLS)}, or one other protocol's number")


def checked(check: Callable[[str], object]) -> AfterValidator:
    """Keeps the text as it is written, so that a variant can change its numbers."""

    def validate(text: str) -> str:
        check(text)
        return text

    return AfterValidator(validate)


SOME = BeforeValidator(listed, json_schema_input_type=str | int | list[str | int])
NUMERIC = PlainSerializer(lambda text: int(text) if text.isdigit() else text, when_used="json")
Places = Annotated[tuple[Annotated[Text, checked(lambda t: is_address(t) and networks(t))], ...], SOME]
Ports = Annotated[tuple[Annotated[Text, checked(lambda text: spans(text, 65535)), NUMERIC], ...], SOME]
Types = Annotated[tuple[Annotated[Text, checked(lambda text: spans(text, 255)), NUMERIC], ...], SOME]
Dscps = Annotated[tuple[Annotated[Text, checked(dscp_span), NUMERIC], ...], SOME]
Protocols = Annotated[tuple[Annotated[Text, checked(_protocol), NUMERIC], ...], SOME]
Prefixes = Annotated[tuple[Annotated[Text, checked(ip_network)], ...], SOME]
PrefixRanges = Annotated[tuple[Annotated[Text, checked(prefix_range)], ...], SOME]


class PacketSet(Strict):
    """The packets that fit every key given. A node's name stands for the addresses that it has."""

    source: Places = ()
    to: Places = ()
    protocol: Protocols = ()
    port: Ports = ()
    source_port: Ports = ()
    icmp_type: Types = ()
    dscp: Dscps = ()

    @property
    def protocols(self) -> tuple[str, ...]:
        implied = ("tcp", "udp") * bool(self.port or self.source_port) + ("icmp",) * bool(self.icmp_type)
        return self.protocol or implied or PROTOCOLS

    @model_validator(mode="after")
    def _applicable(self) -> Self:
        if (self.port or self.source_port) and not {"tcp", "udp"} & set(self.protocols):
            raise ValueError("only tcp and udp have ports; add one to protocol")
        if self.icmp_type and "icmp" not in self.protocols:
            raise ValueError("icmp_type needs icmp in protocol")
        return self

    def __str__(self) -> str:
        def some(label: str, values: tuple[str, ...]) -> str:
            shown = ", ".join(values[:6]) + f" and {len(values) - 6} more" * (len(values) > 6)
            return f"{label} {shown}".strip() if values else ""

        words = [some("", self.protocol) or "traffic", some("type", self.icmp_type)]
        words += [some("from", self.source), some("source port", self.source_port)]
        words += [some("to", self.to), some("port", self.port), some("marked", self.dscp)]
        return " ".join(filter(None, words))
