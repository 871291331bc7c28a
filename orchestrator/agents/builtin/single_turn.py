"""The single-turn agent: reasoning, then all commands, in one reply and with no feedback."""

from contextlib import suppress

from orchestrator.agents.builtin import parsing
from orchestrator.agents.builtin.job import Dialogue, Job, Ports, Stop
from orchestrator.agents.builtin.knowledge import Manual
from orchestrator.rpc.messages import RpcError

_MAX_PASSAGES = 8


def run(job: Job, ports: Ports) -> None:
    dialogue = Dialogue(job, ports, job.prompt("single-turn"), [])
    dialogue.say(job.prompt("task", topology=job.topology, configs=job.configs, manual=_looked_up(job)))
    while True:
        reply = dialogue.reply()
        reasoning, blocks = parsing.config_blocks(reply.text, list(job.configs))
        dialogue.think(reasoning or reply.reasoning)
        if blocks:
            break
        # A second try at an answer would make it two turns. Only a reply with no text gets one.
        if reply.text.strip():
            raise Stop("no_action")
        dialogue.nudge(reply)
    for device, commands in blocks:
        # The transcript has the error, and there is nobody to tell.
        with suppress(RpcError):
            ports.call("update-cfg", {"device": device, "commands": commands})
    raise Stop("submitted")


def _looked_up(job: Job) -> str:
    if not job.passages:
        return ""
    manual = Manual(job.passages)
    hits = [manual.search(intent) for intent in job.task["intents"]]
    # Every intent's best passage comes before any second best.
    ranked = [found[rank] for rank in range(3) for found in hits if rank < len(found)]
    return "\n\n".join(list(dict.fromkeys(ranked))[:_MAX_PASSAGES])
