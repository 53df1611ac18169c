"""The types of a naveval agent, for your editor. The agent runs without them too."""

from __future__ import annotations

from typing import Any, Callable, Literal, Protocol, Sequence, TypedDict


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


class Frame(TypedDict):
    """`numpy.asarray` takes `rgba` as height × width × 4 bytes, and `depthM` as height × width floats, with no copy."""

    width: int
    height: int
    fieldRad: float
    mount: list[float]
    pitchRad: float
    rgba: memoryview
    depthM: memoryview[float]


class Thing(TypedDict):
    id: str
    kind: Literal["wall", "object", "mover", "floor", "ceiling"]
    label: str


class Segments(TypedDict):
    """`index[row, column]` is that pixel's place in `obstacles`."""

    index: memoryview
    obstacles: list[Thing]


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
    camera: Frame
    segments: Segments
    seen: list[dict[str, Any]]
    movers: list[dict[str, Any]]
    map: list[dict[str, Any]]
    request: str
    places: list[Place]
    isSearch: bool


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
    def to_picture(self, frame: Frame, crop: Sequence[float] | None = None) -> bytes: ...
    def to_picture_part(self, png: bytes) -> dict[str, Any]: ...


Policy = Callable[[Observation], Action]
