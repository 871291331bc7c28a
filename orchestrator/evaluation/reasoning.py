"""The reasoning score: the cosine between the agent's reasoning and the closest solution's."""

import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from orchestrator.evaluation.embedding import EmbeddingSettings, Encoder, encoder
from orchestrator.task.model import Task

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Longer words are cut, so that no word can take a chunk past the model's window.
_LONGEST_WORD = 40
# The tokens that open and close a text.
_MARKERS = 2
# About 100,000 tokens. Of a longer trace, this many chunks are taken, evenly spaced.
_MOST_CHUNKS = 512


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
    mean = model.encode(_chunks(model, text.encode(errors="replace").decode())).mean(axis=0)
    unit: NDArray[Any] = mean / math.sqrt(mean @ mean)
    return unit


def _chunks(model: Encoder, text: str) -> list[str]:
    """Of about equal length, so that each weighs in the mean as its share of the text."""
    words = re.findall(rf"\S{{1,{_LONGEST_WORD}}}", text)
    lengths = list(map(cache(model.count_tokens), words))
    total = sum(lengths)
    if total <= model.window - _MARKERS:
        return [text]
    count = math.ceil(total / (model.window - _MARKERS - _LONGEST_WORD))
    chunks: list[list[str]] = [[] for _ in range(count)]
    for word, start in zip(words, accumulate(lengths, initial=0), strict=False):
        chunks[min(start * count // total, count - 1)].append(word)
    return [" ".join(chunk) for chunk in chunks[:: math.ceil(count / _MOST_CHUNKS)]]
