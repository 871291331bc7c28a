"""Sees from its counts that a server cuts prompts to its window and says nothing, as Ollama does."""

from orchestrator.agents.models.faults import ModelError

# No tokenizer gets this far on configs and prose, where it is about three.
_MOST_CHARACTERS_IN_A_TOKEN = 8
# No server's window is shorter.
_SHORTEST_WINDOW = 2000
# For routers of requests, whose servers count a little differently.
MARGIN = 0.9


class Window:
    def __init__(self) -> None:
        self._peak = 0
        self._characters_at_peak = 0

    def evidence(self, counted: int | None, characters: int, may_fall: bool = False) -> str | None:
        """Why it seems that a prompt of so many characters was cut, given the prompts before it."""
        if not counted:
            return None
        if may_fall or counted >= self._peak:
            self._peak, self._characters_at_peak = counted, characters
        grown = characters - self._characters_at_peak
        if grown > 0 and counted < MARGIN * (self._peak + grown / _MOST_CHARACTERS_IN_A_TOKEN):
            return f"its count fell from {self._peak} to {counted} tokens as the conversation grew"
        if _SHORTEST_WINDOW <= counted < characters / _MOST_CHARACTERS_IN_A_TOKEN:
            return f"it counted {counted} tokens in {characters} characters"
        return None


def cut_prompt(evidence: str) -> ModelError:
    return ModelError(
        f"the model's server cut the prompt to fit its context window: {evidence}",
        "give it a longer window; for Ollama, set OLLAMA_CONTEXT_LENGTH",
    )
