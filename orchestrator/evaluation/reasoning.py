"""The reasoning score: the cosine between the agent's reasoning and the closest solution's."""

import itertools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from orchestrator.evaluation.embedding import EmbeddingSettings, Encoder, encoder
from orchestrator.task.model import Task

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The model adds two tokens of its own, and a word that is cut in two may take more than it did whole.
_SPARE_TOKENS = 10


@dataclass(frozen=True)
class ReasoningScore:
    score: float
    solution: str


def score_reasoning(
    task: Task, text: str | None, settings: EmbeddingSettings | None = None
) -> ReasoningScore | None:
    """None if the agent gave no reasoning, or no solution has any."""
    solutions = [solution for solution in task.ground_truth_configs if solution.reasoning.strip()]
    if not solutions or not text or not text.strip():
        return None
    model = encoder(settings or EmbeddingSettings())
    own = embed(model, text)
    scores = [
        # Rounded, because the last digits differ between processors.
        ReasoningScore(round(float(own @ embed(model, solution.reasoning)), 5), solution.solution_id)
        for solution in solutions
    ]
    return max(scores, key=lambda each: each.score)


def embed(model: Encoder, text: str) -> "NDArray[Any]":
    """A unit vector for a text of any length: the mean over chunks that the model can read whole."""
    text = text.encode(errors="replace").decode()
    spans = model.token_spans(text)
    count = math.ceil(len(spans) / (model.window - _SPARE_TOKENS))
    # Of equal length, so that none weighs more in the mean than its share of the text.
    cuts = [0, *(spans[len(spans) * number // count][0] for number in range(1, count)), len(text)]
    mean = model.encode([text[start:end] for start, end in itertools.pairwise(cuts)]).mean(axis=0)
    unit: NDArray[Any] = mean / math.sqrt(mean @ mean)
    return unit
