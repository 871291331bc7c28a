"""Small agents for the tests, as Python that needs only the standard library."""

import textwrap

from tests.ani.support import ROUTE

_PRELUDE = f"""
import http.client, json, os, socket, subprocess, sys, time
def connect(variable):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.environ[variable])
    return connection
def call(method, **params):
    with connect("ANI_SOCKET") as ani:
        ani.sendall(json.dumps(dict(method=method, params=params)).encode() + b"\\n")
        return json.loads(ani.makefile().readline())
def post(path, body, variable="MODEL_SOCKET", **headers):
    server = http.client.HTTPConnection("localhost")
    server.sock = connect(variable)
    server.request("POST", path, json.dumps(body), headers)
    response = server.getresponse()
    return response.status, response.read().decode()
def ask(path="/v1/chat/completions", **body):
    return post(path, dict(messages=[dict(role="user", content="hello")], **body))
def fix():
    call("update-cfg", device="R1", commands=["{ROUTE}"])
"""


def program(text, python="python3"):
    return [python, "-c", _PRELUDE + textwrap.dedent(text)]
