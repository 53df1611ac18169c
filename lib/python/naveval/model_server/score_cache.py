"""Remembers recent scores, since the episodes of a suite often ask the same question of the same state."""

from __future__ import annotations

from dataclasses import replace
from typing import Hashable, Sequence

from .lru_cache import LruCache
from .model import Scorer
from .pictures import digests_of
from .prompts import Prompt

MAX_PROMPTS = 4096


def key_of(prompt: Prompt) -> Hashable:
    """Has the pictures' hashes, so that the cache does not keep their bytes."""
    return replace(prompt, pictures=()), digests_of(prompt.pictures)


class CachedScorer:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self.scores = LruCache(scorer.score, MAX_PROMPTS, key_of)

    def count_tokens(self, text: str) -> int:
        return self.scorer.count_tokens(text)

    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        return self.scores.get(prompts)
