"""What is served to a program for one trial, and the variables that say where."""

import json
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from orchestrator.agents.builtin import prompts
from orchestrator.agents.models.providers import PROVIDERS, base_of
from orchestrator.agents.models.relay import Relay
from orchestrator.agents.outside.bridge import MCP_SOCKET, MODEL_SOCKET, PORTS
from orchestrator.agents.specs import PLACEHOLDER
from orchestrator.ani.session import Ani
from orchestrator.rpc import sockets

_MCP_CONFIG = "mcp.json"


@dataclass
class Services:
    # It holds only this agent's sockets and files.
    folder: Path
    # That folder, as the program sees it.
    seen: Path
    variables: dict[str, str] = field(default_factory=dict)
    # The model's URL and token again, where the provider's own clients look. The agent's `env` wins.
    for_sdks: dict[str, str] = field(default_factory=dict)


def filled_in(text: str, variables: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda match: variables[match[1]], text)


@contextmanager
def open_services(
    ani: Ani,
    relay: Relay | None,
    *,
    mcp: bool,
    mount: Path | None = None,
    bridged: bool = False,
    provider_tools: bool = True,
) -> Iterator[Services]:
    """`mount` is where a container sees the folder. It has ports only if it is `bridged`."""
    with ExitStack() as stack:
        with ani.clock.paused():
            # The outer folder keeps other users out; the inner is open to a container's user.
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ani-"))) / "s"
            folder.mkdir()
            folder.chmod(0o755)
            services = Services(folder, mount or stack.enter_context(sockets.short_way_to(folder)))
            stack.enter_context(ani.serve(folder / "ani.sock", 0o666))
            services.variables["ANI_SOCKET"] = str(services.seen / "ani.sock")
            services.variables["TASK_PROMPT"] = prompts.for_program(ani.task(), mcp=mcp)
            if relay:
                stack.enter_context(_model(services, relay, bool(mount), bridged, provider_tools))
            if mcp:
                stack.enter_context(_mcp(services, ani, bool(mount), bridged))
        yield services


@contextmanager
def _model(
    services: Services, relay: Relay, contained: bool, bridged: bool, provider_tools: bool
) -> Iterator[None]:
    from orchestrator.agents.outside import proxy
    from orchestrator.ani.http import guarded, listen, serving

    spec, token = relay.gateway.spec, secrets.token_urlsafe(24)
    app = proxy.application(relay, provider_tools=provider_tools)
    services.variables |= {"MODEL_SOCKET": str(services.seen / MODEL_SOCKET), "MODEL_NAME": spec.name}
    with ExitStack() as stack:
        stack.enter_context(serving(app, sockets.listen(services.folder / MODEL_SOCKET, 0o666)))
        port = PORTS[MODEL_SOCKET]
        if not contained:
            # Every user of the machine can reach a port, and the model is paid for.
            listener = listen(0)
            port = listener.getsockname()[1]
            stack.enter_context(serving(guarded(app, token), listener))
        if bridged or not contained:
            url, provider = base_of(spec, f"http://127.0.0.1:{port}/v1"), PROVIDERS[spec.provider]
            services.variables |= {"MODEL_BASE_URL": url, "MODEL_TOKEN": token}
            services.for_sdks |= {provider.url_variable: url, provider.key_variable: token}
        yield


@contextmanager
def _mcp(services: Services, ani: Ani, contained: bool, bridged: bool) -> Iterator[None]:
    from orchestrator.ani.mcp import serve_http

    with serve_http(ani, services.folder / MCP_SOCKET if contained else 0) as http:
        url = f"http://127.0.0.1:{PORTS[MCP_SOCKET]}/mcp" if bridged else http.url
        services.variables |= {"MCP_URL": url, "MCP_TOKEN": http.token}
        if contained:
            services.variables["MCP_SOCKET"] = str(services.seen / MCP_SOCKET)
        if bridged or not contained:
            server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {http.token}"}}
            (services.folder / _MCP_CONFIG).write_text(json.dumps({"mcpServers": {"netconfbench": server}}))
            (services.folder / _MCP_CONFIG).chmod(0o644)
            services.variables["MCP_CONFIG"] = str(services.seen / _MCP_CONFIG)
        yield
