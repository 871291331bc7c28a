"""Shows a model the task and the configs, and applies its answer. It needs only the standard library."""

import http.client
import json
import os
import socket


def connect(variable):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.environ[variable])
    return connection


def call(method, **params):
    with connect("ANI_SOCKET") as ani:
        ani.sendall(json.dumps({"method": method, "params": params}).encode() + b"\n")
        return json.loads(ani.makefile().readline())


def ask(prompt):
    model = http.client.HTTPConnection("model")
    model.sock = connect("MODEL_SOCKET")
    model.request(
        "POST", "/v1/chat/completions", json.dumps({"messages": [{"role": "user", "content": prompt}]})
    )
    return json.load(model.getresponse())["choices"][0]["message"]["content"]


topology = call("get-topology")["topology"]
configs = {node: call("get-running-cfg", device=node).get("running_config") for node in topology["nodes"]}
reply = ask(
    f"Configure these Cisco IOS devices.\n{json.dumps([call('get-task')['intents'], topology, configs])}\n"
    'Reply with JSON: {"reasoning": "...", "commands": {"DEVICE": ["..."]}}'
)
answer = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
for device, commands in answer["commands"].items():
    print(call("update-cfg", device=device, commands=commands))
call("submit", reasoning=answer["reasoning"])
