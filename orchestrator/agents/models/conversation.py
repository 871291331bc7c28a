"""A conversation that we hold with a model. Its history is in the API's own form, so nothing is lost."""

from dataclasses import replace

from orchestrator.agents.models.apis import APIS
from orchestrator.agents.models.faults import Fault
from orchestrator.agents.models.gateway import Exchange, Gateway
from orchestrator.agents.models.reply import Reply, Turn, unparsed
from orchestrator.agents.models.window import Window, cut_prompt
from orchestrator.agents.specs import ApiName
from orchestrator.ani.journal import plain
from orchestrator.ani.operations import Json


class Conversation:
    def __init__(self, gateway: Gateway, api: ApiName | None = None) -> None:
        self._gateway = gateway
        self._api = api or gateway.spec.api
        self._history: list[Json] = []
        self._window = Window()
        self._characters = 0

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
            self._characters += len(text) + sum(len(result.text) for result in answers)
            # At a user's message, servers may rightly drop the thinking that led through the calls before it.
            counted, may_fall = api.usage(body).prompt_tokens, bool(turn.tools and text)
            if evidence := self._window.evidence(counted, self._characters, may_fall):
                raise cut_prompt(evidence)
        self._history += plain(reply.kept)
        return replace(reply, calls=reply.calls if turn.tools else (), kept=[])

    def _meaning(self, fault: Fault) -> Reply:
        if fault.kind == "garbled":
            return unparsed(str(fault))
        if fault.kind == "context_limit" or fault.kind == "refusal":
            return Reply(end=fault.kind, detail=str(fault))
        raise self._gateway.error(fault) from None
