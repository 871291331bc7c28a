"""The two baselines that bound every score: a ground truth replayed, and nothing at all."""

from contextlib import suppress
from dataclasses import dataclass

from orchestrator.agents.protocol import Assignment, Outcome, conclude
from orchestrator.ani.operations import OVER
from orchestrator.errors import InputError
from orchestrator.rpc.messages import RpcError
from orchestrator.task.model import Solution


@dataclass(frozen=True)
class Reference:
    solution: Solution

    def run(self, assignment: Assignment) -> Outcome:
        ani = assignment.ani
        try:
            for device, commands in self.solution.configs.items():
                ani.call("update-cfg", {"device": device, "commands": list(commands)})
        except RpcError as error:
            if error.code != OVER:
                raise InputError(f"solution {self.solution.solution_id} cannot be sent: {error}") from error
        with suppress(RpcError):
            ani.call("submit", {"reasoning": self.solution.reasoning})
        return conclude(ani)


class Noop:
    def run(self, assignment: Assignment) -> Outcome:
        return conclude(assignment.ani)
