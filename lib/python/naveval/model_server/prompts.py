"""The text that a model reads. It adds as little as it can, so that the wording stays the agent's."""

from __future__ import annotations

import json
from dataclasses import dataclass

from .request import Question

ANSWER_CUE = "Answer:"


@dataclass(frozen=True)
class Prompt:
    state: str
    question: str
    options: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.state}\n{self.question}"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def build_prompt(state: object, question: Question) -> Prompt:
    lines = [] if question.instructions is None else [as_text(question.instructions)]
    descriptions = [f"{key}: {as_text(meaning)}" for key, meaning in question.options.items() if meaning is not None]
    # Plain text may be an unfinished sentence, which the options complete.
    is_plain = isinstance(state, str) and isinstance(question.instructions, str) and not descriptions
    if not is_plain:
        lines += [*descriptions, ANSWER_CUE]
    return Prompt(as_text(state), "\n".join(lines), tuple(question.options))
