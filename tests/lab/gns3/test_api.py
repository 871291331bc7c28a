"""Against a server on loopback that keeps tokens and IOU ids as GNS3 3.0 does."""

import http.server
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from orchestrator.errors import LabError
from orchestrator.lab.gns3.api import Access, Controller
from orchestrator.lab.gns3.project import Project
from tests.labs import make_task


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, reply = self.route(self.server, body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = answer

    def route(self, server, body):
        if not self.path.startswith("/v3/"):
            return 404, {}
        if self.path == "/v3/version":
            return 200, {"version": "3.0.6"}
        if self.path.endswith("/authenticate") and body["password"] == server.password:
            server.logins += 1
            return 200, {"access_token": server.token}
        if self.path.endswith("/authenticate") or self.headers["Authorization"] != f"Bearer {server.token}":
            return 401, {"message": "Could not validate credentials"}
        if self.path == "/v3/templates":
            return 200, [{"name": "IOU", "template_id": "t"}]
        # An id is picked before the node is made, and counts as taken only afterwards.
        picked = len(set(server.ids)) + 1
        with suppress(threading.BrokenBarrierError):
            server.making.wait()
        server.ids.append(picked)
        node = {"node_id": body["name"], "node_type": "iou", "compute_id": "local"}
        return 201, node | {"ports": [], "properties": {}}

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.password, server.token, server.logins, server.ids = "secret", "first", 0, []
        server.making = threading.Barrier(2, timeout=0.5)
        server.access = Access(f"http://127.0.0.1:{server.server_port}", "ann", "secret")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_an_expired_token_is_renewed_and_the_request_takes_effect_once(server):
    controller = Controller(server.access)
    server.token = "second"
    node = controller._request("post", "projects/p/templates/t", {"name": "R1"})
    assert (node["node_id"], controller.template("IOU"), server.ids, server.logins) == ("R1", "t", [1], 2)

    server.token, server.password = "third", "changed"
    with pytest.raises(LabError, match="refused the login"):
        controller.template("IOU")


def test_trials_side_by_side_get_iou_nodes_with_ids_of_their_own(server):
    projects = [Project(Controller(server.access), make_task(["R1 E0/0 <-> R2 E0/0"])) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda project: project.add_from_template("R1", "IOU"), projects))
    assert server.ids == [1, 2]
