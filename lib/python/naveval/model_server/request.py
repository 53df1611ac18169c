"""Checks a request's body, and puts its three kinds of question in one form."""

from __future__ import annotations

from dataclasses import dataclass

from .errors import InvalidRequest
from .pictures import Picture, parse_pictures


@dataclass(frozen=True)
class Question:
    kind: str
    instructions: object
    # The words of each option, and its description or None.
    options: dict[str, object]


@dataclass(frozen=True)
class Request:
    state: object
    questions: dict[str, Question]
    pictures: tuple[Picture, ...]


def parse_options(name: str, kind: object, criteria: object) -> dict[str, object]:
    if kind == "choice" and isinstance(criteria, dict) and criteria:
        return criteria
    if kind == "score" and isinstance(criteria, list) and len(criteria) >= 2:
        return {str(level): description for level, description in enumerate(criteria)}
    if kind == "noul" and criteria is None:
        return {"yes": None, "no": None}
    if kind == "noul" and isinstance(criteria, dict):
        return {"yes": criteria.get("true"), "no": criteria.get("false")}
    raise InvalidRequest(f'the question "{name}" must be a choice with options, a score with levels or a noul')


def parse_question(name: str, given: object) -> Question:
    if not isinstance(given, dict):
        raise InvalidRequest(f'the question "{name}" must be an object')
    options = parse_options(name, given.get("type"), given.get("criteria"))
    return Question(given["type"], given.get("instructions"), options)


def parse_request(body: object) -> Request:
    if not isinstance(body, dict) or body.get("state") is None:
        raise InvalidRequest('the body must be an object with a "state"')
    if body.get("assets"):
        raise InvalidRequest('pictures must be in "images", and not in "assets"')
    questions = body.get("questions")
    if not isinstance(questions, dict) or not questions:
        raise InvalidRequest('"questions" must hold a question')
    parsed = {name: parse_question(name, given) for name, given in questions.items()}
    return Request(body["state"], parsed, parse_pictures(body.get("images") or []))
