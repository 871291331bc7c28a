"""Runs a built-in agent's loop. As a program, it does so inside a container."""

import os
from pathlib import Path

import httpx2

from orchestrator.agents.builtin import react, single_turn
from orchestrator.agents.builtin.job import Event, Job, Ports, Stop
from orchestrator.agents.models.chat import Refused
from orchestrator.errors import InputError
from orchestrator.rpc.client import Client

JOB_FILE = "job.json"


def run(job: Job, ports: Ports) -> None:
    """The last event says how it ended."""
    try:
        (react if job.kind == "react" else single_turn).run(job, ports)
    except Stop as stop:
        ports.emit(Event(kind="end", text=stop.ending))
    except Refused as refused:
        ports.emit(Event(kind="refused", text=str(refused)))
    except InputError as error:
        ports.emit(Event(kind="bad_input", text=str(error)))


def main() -> None:
    socket = Path(os.environ["ANI_SOCKET"])
    job = Job.model_validate_json(socket.with_name(JOB_FILE).read_bytes())
    with Client(socket) as ani:
        ports = Ports(
            call=lambda method, params: ani.call(method, **params),
            transport=httpx2.HTTPTransport(uds=os.environ["MODEL_SOCKET"]),
            emit=lambda event: print(event.model_dump_json(), flush=True),
        )
        run(job, ports)


if __name__ == "__main__":
    main()
