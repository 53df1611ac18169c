"""The types of a naveval agent, for your editor. The agent runs without them too."""

from __future__ import annotations

from typing import Any, Callable, Literal, Protocol, TypedDict


class Pose(TypedDict):
    x: float
    y: float
    yawRad: float


class _Legs(TypedDict, total=False):
    legsAfter: int


class Goal(_Legs):
    """Only a task of several legs has `legsAfter`. Finish only once it is 0."""

    label: str
    rangeM: float
    bearingRad: float
    arrivalM: float
    wallBetween: bool
    center: list[float]
    target: dict[str, Any]


class Scan(TypedDict):
    rangesM: list[float]
    anglesRad: list[float]
    maxRangeM: float
    mount: list[float]


class SearchedPlace(TypedDict, total=False):
    """Only a searched place has this, and only where a search must be declared."""

    hasNamedItem: bool


class Place(SearchedPlace):
    id: str
    label: str
    room: str | None
    center: list[float]
    arrivalM: float
    isSearched: bool
    items: list[str]


class Observation(TypedDict):
    """It holds `timeS`, and only the channels that the agent lists in `needs`."""

    timeS: float
    pose: Pose
    goal: Goal
    scan: Scan
    seen: list[dict[str, Any]]
    movers: list[dict[str, Any]]
    map: list[dict[str, Any]]
    request: str
    places: list[Place]


class Action(TypedDict, total=False):
    kind: Literal["drive", "finish", "give_up"]
    forwardMps: float
    turnRadps: float
    leftMps: float
    holdS: float
    chances: dict[str, float]


class ChatReply(TypedDict):
    """`message` has OpenAI's shape, with every field that the server sent."""

    model: str
    message: dict[str, Any]
    latencyS: float


class Context(Protocol):
    robot: dict[str, Any]
    stepS: float
    latencyS: float | Literal["measured"]
    options: dict[str, Any]

    def random(self) -> float: ...
    def ask(self, request: dict[str, Any]) -> dict[str, Any]: ...
    def chat(self, request: dict[str, Any]) -> ChatReply: ...
    def note(self, event: str) -> None: ...


Policy = Callable[[Observation], Action]
