"""A request of our own, which shows whether an endpoint works as the pipeline describes it."""

from contextlib import closing

from orchestrator.agents.models.conversation import Conversation
from orchestrator.agents.models.gateway import Gateway
from orchestrator.agents.models.reply import Reply, Tool, Turn
from orchestrator.agents.models.window import MARGIN, cut_prompt
from orchestrator.agents.specs import ApiName, ModelSpec
from orchestrator.ani.clock import AgentClock
from orchestrator.ani.journal import Journal

_PING = Tool(
    "ping",
    "Test whether a device answers.",
    {"type": "object", "properties": {"device": {"type": "string"}}, "required": ["device"]},
)


def probe(
    spec: ModelSpec, *, tools: bool, api: ApiName | None = None, padding: int = 0
) -> tuple[Reply, Gateway]:
    """The reply, and the gateway with its counts. Raises EndpointError."""
    text = "Use the ping tool on the device R1." if tools else "Reply with the word: ready."
    with closing(Gateway(spec, AgentClock(), Journal(None))) as gateway:
        turn = Turn("You are a network engineer.", [_PING] if tools else [], "a " * padding + text)
        return Conversation(gateway, api).ask(turn), gateway


def require_window(spec: ModelSpec, api: ApiName, tokens: int) -> None:
    """Raises EndpointError if the server answers so long a prompt without reading all of it."""
    counted = probe(spec, tools=False, api=api, padding=tokens)[1].usage.prompt_tokens
    if counted and counted < MARGIN * tokens:
        raise cut_prompt(f"it counted {counted} tokens in {tokens} words")
