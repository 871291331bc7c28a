"""Configs through NAPALM's `ios` driver, to all routers at once."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from orchestrator.errors import LabError
from orchestrator.router.ssh.devices import Login

_AT_ONCE = 16
_PATIENCE = 120

T = TypeVar("T")


def push(logins: Mapping[str, Login], configs: Mapping[str, str]) -> None:
    def merge(name: str, device: Any) -> None:
        device.load_merge_candidate(config=configs[name])
        device.commit_config()

    _on_each(logins, merge)


def collect(logins: Mapping[str, Login]) -> dict[str, str]:
    return _on_each(logins, lambda _, device: str(device.get_config(retrieve="running")["running"]))


def connect(login: Login) -> Any:
    """A driver to use in a `with`."""
    from napalm.ios import IOSDriver

    options = {
        "port": login.port,
        # Both are settled by the bootstrap config, and asking costs round trips.
        "dest_file_system": "flash:",
        "auto_file_prompt": False,
        # netmiko's own limits are too short for a machine that runs many trials.
        **dict.fromkeys(
            ("conn_timeout", "auth_timeout", "banner_timeout", "read_timeout_override"), _PATIENCE
        ),
    }
    return IOSDriver(login.host, login.username, login.password, timeout=_PATIENCE, optional_args=options)


def _on_each(logins: Mapping[str, Login], work: Callable[[str, Any], T]) -> dict[str, T]:
    def visit(name: str) -> T:
        try:
            with drivers[name] as device:
                return work(name, device)
        # NAPALM, netmiko and paramiko share no root exception.
        except Exception as error:
            raise LabError(f"NAPALM failed on {name}: {type(error).__name__}: {error}") from error

    drivers = {name: connect(login) for name, login in logins.items()}
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return dict(zip(logins, pool.map(visit, logins), strict=True))
