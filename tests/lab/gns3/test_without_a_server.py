import contextlib
import http.server
import json
import socket
import ssl
import subprocess
import threading

import pytest

from orchestrator.errors import InputError, LabError
from orchestrator.lab import requirements
from orchestrator.lab.gns3 import leases
from orchestrator.lab.gns3.api import Access, Controller
from orchestrator.lab.gns3.line import Telnet
from orchestrator.lab.settings import LabSettings
from orchestrator.task.document import validate
from tests.lab.gns3.support import on_gns3
from tests.labs import make_task

URL = "https://gns3.invalid"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"url": "gns3.invalid:3080"}, "not a server's address"),
        ({"url": "http://ann:secret@gns3.invalid"}, "give `user` and `password_env`"),
        ({"routers": {"*": {"template": "IOSv"}}}, "give its `url`"),
        ({"version": 2.1}, "2.2"),
        ({"url": URL, "routers": {"*": {"templat": "IOSv"}}}, "did you mean 'template'"),
        ({"url": URL, "routers": {"*": {"template": "x", "ports": ["uplink"]}}}, "not an interface name"),
        (
            {"url": URL, "routers": {"*": {"template": "x", "interfaces": {"Gi0/0": "e0", "Gi0/1": "e0"}}}},
            "same",
        ),
    ],
)
def test_bad_settings_name_the_cure(keys, message):
    with pytest.raises(InputError, match=message) as refusal:
        validate({"gns3": keys}, LabSettings, "pipeline.yaml")
    assert "secret" not in str(refusal.value)


def test_keeping_is_no_part_of_what_a_trial_is_known_by():
    assert on_gns3().keeping().gns3.keep
    assert on_gns3().keeping().model_dump() == on_gns3().model_dump()
    with pytest.raises(InputError, match="--lab gns3"):
        LabSettings().keeping()


def test_what_a_task_needs_depends_on_the_image_of_each_router():
    theirs = on_gns3(url=URL, routers={"R1": {"template": "IOSv"}})
    links = ["R1 Gi0/0 <-> R2 Gi0/0"]
    eigrp = make_task(links, {"R1": "router eigrp 1"})
    assert "does not support" in requirements.lacking(eigrp, on_gns3())
    assert requirements.lacking(eigrp, theirs) is None
    probed = make_task(
        links,
        {"R1": "interface Gi0/0\n ip address 10.0.0.1 255.0.0.0"},
        testcases=[{"probes": [{"from": "R2", "to": "10.0.0.1"}]}],
    )
    assert "starts or ends at R1" in requirements.lacking(probed, theirs)
    assert requirements.lacking(probed, on_gns3()) is None
    assert "to itself" in requirements.lacking(make_task(["R1 Gi0/0 <-> R1 Gi0/1"]), on_gns3())


def test_a_serial_link_needs_both_ends_mapped_or_neither():
    serial, theirs = make_task(["R1 S0/0 <-> R2 S0/0"]), {"template": "c7200"}
    assert "map both" in requirements.lacking(serial, on_gns3(url=URL, routers={"R2": theirs}))
    assert requirements.lacking(serial, on_gns3(url=URL, routers={"R*": theirs})) is None
    assert requirements.lacking(serial, on_gns3(url=URL, routers={"Other": theirs})) is None


def test_two_routers_cannot_share_an_ssh_address():
    def at(port):
        return {
            "template": "IOSv",
            "ssh": {"host": "r.invalid", "port": port, "user": "u", "password_env": "P"},
        }

    pair = make_task(["R1 Gi0/0 <-> R2 Gi0/0"])
    shared = requirements.lacking(pair, on_gns3(url=URL, routers={"R*": at(22)}))
    assert "R1 and R2 have the same SSH address" in shared
    assert requirements.lacking(pair, on_gns3(url=URL, routers={"R1": at(22), "R2": at(23)})) is None


def test_with_no_engine_the_cure_is_given(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    with pytest.raises(LabError, match=r"no Docker engine answers at .*absent; start one"):
        requirements.require(on_gns3())


def test_only_an_abandoned_project_is_swept_and_again_if_that_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    held, ended, abandoned, elsewhere = (leases.Lease(server) for server in (URL, URL, URL, "http://other"))
    ended.end()
    abandoned.abandon()
    elsewhere.abandon()

    def refuse(project):
        raise LabError("the server does not answer")

    deleted = []
    for delete in (refuse, deleted.append, deleted.append):
        leases.sweep(URL, delete)
    assert deleted == [abandoned.project]
    held.end()


def test_telnet_options_are_taken_out_however_they_are_split():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        contextlib.closing(Telnet(*listener.getsockname())) as line,
    ):
        heard = b""
        with listener.accept()[0] as console:
            for byte in b"a\xff\xfb\x01b\xff\xfa\x18\x01\xff\xf0c\xff\xf1d":
                console.sendall(bytes([byte]))
                heard += line.read(60)
        with pytest.raises(ConnectionError):
            line.read(60)
    assert heard == b"abcd"


class _Version(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"version": "2.2.61"}).encode())

    def log_message(self, *_):
        pass


def test_a_certificate_is_checked(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gns3 -addext"
    options = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*make.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.HTTPServer(("127.0.0.1", 0), _Version) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}"
        try:
            with pytest.raises(LabError, match=r"no certificate that is trusted.*ca_file"):
                Controller(Access(url))
            assert Controller(Access(url, ca_file=str(certificate))).version == "2.2.61"
        finally:
            server.shutdown()
