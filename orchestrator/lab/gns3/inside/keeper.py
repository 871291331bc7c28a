"""Runs the GNS3 server for as long as its owner lives, which is until standard input ends.

It then removes the server's nodes, so even a `kill -9` of the owner leaves nothing.
"""

import configparser
import contextlib
import http.client
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

DOCKER_SOCKET = "/var/run/docker.sock"
STATE = Path("/state")
# In the path of every file that the server gives a node.
FOLDER = "netconfbench-gns3"
# A project with a file of this name outlives the owner, and the server with it.
KEPT = "kept"
STAYING = "The server stays, for a project that was kept."
USER = "admin"
PASSWORD_VARIABLE = "GNS3_PASSWORD"
# A server takes this many port numbers, from that of its API up.
PORTS = 2500
# A server that is caught in a loop writes 5 MB a second.
LOG_BYTES = 10**7


def configure(volume: Path, port: int) -> Path:
    # The server tells the engine what to mount in a node, so it must use the engine's name for our volume.
    volume.parent.mkdir(parents=True, exist_ok=True)
    volume.symlink_to(STATE)
    home, password = volume / FOLDER, os.environ[PASSWORD_VARIABLE]
    home.mkdir()
    settings = configparser.ConfigParser(interpolation=None)
    settings["Server"] = {
        "host": "127.0.0.1",
        "port": str(port),
        "auth": "True",
        "user": USER,
        "password": password,
        "compute_password": secrets.token_hex(16),
        "report_errors": "False",
        "install_builtin_appliances": "False",
        "projects_path": str(home / "projects"),
        "resources_path": str(home / "resources"),
        "ubridge_path": shutil.which("ubridge") or str(Path(__file__).with_name("relay.py")),
        **{f"{kind}_start_port_range": str(port + 1) for kind in ("console", "udp")},
        **{f"{kind}_end_port_range": str(port + PORTS - 1) for kind in ("console", "udp")},
    }
    settings["Controller"] = {
        "default_admin_username": USER,
        "default_admin_password": password,
        "jwt_secret_key": secrets.token_hex(32),
    }
    with (home / "gns3_server.conf").open("w") as file:
        settings.write(file)
    return home / "gns3_server.conf"


def watch_owner(stop: threading.Event) -> None:
    while os.read(0, 1024):
        pass
    if any((STATE / FOLDER).glob(f"projects/*/{KEPT}")):
        print(STAYING, flush=True)
    else:
        stop.set()


def remove_nodes(volume: str) -> None:
    for container in json.loads(_ask_docker("GET", "/containers/json?all=1")):
        if any(mount["Source"].startswith(f"{volume}/") for mount in container["Mounts"]):
            _ask_docker("DELETE", f"/containers/{container['Id']}?force=1&v=1")


def _ask_docker(method: str, path: str) -> bytes:
    with contextlib.closing(http.client.HTTPConnection("docker")) as connection:
        connection.sock = socket.socket(socket.AF_UNIX)
        connection.sock.connect(DOCKER_SOCKET)
        connection.request(method, path)
        return connection.getresponse().read()


def main() -> None:
    told = json.loads(sys.stdin.readline())
    settings = configure(Path(told["volume"]), told["port"])
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    threading.Thread(target=watch_owner, args=(stop,), daemon=True).start()
    with (STATE / "log").open("a+b") as log:
        command = ["gns3server", "--config", str(settings)]
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        while server.poll() is None and not stop.wait(0.2):
            if log.seek(0, os.SEEK_END) > LOG_BYTES:
                log.truncate(0)
        # Asked to stop while it deletes a project, the server can hang for good.
        server.kill()
        server.wait()
        remove_nodes(told["volume"])
        log.seek(max(0, log.seek(0, os.SEEK_END) - 2000))
        sys.stdout.buffer.write(log.read())


if __name__ == "__main__":
    main()
