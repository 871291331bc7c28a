"""The part of a lab that needs only a node service for each device."""

import base64
import contextlib
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, cast

from orchestrator.errors import InputError, LabError
from orchestrator.ios.guard import refusal
from orchestrator.ios.reply import Reply, Terminal
from orchestrator.lab.protocol import DeviceStatus, Lab, Restart
from orchestrator.router.traffic.service import Traffic
from orchestrator.task.model import Link, Topology
from orchestrator.task.topology import unknown_node


class ServedLab(Lab):
    """A backend adds the way to its nodes, its links and its clock."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._settling = threading.Lock()
        # Cleared before settling and set after a change, so that a change made meanwhile is not missed.
        self._changed = True
        self._settled = False
        self._restarts = 0

    @abstractmethod
    def _call(self, device: str, method: str, params: dict[str, Any]) -> Any: ...

    @abstractmethod
    def _set_link(self, link: Link, up: bool) -> None: ...

    @abstractmethod
    def _settle(self) -> bool: ...

    @abstractmethod
    def _wait(self, seconds: float) -> None: ...

    @abstractmethod
    def _check(self) -> list[Restart]: ...

    def check(self) -> None:
        self.restarts()

    def restarts(self) -> list[Restart]:
        found = self._check()
        if len(found) > self._restarts:
            self._restarts, self._changed = len(found), True
        return found

    def call(self, device: str, method: str, /, **params: Any) -> Any:
        """A method of the device's node service, with params and a result that JSON can hold."""
        if device not in self._topology.nodes:
            raise InputError(unknown_node(device, self._topology.nodes))
        if self._topology.kind(device) == "switch":
            raise InputError(f"{device} is an unmanaged switch, and has no command line")
        return self._call(device, method, params)

    def terminal(self, device: str) -> Terminal:
        return _Terminal(self, device)

    def ports(self, device: str) -> dict[str, str]:
        return dict(self.call(device, "ports"))

    def traffic(self, device: str) -> Traffic:
        return cast(Traffic, _RemoteTraffic(self, device))

    def running_config(self, device: str) -> str:
        return str(self.call(device, "running_config"))

    def put_file(self, device: str, name: str, content: bytes) -> None:
        if reason := self.call(device, "put_file", name=name, content=base64.b64encode(content).decode()):
            raise InputError(reason)

    def get_file(self, device: str, name: str) -> bytes | None:
        content = self.call(device, "get_file", name=name)
        return None if content is None else base64.b64decode(content)

    def status(self, device: str) -> DeviceStatus:
        return DeviceStatus(self.now(), *self.call(device, "usage"))

    def set_link(self, link: Link, up: bool) -> None:
        known = self._topology.link_at(link.a)
        if known is None or known.other(link.a) != link.b:
            raise InputError(f"the topology has no link {link}")
        with self.changing():
            self._set_link(known, up)

    def settle(self) -> bool:
        with self._settling:
            self.check()
            if self._changed:
                self._changed = False
                try:
                    self._settled = self._settle()
                    self._restarts = len(self._check())
                except BaseException:
                    self._changed = True
                    raise
            return self._settled

    def wait(self, seconds: float) -> None:
        if not 0 <= seconds < float("inf"):
            raise InputError(f"cannot wait for {seconds} seconds")
        self._wait(seconds)
        # A network that missed the cap may have come to rest since.
        if not self._settled:
            self._changed = True

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """What happens inside may unsettle the network."""
        try:
            yield
        finally:
            self._changed = True


class _RemoteTraffic:
    def __init__(self, lab: ServedLab, device: str) -> None:
        self._lab, self._device = lab, device

    def __getattr__(self, name: str) -> Callable[..., Any]:
        code = getattr(Traffic, name).__code__

        def call(*values: Any, **params: Any) -> Any:
            named = dict(zip(code.co_varnames[1 : code.co_argcount], values, strict=False))
            return self._lab.call(self._device, f"traffic.{name}", **named, **params)

        return call


class _Terminal:
    def __init__(self, lab: ServedLab, device: str) -> None:
        self._lab = lab
        self._device = device
        self.prompt: str
        self._number, self.prompt = lab.call(device, "open_terminal")

    def send(self, line: str) -> Reply:
        only_reads = not self.prompt.endswith(")#") and (not line.strip() or refusal(line) is None)
        with contextlib.nullcontext() if only_reads else self._lab.changing():
            reply = Reply(**self._lab.call(self._device, "send", terminal=self._number, line=line))
        self.prompt = reply.prompt
        return reply

    def close(self) -> None:
        # With the lab gone, so is the terminal.
        with contextlib.suppress(LabError):
            self._lab.call(self._device, "close_terminal", terminal=self._number)
