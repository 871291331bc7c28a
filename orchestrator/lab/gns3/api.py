"""The GNS3 controller's API, 2.2 or 3. No other module knows gns3fy."""

import contextlib
from collections.abc import Iterator
from concurrent import futures
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import requests
from gns3fy_next import Gns3Connector, Link
from requests.adapters import HTTPAdapter

from orchestrator.errors import LabError
from orchestrator.lab.settings import is_local
from orchestrator.task.strict import suggestion

_CONNECT_SECONDS, _ANSWER_SECONDS = 15, 300
_LOGIN = "access/users/authenticate"
_ANY_HOST = ("0.0.0.0", "::", "0:0:0:0:0:0:0:0")
# Where each kind of node that takes a startup config looks for it, in its own folder.
_STARTUP_FILES = {"dynamips": "configs/i{dynamips_id}_startup-config.cfg", "iou": "startup-config.cfg"}
# A stream of a capture does not say when it has caught up.
_STREAM_SECONDS = 2


@dataclass(frozen=True)
class Access:
    url: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    # The certificates to trust in place of the usual ones.
    ca_file: str | None = None

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


@dataclass(frozen=True)
class Port:
    node: str
    adapter: int
    number: int
    name: str
    is_serial: bool


@dataclass(frozen=True)
class NodeInfo:
    id: str
    console: tuple[str, int] | None
    ports: tuple[Port, ...]
    # None if it reads no such file.
    startup_file: str | None


class RefusedError(LabError):
    """The server answered, and said no."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class _Careful(HTTPAdapter):
    """gns3fy turns certificate checks off in every call, and gives a node ten seconds to start."""

    def __init__(self, ca_file: str | None) -> None:
        super().__init__(pool_maxsize=32)
        self._trusted = ca_file or True

    def send(self, request: Any, *_: Any, **options: Any) -> Any:
        options |= {"verify": self._trusted, "timeout": (_CONNECT_SECONDS, _ANSWER_SECONDS)}
        # The server drops idle connections, and a request that meets one cannot safely be sent again.
        request.headers["Connection"] = "close"
        return super().send(request, **options)


class Controller:
    """Every method raises LabError."""

    def __init__(self, access: Access, compute: str = "local") -> None:
        self.access = access
        self._compute = compute
        try:
            self.version = self._connect(2)
        except RefusedError as refusal:
            if refusal.status != requests.codes.not_found:
                raise
            self.version = self._connect(3)

    def images(self) -> set[str]:
        return {each["image"] for each in self._request("get", f"computes/{self._compute}/docker/images")}

    def template(self, name: str) -> str:
        """Its id."""
        with self._explained():
            known = {each["name"]: str(each["template_id"]) for each in self._connector.get_templates()}
        if name not in known:
            raise LabError(f"the GNS3 server has no template {name!r}; {suggestion(name, known)}")
        return known[name]

    def projects(self) -> dict[str, str]:
        """Names by id."""
        with self._explained():
            return {each["project_id"]: each["name"] for each in self._connector.get_projects()}

    def create_project(self, project: str, name: str) -> None:
        with self._explained():
            # Or it would close under us when someone who was watching leaves.
            self._connector.create_project(project_id=project, name=name, auto_close=False)

    def delete_project(self, project: str) -> None:
        if project in self.projects():
            with self._explained():
                self._connector.delete_project(project)

    def mark_project(self, project: str, file: str) -> None:
        self._write(f"projects/{project}/files/{file}", "\n")

    def add_container(self, project: str, name: str, place: tuple[int, int], **properties: Any) -> NodeInfo:
        node = {
            "name": name,
            "node_type": "docker",
            "console_type": "telnet",
            "compute_id": self._compute,
            "x": place[0],
            "y": place[1],
        }
        return self._info(
            self._request("post", f"projects/{project}/nodes", node | {"properties": properties})
        )

    def add_from_template(self, project: str, name: str, place: tuple[int, int], template: str) -> NodeInfo:
        node = {"name": name, "compute_id": self._compute, "x": place[0], "y": place[1]}
        return self._info(
            self._request("post", f"projects/{project}/templates/{self.template(template)}", node)
        )

    def give_startup_config(self, project: str, node: NodeInfo, text: str) -> None:
        """As a file: GNS3 2.2 takes `startup_config_content` only while it makes a node."""
        self._write(f"projects/{project}/nodes/{node.id}/files/{node.startup_file}", text)

    def start(self, project: str, node: str) -> None:
        self._request("post", f"projects/{project}/nodes/{node}/start", {})

    def add_link(self, project: str, *ports: Port) -> str:
        ends = [
            {"node_id": port.node, "adapter_number": port.adapter, "port_number": port.number}
            for port in ports
        ]
        with self._explained():
            link = Link(project_id=project, nodes=ends, connector=self._connector)
            link.create()
        return str(link.link_id)

    def start_capture(self, project: str, link: str, file: str, serial: bool) -> None:
        capture = {"capture_file_name": file, "data_link_type": "DLT_C_HDLC" if serial else "DLT_EN10MB"}
        self._request("post", self._capture_path(project, link, "start"), capture)

    def end_capture(self, project: str, link: str, file: str) -> bytes:
        stop = self._capture_path(project, link, "stop")
        if self._request("get", f"projects/{project}/links/{link}")["capture_compute_id"] == "local":
            with self._explained():
                url = self._url(f"projects/{project}/files/project-files/captures/{file}")
                content = bytes(self._connector.http_call("get", url).content)
            self._request("post", stop, {})
            return content
        # The controller serves no file of another compute, only a stream that ends with the capture.
        with futures.ThreadPoolExecutor(1) as pool:
            stream = pool.submit(self._read_stream, self._capture_path(project, link, "stream"))
            was_cut = futures.wait([stream], _STREAM_SECONDS).done
            self._request("post", stop, {})
            content = stream.result()
        if was_cut:
            cure = "GNS3 2.2 passes your login on to it, so give it the same one, or none"
            raise LabError(f"the compute would not send a link's capture; {cure}")
        return content

    def _capture_path(self, project: str, link: str, verb: str) -> str:
        on_2 = "pcap" if verb == "stream" else f"{verb}_capture"
        action = on_2 if self._connector.api_version == 2 else f"capture/{verb}"
        return f"projects/{project}/links/{link}/{action}"

    def _connect(self, major: int) -> str:
        access = self.access
        login = {"user": access.user, "cred": access.password} if major == 2 else {}
        self._connector = Gns3Connector(access.url, api_version=major, **login)
        session = self._connector.session
        session.trust_env = not is_local(access.url)
        session.mount(f"{urlsplit(access.url).scheme}://", _Careful(access.ca_file))
        with self._explained():
            version = str(self._connector.get_version()["version"])
        if major == 3:
            self._log_in()
            session.hooks["response"].append(self._renewed)
        return version

    def _log_in(self) -> None:
        """gns3fy would do so through a session of its own, without our settings."""
        user = {"username": self.access.user or "", "password": self.access.password or ""}
        token = self._request("post", _LOGIN, user)["access_token"]
        self._connector.session.headers["Authorization"] = f"Bearer {token}"

    def _renewed(self, response: Any, **options: Any) -> Any:
        """A token expires. The server did nothing with the request that met that, so it can be sent again."""
        if response.status_code != requests.codes.unauthorized or response.url.endswith(_LOGIN):
            return response
        # One that was redirected to another host has lost its token, and must not get a new one.
        if "Authorization" not in response.request.headers:
            return response
        response.close()
        self._log_in()
        again = response.request.copy()
        again.headers["Authorization"] = self._connector.session.headers["Authorization"]
        return response.connection.send(again, **options)

    def _info(self, node: dict[str, Any]) -> NodeInfo:
        ports = tuple(
            Port(node["node_id"], port["adapter_number"], port["port_number"], port["name"], is_serial)
            for port in node["ports"]
            for is_serial in [port["link_type"] == "serial"]
        )
        host = node.get("console_host")
        # The server names the address that it listens on, which need not be the one that reaches it.
        if not host or host in _ANY_HOST or node["compute_id"] == "local":
            host = self.access.host
        console = (host, node["console"]) if node.get("console_type") == "telnet" else None
        startup_file = _STARTUP_FILES.get(node["node_type"], "").format_map(node["properties"])
        return NodeInfo(node["node_id"], console, ports, startup_file or None)

    def _read_stream(self, path: str) -> bytes:
        content = bytearray()
        with self._explained(), self._connector.session.get(self._url(path), stream=True) as response:
            response.raise_for_status()
            # GNS3 2.2 ends it with a second response in place of the last chunk.
            with contextlib.suppress(requests.exceptions.ChunkedEncodingError):
                for chunk in response.iter_content(None):
                    content += chunk
        return bytes(content)

    def _write(self, path: str, text: str) -> None:
        with self._explained():
            self._connector.http_call("post", self._url(path), data=text.encode())

    def _url(self, path: str) -> str:
        return f"{self._connector.base_url}/{path}"

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        with self._explained():
            response = self._connector.http_call(method, self._url(path), json_data=body)
            return response.json() if response.content else None

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        server = f"the GNS3 server at {self.access.url}"
        try:
            yield
        except requests.HTTPError as error:
            status = 0 if error.response is None else error.response.status_code
            if status == requests.codes.unauthorized:
                raise RefusedError(f"{server} refused the login; check `user` and `password_env`") from None
            raise RefusedError(f"{server} refused: {str(error).removeprefix('None: ')}", status) from None
        except requests.exceptions.SSLError as error:
            cure = "if your own authority signed it, give that as `ca_file`"
            raise LabError(f"{server} has no certificate that is trusted here; {cure}") from error
        except (requests.ConnectionError, requests.Timeout) as error:
            raise LabError(f"{server} does not answer") from error
        except (OSError, KeyError, TypeError, ValueError) as error:
            raise LabError(f"{server} could not be understood: {error}") from error
