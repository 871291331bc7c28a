"""What `doctor` finds when it tries a pipeline's models."""

from collections.abc import Iterable, Iterator

from orchestrator.agents import specs
from orchestrator.agents.models.faults import ModelError
from orchestrator.agents.models.probe import probe
from orchestrator.agents.models.providers import key_variable
from orchestrator.agents.models.reply import Reply
from orchestrator.errors import InputError
from orchestrator.lab.finding import Finding

_CURES = {
    "output_limit": "raise max_tokens in the model's params, or remove it",
    "context_limit": "give the server a longer context window",
    "refusal": "ask the provider to loosen its filter for this model",
}


def check_models(agents: Iterable[specs.AgentSpec]) -> Iterator[tuple[specs.ModelSpec, list[Finding]]]:
    """One request to each model, with a tool if any of its agents calls tools."""
    uses = [
        (model, agent, place == 0)
        for agent in agents
        for place, model in enumerate(specs.models_of(agent))
        if model.name
    ]
    for model in {each.model_dump_json(): each for each, _, _ in uses}.values():
        users = [agent for each, agent, is_own in uses if each == model and is_own]
        needed = any(isinstance(agent, specs.ReactSpec) and agent.tools == "native" for agent in users)
        offered = needed or any(not isinstance(agent, specs.BuiltInSpec) for agent in users)
        yield model, list(_findings(model, offered, needed))


def _findings(model: specs.ModelSpec, offered: bool, needed: bool) -> Iterator[Finding]:
    try:
        reply, gateway = probe(model.model_copy(update={"retries": 0}), tools=offered)
    except ModelError as error:
        yield Finding("request", error.cause, error.cure)
        return
    except InputError as error:
        yield Finding("key", str(error), f"put the key in {key_variable(model)}")
        return
    if reply.end != "whole":
        yield Finding("reply", f"it ended with {reply.end} {reply.detail}".strip(), _CURES[reply.end])
        return
    yield Finding("reply", f"from {gateway.version or model.name}, by the {model.api} API")
    if offered:
        yield _tool_call(reply, needed)
    if gateway.uncounted:
        cure = "use a server that reports usage, or go without costs and budgets in tokens"
        yield Finding("tokens", "none were reported", cure, essential=False)
    else:
        yield Finding("tokens", f"{gateway.usage.tokens} were counted")


def _tool_call(reply: Reply, needed: bool) -> Finding:
    if any(call.id and isinstance(call.arguments, dict) for call in reply.calls):
        return Finding("tool call", "it made one")
    cure = "turn on the server's tool calls (vLLM: --enable-auto-tool-choice), or give react `tools: text`"
    return Finding("tool call", "it made a broken one" if reply.calls else "it made none", cure, needed)
