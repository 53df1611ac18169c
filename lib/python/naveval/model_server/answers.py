"""Turns a request into a System One reply."""

from __future__ import annotations

import math
from typing import Sequence

from .errors import InvalidRequest
from .model import Model
from .prompts import Prompt, build_prompt
from .request import Question, Request


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def answer_question(question: Question, scores: Sequence[float]) -> dict[str, object]:
    if any(map(math.isnan, scores)) or math.isinf(max(scores)):
        raise InvalidRequest("the model's scores are not numbers: its weights are broken, or overflow their precision")
    probabilities = dict(zip(question.options, softmax(scores)))
    if question.kind == "noul":
        return {"type": "noul", "noul": probabilities["yes"]}
    if question.kind == "score":
        expected_level = sum(int(level) * probability for level, probability in probabilities.items())
        # Rounding can carry the sum just past the top level.
        return {"type": "score", "score": min(expected_level, len(scores) - 1), "probabilities": probabilities}
    choice = max(probabilities, key=lambda key: probabilities[key])
    return {"type": "choice", "choice": choice, "probabilities": probabilities}


def count_input_tokens(model: Model, prompts: Sequence[Prompt]) -> int:
    """Counts the state and the pictures once, as System One does, and whether or not they were cached."""
    texts = [text for prompt in prompts for text in (prompt.question, *prompt.options)]
    tokens = sum(model.scorer.count_tokens(text) for text in [prompts[0].state, *texts])
    if prompts[0].pictures and model.count_picture_tokens:
        tokens += model.count_picture_tokens(prompts[0].pictures)
    return tokens


def answer_request(model: Model, request: Request) -> dict[str, object]:
    if request.pictures and not model.count_picture_tokens:
        raise InvalidRequest(
            "this model reads text only, and the request has images: choose one that sees, or have the agent send text"
        )
    prompts = [build_prompt(request.state, question, request.pictures) for question in request.questions.values()]
    scores = dict(zip(request.questions, model.scorer.score(prompts)))
    return {
        "model": model.version,
        "answers": {name: answer_question(question, scores[name]) for name, question in request.questions.items()},
        "usage": {"input_tokens": count_input_tokens(model, prompts), "output_tokens": 0},
    }
