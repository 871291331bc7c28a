"""Gets configs into a lab and out of it, in the way that the pipeline names."""

from collections.abc import Iterable

from orchestrator.errors import LabError
from orchestrator.ios.text import load_config
from orchestrator.lab.launch import open_lab
from orchestrator.lab.protocol import Lab
from orchestrator.lab.settings import LabSettings
from orchestrator.task.model import Task


def provisioned_lab(task: Task, settings: LabSettings) -> Lab:
    """A lab with its startup configs in place. It has not settled yet."""
    lab = open_lab(task, settings, bare=settings.provision != "boot")
    try:
        if settings.provision != "boot":
            _push(lab, task, settings)
    except BaseException as error:
        lab.__exit__(type(error))
        raise
    return lab


def _push(lab: Lab, task: Task, settings: LabSettings) -> None:
    from orchestrator.lab.provision import ansible, napalm
    from orchestrator.router.ssh.server import SshServer

    # The canonical form lacks the lines that a boot would leave out; NAPALM rolls back on those.
    routers = [name for name in task.topology.of_kind("router") if settings.is_open_router(name)]
    if not routers:
        return
    configs = {name: load_config(task.startup_config(name)).config.render() for name in routers}
    with SshServer(lab, routers) as ssh:
        (napalm if settings.provision == "napalm" else ansible).push(ssh.logins, configs)


def collect(lab: Lab, task: Task, settings: LabSettings) -> dict[str, str]:
    """The running config of each router and host."""
    devices = task.topology.of_kind("router", "host")
    fetched = {} if settings.provision == "boot" else _fetch(lab, task.topology.of_kind("router"), settings)
    return {name: fetched.get(name) or lab.running_config(name) for name in devices}


def _fetch(lab: Lab, routers: Iterable[str], settings: LabSettings) -> dict[str, str]:
    from orchestrator.lab.provision import ansible, napalm
    from orchestrator.router.ssh.server import SshServer

    with SshServer(lab, routers) as ssh:
        texts = (napalm if settings.provision == "napalm" else ansible).collect(ssh.logins)
    return {name: _body(name, text) for name, text in texts.items()}


def _body(name: str, text: str) -> str:
    """Without the header of `show running-config`."""
    if "!" not in text or not text.rstrip().endswith("\nend"):
        raise LabError(f"the config collected from {name} is cut short: it ends in {text[-80:]!r}")
    return text[text.index("!") :].rstrip() + "\n"
