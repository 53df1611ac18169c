"""The text that a model reads. It adds as little as it can, so that the wording stays the agent's.

`export --format completion` writes the same text, from completion.ts.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

from .pictures import Picture
from .request import Question

ANSWER_CUE = "Answer:"
# Without it, "bed" could never be less likely than "bed frame".
TERMINATOR = "."


@dataclass(frozen=True)
class Prompt:
    state: str
    question: str
    options: tuple[str, ...]
    pictures: tuple[Picture, ...] = ()
    # Whether the question and an option make a sentence, with no list of options or cue between them.
    is_caption: bool = True

    @property
    def text(self) -> str:
        return f"{self.state}\n{self.question}"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def completion_of(option: str) -> str:
    return f" {option}{TERMINATOR}"


def build_prompt(state: object, question: Question, pictures: tuple[Picture, ...] = ()) -> Prompt:
    lines = [] if question.instructions is None else [as_text(question.instructions)]
    descriptions = [f"{key}: {as_text(meaning)}" for key, meaning in question.options.items() if meaning is not None]
    # Plain text may be an unfinished sentence, which the options complete.
    is_plain = isinstance(state, str) and isinstance(question.instructions, str) and not descriptions
    if not is_plain:
        lines += [*descriptions, ANSWER_CUE]
    is_caption = is_plain and question.kind == "choice"
    return Prompt(as_text(state), "\n".join(lines), tuple(question.options), pictures, is_caption)
