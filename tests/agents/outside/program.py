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

# Submits what the model says, knowing only what an off-the-shelf agent knows.
OFF_THE_SHELF = """
import json, os, sys, urllib.request
def post(url, body, headers):
    headers = {**headers, "Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    return json.load(urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)))
key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
messages = [dict(role="user", content=sys.argv[2])]
reply = post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", dict(messages=messages), key)
[server] = json.load(open(sys.argv[1]))["mcpServers"].values()
params = dict(name="submit", arguments=dict(reasoning=reply["choices"][0]["message"]["content"]))
post(server["url"], dict(jsonrpc="2.0", id=1, method="tools/call", params=params), server["headers"])
"""


def program(text, python="python3"):
    return [python, "-c", _PRELUDE + textwrap.dedent(text)]
