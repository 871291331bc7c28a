"""An agent with no model: it brings up every linked interface that is shut down."""

import json
import os
import socket

connection = socket.socket(socket.AF_UNIX)
connection.connect(os.environ["ANI_SOCKET"])
replies = connection.makefile()


def call(method, **params):
    connection.sendall(json.dumps({"method": method, "params": params}).encode() + b"\n")
    return json.loads(replies.readline())


print(call("get-task")["intents"])
for link in call("get-topology")["topology"]["links"]:
    for end in link.split(" <-> "):
        device, interface = end.rsplit(" ", 1)
        state = call("execute_validation", device=device, command=f"show interfaces {interface}")
        if "administratively down" in state.get("output", ""):
            call("update-cfg", device=device, commands=[f"interface {interface}", "no shutdown"])
call("submit", reasoning="A link that is shut down carries nothing, so bring each one up.")
