"""Runs a built-in agent's loop. As a program, it does so inside a container."""

import os
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from orchestrator.agents.builtin import react, single_turn
from orchestrator.agents.builtin.job import Event, Job, Ports, Stop
from orchestrator.agents.models.reply import Reply
from orchestrator.errors import InputError
from orchestrator.rpc.client import Client

# Beside the ANI's socket.
JOB_FILE = "job.json"
ASK_SOCKET = "ask.sock"


def run(job: Job, ports: Ports) -> None:
    """The last event says how it ended."""
    try:
        (react if job.kind == "react" else single_turn).run(job, ports)
    except Stop as stop:
        ports.emit(Event(kind="end", ending=stop.ending))
    except InputError as error:
        ports.emit(Event(kind="bad_input", text=str(error)))


def main() -> None:
    socket = Path(os.environ["ANI_SOCKET"])
    job = Job.model_validate_json(socket.with_name(JOB_FILE).read_bytes())
    replies = TypeAdapter(Reply)
    with Client(socket) as ani, Client(socket.with_name(ASK_SOCKET)) as model:
        ports = Ports(
            call=lambda method, params: ani.call(method, **params),
            ask=lambda turn: replies.validate_python(model.call("ask", **asdict(turn))),
            emit=lambda event: print(event.model_dump_json(), flush=True),
        )
        run(job, ports)


if __name__ == "__main__":
    main()
