"""The `lab` section of a pipeline."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from orchestrator.errors import InputError
from orchestrator.ios.names import interface_name
from orchestrator.task.strict import Problem, Strict, Text


def _server_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("this is not a server's address; write one such as https://gns3.example.net:3080")
    if parts.username or parts.password:
        raise ValueError(
            "a login in the address would be recorded with the run; give `user` and `password_env`"
        )
    return url.rstrip("/")


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")


InterfaceName = Annotated[str, AfterValidator(interface_name)]


class SshAccess(Strict):
    """How a router is reached once it has its config. The appliance's `bootstrap` must make that work."""

    host: Text
    port: int = Field(default=22, ge=1, le=65535)
    user: Text
    password_env: str = Field(description="The variable that holds the password.")
    interface: InterfaceName | None = Field(default=None, description="The port that is kept for management.")
    network: Text | None = Field(default=None, description="The template, such as a cloud, to link that to.")
    network_port: int = Field(default=0, ge=0, description="Which of that template's ports.")

    @model_validator(mode="after")
    def _linkable(self) -> Self:
        if self.network and not self.interface:
            raise Problem("give the `interface` to link to it", "network")
        return self


class Appliance(Strict):
    """A router made from one of the server's templates."""

    template: Text
    ports: tuple[InterfaceName, ...] = Field(
        default=(),
        description="What the image calls its ports, in order, if the template names them otherwise.",
    )
    interfaces: dict[InterfaceName, InterfaceName] = Field(
        default_factory=dict, description="The image's port for an interface of a task."
    )
    bootstrap: tuple[Text, ...] = Field(
        default=(), description="Config lines to type after the startup config."
    )
    ssh: SshAccess | None = None
    boot_seconds: float = Field(default=600, gt=0)
    quiet_seconds: float | None = Field(
        default=None, gt=0, le=300, description="How long it stands still once settled."
    )

    @model_validator(mode="after")
    def _one_to_one(self) -> Self:
        if len(set(self.interfaces.values())) < len(self.interfaces):
            raise Problem("two interfaces have the same port; give each its own", "interfaces")
        return self


class Gns3Settings(Strict):
    url: Annotated[str, AfterValidator(_server_url)] | None = Field(
        default=None, description="Of your own server. Without it, one is started in Docker."
    )
    user: Text | None = None
    password_env: str | None = Field(default=None, description="The variable that holds the password.")
    ca_file: str | None = Field(default=None, description="The certificate that signed the server's.")
    compute: Text = "local"
    version: Annotated[Literal["2.2", "3.0"], BeforeValidator(str)] = Field(
        default="2.2", description="Of the server that is started."
    )
    routers: dict[Text, Appliance] = Field(
        default_factory=dict, description="By name or glob; the first that fits."
    )
    # It changes no result, so it is no part of what a trial is known by.
    keep: bool = Field(default=False, exclude=True, description="Leave the project of a trial that failed.")

    @model_validator(mode="after")
    def _has_a_server(self) -> Self:
        for key in ("user", "password_env", "ca_file", "routers"):
            if getattr(self, key) and not self.url:
                raise Problem("this is for a server of your own; give its `url`", key)
        return self

    def appliance(self, router: str) -> Appliance | None:
        """None for the open router."""
        return next((each for glob, each in self.routers.items() if fnmatchcase(router, glob)), None)


class LabSettings(Strict):
    backend: Literal["embedded", "gns3"] = "embedded"
    provision: Literal["boot", "napalm", "ansible"] = "boot"
    clock: Literal["fast", "real"] = Field(default="fast", description="GNS3 always runs on the real one.")
    gns3: Gns3Settings = Field(default_factory=Gns3Settings)

    def keeping(self) -> Self:
        if self.backend != "gns3":
            raise InputError("only the GNS3 lab can be kept; add --lab gns3, or look around with `shell`")
        return self.model_copy(update={"gns3": self.gns3.model_copy(update={"keep": True})})

    def is_open_router(self, router: str) -> bool:
        return self.backend != "gns3" or not self.gns3.appliance(router)
