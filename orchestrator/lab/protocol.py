"""What every lab offers, whatever runs its devices."""

from dataclasses import dataclass
from typing import Protocol, Self

from orchestrator.ios.reply import Terminal
from orchestrator.router.traffic.service import Traffic
from orchestrator.task.model import Link


@dataclass(frozen=True)
class LabDescription:
    """What ran the devices, for the manifest."""

    backend: str
    # The clock in use: `real` where the fast one was asked for and is absent.
    clock: str
    frr: str
    kernel: str
    # What the routers ran, if there is more to say than FRR's version.
    router: str = ""


@dataclass(frozen=True)
class DeviceStatus:
    uptime_seconds: float
    # Of one core, since the last reading or since boot.
    cpu_percent: float
    memory_bytes: int


@dataclass(frozen=True)
class Restart:
    """A routing daemon died, and was started again from the config.

    `daemon` is `config` where the router went on without a setting that was refused through no typed line,
    and `command line` where a command failed inside the router.
    """

    device: str
    daemon: str
    cause: str


class Lab(Protocol):
    """A running network. Any thread may call any method.

    Nodes go by their names in the topology. A device is a router or a host; a switch has no command line.
    A name that the lab lacks raises InputError, and a fault of the lab LabError.
    """

    # Whether processes carry the frames of its links, so that a packet arrives some time after it is sent.
    relays_frames: bool

    def terminal(self, device: str) -> Terminal:
        """A new session in privileged exec mode. Config takes effect at `end`, or when next looked at."""

    def running_config(self, device: str) -> str: ...

    def put_file(self, device: str, name: str, content: bytes) -> None:
        """Store a file in the device's flash. InputError if it has no room."""

    def get_file(self, device: str, name: str) -> bytes | None:
        """A file in the device's flash, or None."""

    def ports(self, device: str) -> dict[str, str]:
        """The Linux name of each interface that has a link."""

    def traffic(self, device: str) -> Traffic:
        """What sends and watches packets at the device. Results cross as JSON, so tuples come as lists."""

    def set_link(self, link: Link, up: bool) -> None:
        """Plug or pull a cable. Both ends see it."""

    def settle(self) -> bool:
        """Let the protocols converge. False if they had not by a cap. Cheap when nothing has changed."""

    def wait(self, seconds: float) -> None:
        """Let that much lab time pass."""

    def now(self) -> float:
        """Lab time, in seconds since boot."""

    def check(self) -> None:
        """Restart the daemons that have died. Raise LabError if any other part of the lab has."""

    def restarts(self) -> list[Restart]:
        """Since boot."""
        return []

    def status(self, device: str) -> DeviceStatus: ...

    def describe(self) -> LabDescription: ...

    def keep(self) -> None:
        """The trial failed. A lab that can, and was asked to, leaves its network for a person to look at."""
        return

    def close(self) -> None:
        """Remove all that the lab made. Calls in progress raise LabError. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
