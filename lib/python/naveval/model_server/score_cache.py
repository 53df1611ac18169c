"""Remembers recent scores, since the episodes of a suite often ask the same question of the same state."""

from __future__ import annotations

from typing import Sequence

from .model import Scorer
from .prompts import Prompt

MAX_PROMPTS = 4096


class CachedScorer:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.known: dict[Prompt, list[float]] = {}

    def count_tokens(self, text: str) -> int:
        return self.scorer.count_tokens(text)

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        unknown = [prompt for prompt in dict.fromkeys(prompts) if prompt not in self.known]
        if unknown:
            self.known.update(zip(unknown, self.scorer.score(unknown)))
        scores = [self.known[prompt] for prompt in prompts]
        while len(self.known) > MAX_PROMPTS:
            del self.known[next(iter(self.known))]
        return scores
