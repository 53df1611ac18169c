"""What the server needs of a loaded model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Protocol, Sequence

from .pictures import Picture
from .prompts import Prompt

# Raise a number with any change to the prompts or the scores, so that a resume does not mix the two.
METHOD = "loglik-1"
IMAGE_TEXT_METHOD = "chat-loglik-1"
CONTRASTIVE_METHOD = "contrastive-1"


class Scorer(Protocol):
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        """For each prompt, a score for each of its options, whose softmax is their probabilities."""

    def count_tokens(self, text: str) -> int: ...


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    device: str
    dtype: str
    scorer: Scorer
    method: str = METHOD
    # None for a model that reads only text.
    count_picture_tokens: Callable[[Sequence[Picture]], int] | None = None

    @property
    def version(self) -> str:
        """The name under which it answers, and so the name that results show."""
        return f"hf:{self.name}@{self.revision[:12]} ({self.method}, {self.dtype})"
