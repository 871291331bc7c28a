"""A testcase in any of its three shapes: output, parsed records or probes."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from orchestrator.ios.guard import refusal
from orchestrator.task.pattern import check_pattern
from orchestrator.task.probe import AnyProbe, Load, Probe, Texts, Traffic
from orchestrator.task.strict import Place, Problem, Strict, Text, listed, suggestion
from orchestrator.task.topology import Topology, unknown_node

ROUTE_FIELDS = ("prefix", "protocol", "next_hop", "interface", "distance", "metric", "type")

Pattern = Annotated[Text, AfterValidator(check_pattern)]
Record = Annotated[dict[str, Text], Field(min_length=1)]
Records = Annotated[
    tuple[Record, ...],
    BeforeValidator(listed, json_schema_input_type=Record | list[Record]),
    # The draft's shape is one record.
    PlainSerializer(lambda records: records[0] if len(records) == 1 else list(records)),
]


class Testcase(Strict):
    __test__ = False

    name: Text = ""
    device: Text | None = None
    commands: Texts = ()
    expected_output: Pattern | None = None
    unexpected_output: Pattern | None = None
    expected_result: Records = ()
    unexpected_result: Records = ()
    probes: tuple[AnyProbe, ...] = Field(default=(), max_length=256)
    links_down: Texts = ()
    links_restored: Texts = Field(default=(), description="Links that go down and come back first.")

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if sum(map(bool, (self.expected_output, self.expected_result, self.probes))) != 1:
            raise ValueError("a testcase needs exactly one of expected_output, expected_result and probes")
        if self.expected_output and not (self.device and self.commands):
            raise ValueError("expected_output needs a device and commands; add them")
        if self.probes and (self.device or self.commands):
            raise ValueError("probes take no device or commands; each names its sender in 'from'")
        if self.links_restored and any(each.links_down for each in (self, *self.probes)):
            raise ValueError("links_restored cannot be mixed with links_down; use two testcases")
        for shape in ("output", "result"):
            if getattr(self, f"unexpected_{shape}") and not getattr(self, f"expected_{shape}"):
                raise ValueError(
                    f"unexpected_{shape} needs an expected_{shape}, or a dead network would pass"
                )
        for index, command in enumerate(self.commands):
            if reason := refusal(command):
                raise Problem(reason, "commands", index)
        if not self.commands:
            self._check_route_fields()
        return self

    def _check_route_fields(self) -> None:
        for key in ("expected_result", "unexpected_result"):
            for field in (field for record in getattr(self, key) for field in record):
                if field not in ROUTE_FIELDS:
                    cure = f"{suggestion(field, ROUTE_FIELDS)} For other records, give commands."
                    raise Problem(f"a route has no field {field!r}; {cure}", key, field)

    @property
    def title(self) -> str:
        """The name, or for want of one, what is checked."""
        if self.name:
            return self.name
        if self.probes:
            return str(next(self.traffic()))
        return f"{'; '.join(self.commands) or 'routes'} on {self.device}"

    def traffic(self) -> Iterator[Traffic]:
        for probe in self.probes:
            yield from probe.flows if isinstance(probe, Load) else (probe,)

    def device_in(self, topology: Topology) -> str | None:
        """The device given, or else the first node that the name mentions."""
        if self.device:
            return self.device
        for flags in (re.NOFLAG, re.IGNORECASE):
            mentions = [
                (match.start(), -len(node), node)
                for node in topology.nodes
                if (match := re.search(rf"(?<!\w){re.escape(node)}(?!\w)", self.name, flags))
            ]
            if mentions:
                return min(mentions)[2]
        return None

    def check_against(self, topology: Topology, *at: str | int) -> None:
        """Raise a Problem for any node or link that the topology lacks."""

        def device(name: str) -> None:
            if name not in topology.nodes:
                raise ValueError(unknown_node(name, topology.nodes))
            if topology.kind(name) == "switch":
                raise ValueError(f"{name} is a switch, which has no address or command line")

        if not self.probes:
            if not (name := self.device_in(topology)):
                raise Problem("this testcase has no device, and its name mentions no node; add 'device'", *at)
            _check(device, name, (*at, "device"))
        for key in ("links_down", "links_restored"):
            for link in getattr(self, key):
                _check(topology.link, link, (*at, key))
        for index, probe in enumerate(self.probes):
            place = (*at, "probes", index)
            for link in probe.links_down:
                _check(topology.link, link, (*place, "links_down"))
            for key in ("through", "avoiding") if isinstance(probe, Probe) else ():
                for hop in getattr(probe, key):
                    _check(topology.hop, hop, (*place, key))
            for number, sent in enumerate(probe.flows if isinstance(probe, Load) else (probe,)):
                # Steps that a plain probe lacks are left out when the place is shown.
                inner = (*place, "flows", number)
                _check(device, sent.sender, (*inner, "from"))
                _check(device, sent.receiver or sent.sender, (*inner, "receiver"))


def _check(resolve: Callable[[str], object], text: str, place: Place) -> None:
    try:
        resolve(text)
    except ValueError as error:
        raise Problem(str(error), *place) from None
