"""What the lab needs of a node, whichever image it runs."""

from collections.abc import Collection
from typing import Any, Protocol

from orchestrator.lab.settling import Sample


class Member(Protocol):
    # The interfaces with a link that were shut when last looked at.
    shut: Collection[str]

    def call(self, method: str, params: dict[str, Any]) -> Any:
        """A method of the node service."""

    def sample(self) -> Sample: ...

    def set_carrier(self, interface: str, present: bool) -> None:
        """GNS3 carries frames between ports, but no word of whether the far one is up."""
