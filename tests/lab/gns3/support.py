"""What the tests on a real GNS3 server share."""

import contextlib
import os

import docker
import testinfra.host
from testinfra.backend.base import BaseBackend

from orchestrator.lab.gns3.checks import findings
from orchestrator.lab.gns3.server import LABEL, reach
from orchestrator.lab.settings import Gns3Settings, LabSettings
from tests.support import need

PASSWORD = "TEST_GNS3_PASSWORD"


def engine(version="2.2"):
    need(os.environ.get("DOCKER_HOST"), "an engine in DOCKER_HOST, which `make test-gns3` starts")
    problems = [str(each) for each in findings(Gns3Settings(version=version)) if each.blocks]
    need(not problems, "; ".join(problems))
    return docker.from_env(timeout=600)


@contextlib.contextmanager
def users_server(version="2.2"):
    """A server that the product knows by its address and login. Gives its controller and its settings."""
    engine(version)
    with reach(Gns3Settings(version=version)) as controller:
        access = controller.access
        os.environ[PASSWORD] = access.password
        yield controller, {"url": access.url, "user": access.user, "password_env": PASSWORD}


def on_gns3(provision="boot", **keys):
    return LabSettings(backend="gns3", provision=provision, gns3=keys)


def containers(project):
    """Those of one project, running or not."""
    listed = docker.from_env().api.containers(all=True)
    return [each for each in listed if any(project in mount["Source"] for mount in each["Mounts"])]


def server_container(controller):
    port = controller.access.url.rpartition(":")[2]
    return docker.from_env().containers.list(filters={"label": f"{LABEL}={port}"})[0]


def node_container(lab, device):
    (found,) = (each for each in containers(lab.project.id) if f'"name": "{device}"' in each["Command"])
    return docker.from_env().containers.get(found["Id"])


class _Exec(BaseBackend):
    """testinfra's own backend needs the Docker client program."""

    NAME = "docker-sdk"

    def __init__(self, container):
        super().__init__(container.name)
        self._container = container

    def run(self, command, *args, **kwargs):
        command = self.get_command(command, *args)
        status, (out, err) = self._container.exec_run(["/bin/sh", "-c", command], demux=True)
        return self.result(status, self.encode(command), out or b"", err or b"")


def host(container):
    backend = _Exec(container)
    found = testinfra.host.Host(backend)
    backend.set_host(found)
    return found


def unconfined(client, image, command, binds=(), **options):
    """A container with no network that may make namespaces, as docs/air-gap.md has `docker run` make it."""
    security = ["seccomp=unconfined", "apparmor=unconfined", "no-new-privileges"]
    config = client.api.create_host_config(
        network_mode="none", security_opt=security, binds=list(binds), **options
    )
    # What the client program makes of `systempaths=unconfined`.
    config.update(MaskedPaths=[], ReadonlyPaths=[])
    container = client.containers.get(
        client.api.create_container(image, entrypoint=command, host_config=config)
    )
    container.start()
    return container
