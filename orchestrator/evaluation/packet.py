"""One packet to send, whether a probe names it or a claim stands for it."""

from dataclasses import dataclass

from orchestrator.task.addresses import IpAddress
from orchestrator.task.probe import dscp_name

USUAL_TTL, USUAL_SIZE = 64, 100
# Too long for Ethernet, so that it leaves in fragments.
FRAGMENTED_SIZE = 2000


@dataclass(frozen=True)
class Guest:
    """An address of one of its LANs that a node takes on."""

    node: str
    address: IpAddress
    own: IpAddress
    on_link: bool


@dataclass(frozen=True)
class Packet:
    sender: str
    to: IpAddress
    # Who may take it in.
    receivers: tuple[str, ...]
    # A name, or another IP protocol's number.
    protocol: str
    port: int = 0
    # The port that it must arrive at; None for any.
    arrival_port: int | None = None
    source: IpAddress | None = None
    source_port: int = 0
    dscp: int = 0
    size: int = USUAL_SIZE
    ttl: int = USUAL_TTL
    # An ICMP type times 256, plus the code. None is a ping.
    message: int | None = None
    established: bool = False
    # The source is not the sender's, so no answer can be expected.
    foreign: bool = False
    one_way: bool = False
    # A probe's size is that of its question alone.
    short_answer: bool = False
    guests: tuple[Guest, ...] = ()

    @property
    def has_answer(self) -> bool:
        return self.protocol in ("tcp", "udp") or (self.protocol == "icmp" and self.message is None)

    @property
    def answer_size(self) -> int:
        """The way back alone may treat large packets otherwise, or drop a long DNS answer's fragments."""
        is_short = self.short_answer or (self.protocol == "tcp" and self.size == FRAGMENTED_SIZE)
        return USUAL_SIZE if is_short else self.size

    def __str__(self) -> str:
        name = f"IP protocol {self.protocol}" if self.protocol.isdigit() else self.protocol
        if self.message is not None:
            name += f" type {self.message >> 8} code {self.message & 255}"
        source = f"{self.source} port {self.source_port}" if self.port else self.source
        words = [
            name,
            "(established)" * self.established,
            f"from {self.sender}",
            f"({source})" * bool(self.source),
        ]
        words += [f"to {self.to}", f"port {self.port}" * bool(self.port)]
        words += [f"marked {dscp_name(self.dscp)}" * bool(self.dscp)]
        if self.size != USUAL_SIZE:
            words.append("in fragments" if self.size >= FRAGMENTED_SIZE else f"of {self.size} bytes")
        return " ".join(filter(None, [*words, f"with TTL {self.ttl}" * (self.ttl != USUAL_TTL)]))
