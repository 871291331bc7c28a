"""A conversation that we hold with a model. Its history is in the API's own form, so nothing is lost."""

from dataclasses import replace

from orchestrator.agents.models.apis import APIS
from orchestrator.agents.models.faults import Fault, ModelError
from orchestrator.agents.models.gateway import Exchange, Gateway
from orchestrator.agents.models.reply import Reply, Turn, unparsed
from orchestrator.agents.specs import ApiName
from orchestrator.ani.journal import plain
from orchestrator.ani.operations import Json

# No tokenizer gets this far on configs and prose, where it is about three.
_MOST_CHARACTERS_IN_A_TOKEN = 8
# No server's window is shorter.
_SHORTEST_WINDOW = 2000


class Conversation:
    def __init__(self, gateway: Gateway, api: ApiName | None = None) -> None:
        self._gateway = gateway
        self._api = api or gateway.spec.api
        self._history: list[Json] = []
        self._window = Window()

    def ask(self, turn: Turn) -> Reply:
        """Raises EndpointError for all but the model's own doing, since the request is ours."""
        api = APIS[self._api]
        answers = [result for result in turn.results if result.call.id]
        text = turn.text or "".join(result.text for result in turn.results if not result.call.id)
        self._history += api.results(answers) if answers else [{"role": "user", "content": text}]
        request = api.request(turn, list(self._history)) | {"stream": self._gateway.spec.stream}
        try:
            body, reply = self._gateway.send(Exchange(self._api, request))
        except Fault as fault:
            reply = self._meaning(fault)
        else:
            added = len(text) + sum(len(result.text) for result in answers)
            # At a user's message, servers may rightly drop the thinking that led through the calls before it.
            self._window.check(api.usage(body).prompt_tokens, added, may_fall=bool(turn.tools and text))
        self._history += plain(reply.kept)
        return replace(reply, calls=reply.calls if turn.tools else (), kept=[])

    def _meaning(self, fault: Fault) -> Reply:
        if fault.kind == "garbled":
            return unparsed(str(fault))
        if fault.kind == "context_limit" or fault.kind == "refusal":
            return Reply(end=fault.kind, detail=str(fault))
        raise self._gateway.error(fault) from None


class Window:
    """Sees from its counts that a server cuts prompts to its window and says nothing, as Ollama does."""

    def __init__(self) -> None:
        self._characters = 0
        self._peak = 0
        self._characters_at_peak = 0

    def check(self, counted: int | None, added: int, may_fall: bool) -> None:
        self._characters += added
        if not counted:
            return
        if may_fall or counted >= self._peak:
            self._peak, self._characters_at_peak = counted, self._characters
        least = self._peak + (self._characters - self._characters_at_peak) / _MOST_CHARACTERS_IN_A_TOKEN
        # The margin is for routers of requests, whose servers count a little differently.
        if counted < 0.9 * least:
            evidence = f"its count fell from {self._peak} to {counted} tokens as the conversation grew"
        elif _SHORTEST_WINDOW <= counted < self._characters / _MOST_CHARACTERS_IN_A_TOKEN:
            evidence = f"it counted {counted} tokens in {self._characters} characters"
        else:
            return
        raise ModelError(
            f"the model's server cut the prompt to fit its context window: {evidence}",
            "give it a longer window; for Ollama, set OLLAMA_CONTEXT_LENGTH",
        )
