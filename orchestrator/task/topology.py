"""Nodes and the links between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from orchestrator.ios.names import interface_name, is_physical
from orchestrator.task.strict import Problem, Strict, Text, suggestion

MAX_NODES = 256
MAX_LINKS = 1024

Kind = Literal["router", "switch", "host"]


@dataclass(frozen=True, order=True)
class Endpoint:
    node: str
    # In full, as in a running config: `GigabitEthernet0/1`.
    interface: str

    def __str__(self) -> str:
        return f"{self.node} {self.interface}"


@dataclass(frozen=True, order=True)
class Link:
    a: Endpoint
    b: Endpoint

    @property
    def ends(self) -> tuple[Endpoint, Endpoint]:
        return self.a, self.b

    def other(self, end: Endpoint) -> Endpoint:
        return self.b if end == self.a else self.a

    def __str__(self) -> str:
        return f"{self.a} <-> {self.b}"


def unknown_node(name: str, nodes: Sequence[str]) -> str:
    return f"the topology has no node {name!r}; {suggestion(name, nodes)}"


def _endpoint(text: str, nodes: Sequence[str]) -> Endpoint:
    text = " ".join(text.split())
    named = [node for node in nodes if text.startswith((f"{node} ", f"{node}:"))]
    if not named:
        if text in nodes:
            raise ValueError(f"{text!r} names no interface; write it as '{text} Gi0/0'")
        raise ValueError(unknown_node(re.split("[ :]", text)[0], nodes))
    node = max(named, key=len)
    port = text.removeprefix(node).lstrip(" :")
    try:
        interface = interface_name(port)
    except ValueError:
        raise ValueError(f"{port!r} is not an IOS interface; write one such as Gi0/0 or Serial0/1") from None
    if not is_physical(interface):
        raise ValueError(f"{interface} takes no cable; name a physical interface")
    return Endpoint(node, interface)


def _parse_link(text: object, nodes: Sequence[str]) -> Link:
    sides = re.split(r"<\s*-+\s*>", str(text)) if isinstance(text, str | Link) else []
    if len(sides) != 2:
        raise ValueError(f"{text!r} is not a link; write it as 'R1 Gi0/0 <-> R2 Gi0/1'")
    return Link(_endpoint(sides[0], nodes), _endpoint(sides[1], nodes))


def _link_field(text: object, info: ValidationInfo) -> Any:
    # With the nodes already refused, every link would only repeat that fault.
    return _parse_link(text, info.data["nodes"]) if info.data and "nodes" in info.data else text


def _node_name(name: str) -> str:
    name = " ".join(name.split())
    if not re.fullmatch(r"\w[\w .-]{0,62}", name):
        raise ValueError(
            f"{name!r} cannot name a node; use up to 63 letters, digits, spaces, '_', '.' and '-'"
        )
    return name


NodeName = Annotated[Text, AfterValidator(_node_name)]
_LinkField = Annotated[
    Link, PlainValidator(_link_field, json_schema_input_type=str), PlainSerializer(str, return_type=str)
]


class Topology(Strict):
    nodes: tuple[NodeName, ...] = Field(min_length=1, max_length=MAX_NODES)
    links: tuple[_LinkField, ...] = Field(default=(), max_length=MAX_LINKS)
    kinds: dict[NodeName, Kind] = Field(default_factory=dict)
    closed: tuple[NodeName, ...] = Field(
        default=(), description="Routers that an agent may read but not change."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        folded = [node.lower() for node in self.nodes]
        for index, node in enumerate(self.nodes):
            if node.lower() in folded[:index]:
                raise Problem(f"the node {node!r} is listed twice; keep one", "nodes", index)
        for node in self.kinds:
            if node not in self.nodes:
                raise Problem(unknown_node(node, self.nodes), "kinds", node)
        for index, node in enumerate(self.closed):
            if node not in self.nodes:
                raise Problem(unknown_node(node, self.nodes), "closed", index)
        used: set[Endpoint] = set()
        for index, link in enumerate(self.links):
            for end in link.ends:
                if end in used:
                    raise Problem(f"the port {end} is used twice; give each link its own", "links", index)
                used.add(end)
        return self

    def kind(self, node: str) -> Kind:
        return self.kinds.get(node, "router")

    def of_kind(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(node for node in self.nodes if self.kind(node) in kinds)

    def is_closed(self, node: str) -> bool:
        """Whether the node is closed to an agent's writes, as all but routers are."""
        return node in self.closed or self.kind(node) != "router"

    @property
    def writable(self) -> tuple[str, ...]:
        return tuple(node for node in self.nodes if not self.is_closed(node))

    def link_at(self, end: Endpoint) -> Link | None:
        return next((link for link in self.links if end in link.ends), None)

    def link(self, text: str) -> Link:
        """The link that `text` names, in full or by one of its ends. Raises ValueError."""
        ends = _parse_link(text, self.nodes).ends if "<" in text else (_endpoint(text, self.nodes),)
        link = self.link_at(ends[0])
        if link is None or ends[-1] not in link.ends:
            raise ValueError(f"the topology has no link {text!r}; {suggestion(text, map(str, self.links))}")
        return link

    def hop(self, text: str) -> str | Link:
        """The node or link that `text` names. Raises ValueError."""
        return text if text in self.nodes else self.link(text)

    def visible_hop(self, text: str) -> str | Link:
        """As `hop`, but packets are seen only by routers and hosts."""
        hop = self.hop(text)
        nodes = [hop] if isinstance(hop, str) else [end.node for end in hop.ends]
        if all(self.kind(node) == "switch" for node in nodes):
            raise ValueError(
                f"no packet can be seen at {hop}, since a switch has no tap; name a router's or a host's link"
            )
        return hop
