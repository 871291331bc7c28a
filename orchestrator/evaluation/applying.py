"""Enters a solution's commands on a lab, with no agent."""

import contextlib
from collections.abc import Mapping, Sequence

from orchestrator.ios.execline import starts_configuring
from orchestrator.lab.protocol import Lab


def apply(lab: Lab, configs: Mapping[str, Sequence[str]]) -> list[str]:
    """As pasted text, on a settled lab. Returns a message for each line that was not taken."""
    lab.settle()
    refused = []
    for device, lines in configs.items():
        with contextlib.closing(lab.terminal(device)) as terminal:
            terminal.send("configure terminal")
            for line in lines:
                if starts_configuring(line) and "(config" in terminal.prompt:
                    terminal.send("end")
                reply = terminal.send(line)
                if reply.error:
                    reason = reply.output.strip().rpartition("\n")[2]
                    refused.append(f"{device}: `{line.strip()}`: {reason}")
                if reply.closed:
                    break
    return refused
