"""The open router: a config tree, and the daemons and kernel state that follow it."""

import json
import threading
import time
from collections.abc import Mapping
from typing import TypeVar, cast

from orchestrator.errors import LabError
from orchestrator.ios.features.system import BOOTSTRAP, HOSTNAME, IP_ROUTING
from orchestrator.ios.text import Line, Loaded, apply_commands, load_config
from orchestrator.ios.tree import Config
from orchestrator.router.feature import Feature, feature_classes
from orchestrator.router.frr import Frr
from orchestrator.router.links import Links
from orchestrator.router.rib import forwarding_state
from orchestrator.router.session import Session
from orchestrator.router.system import System

F = TypeVar("F", bound=Feature)


class Router:
    def __init__(
        self, name: str, ports: Mapping[str, str | None], system: System, host: bool = False
    ) -> None:
        """`ports` gives each physical interface's Linux device, or None if no cable is in it."""
        self.name = name
        self.system = system
        self.host = host
        self.lock = threading.RLock()
        self.started = time.monotonic()
        self.config = load_config("", ports).config
        self.startup_config = ""
        self.files: dict[str, bytes] = {}
        self.frr = Frr(system)
        self.links = Links(name, ports, system, self.frr)
        self.features = {kind: kind(self) for kind in feature_classes()}
        self._stale = True
        self._fault: LabError | None = None

    @property
    def hostname(self) -> str:
        return str(self.config.value(HOSTNAME, "name", "Router"))

    @property
    def routes_packets(self) -> bool:
        """A device that does not route needs no daemons."""
        return not self.host and not self.config.denies(IP_ROUTING)

    def feature(self, kind: type[F]) -> F:
        return cast(F, self.features[kind])

    def boot(self, text: str) -> list[Line]:
        """Start from this config. Lines that fail are left out, as at IOS's boot, and returned."""
        with self.lock:
            config, lines = self.load(text)
            self.replace(config)
            self.startup_config = self.config.render()
        return [line for line in lines if line.failed]

    def load(self, text: str) -> Loaded:
        """What the config would be if `text` were all of it."""
        loaded = load_config(text, self.config.ports)
        apply_commands(loaded.config, BOOTSTRAP)
        return loaded

    def replace(self, config: Config) -> None:
        with self.lock:
            # In place, since open sessions hold the tree.
            self.config.entries, self.config.notes = config.entries, config.notes
            self.changed()
            self.sync()

    def terminal(self) -> Session:
        return Session(self)

    def running_config(self) -> str:
        with self.lock:
            return self.config.render()

    def changed(self) -> None:
        """Note that the config tree was edited. The effect waits for `sync`, so a batch costs one."""
        self._stale = True

    def sync(self) -> None:
        with self.lock:
            if self._fault:
                raise self._fault
            if not self.links.carrier_changed() and not self._stale:
                return
            try:
                self._apply()
            except LabError as error:
                # The router is now half way between two configs, and nothing that it shows can be trusted.
                self._fault = LabError(f"{self.name}: {error}")
                raise self._fault from error
            self._stale = False

    def _apply(self) -> None:
        features = self.features.values()
        self.links.apply(self.config, self.routes_packets)
        for feature in features:
            feature.apply()
        settings = (
            [each for feature in features for each in feature.settings()] if self.routes_packets else []
        )
        daemons = self.frr.apply(settings)
        for feature in features:
            feature.configured(daemons)

    def set_cable(self, interface: str, plugged: bool) -> None:
        with self.lock:
            self.links.set_cable(interface, plugged)
            self.changed()
            self.sync()

    def check(self) -> None:
        if self._fault:
            raise self._fault
        try:
            with self.lock:
                self.frr.check()
        except LabError as error:
            raise LabError(f"{self.name}: {error}") from None

    def fingerprint(self) -> str:
        with self.lock:
            self.sync()
            states = [feature.fingerprint() for feature in self.features.values()]
            return json.dumps([self.links.carriers, forwarding_state(self), states], sort_keys=True)

    def close(self) -> None:
        with self.lock:
            for feature in self.features.values():
                feature.close()
            self.frr.close()
            self.links.close()
