"""Episodes in one simulator process, with their rewards. Each kind of environment is a view of this."""

from __future__ import annotations

import difflib
import functools
import json
import os
import struct
import warnings
import weakref
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Literal, Mapping, Sequence, Union

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Space
from numpy.typing import ArrayLike, NDArray

from ..codec import MAX_DEPTH_M, TIME, Codec, Floats, Observed, check_finish_within, frame_size, with_frames
from .connection import DRAW, OPEN, STEP, Connection

Name = Union[str, "os.PathLike[str]"]
Names = Union[Name, Iterable[Name], None]
Mask = NDArray[np.bool_]
Measures = Mapping[str, Union[float, bool, None]]

PROGRESS_REWARD_PER_M = 1.0
STEP_REWARD = -0.01
CONTACT_REWARD = -0.1
OUTCOME_REWARDS = {"arrived": 10.0, "collided": -5.0}

# The orders and the columns of a state, as in lib/gym/batch.ts.
WAIT, DRIVE, RESET = range(3)
ORDER_SIZE = 4
READING = slice(0, 6)
POSE = slice(6, 9)
DISTANCE, CONTACT, OUTCOME, LEG, PROGRESS = range(9, 14)
STATE_SIZE = 14

PLURALS = {"task": "tasks", "suite": "suites", "robot": "robots"}
FRAME_SHAPE = (640, 640, 4)
SEED_COUNT = 2**31
# The first start fetches packages, and a suite may generate its scenes.
LOAD_TIMEOUTS = 10


def _listed(option: str, names: Names) -> list[str] | None:
    """An empty list, as from a glob that matched nothing, is refused: it would silently choose the default."""
    if names is None:
        return None
    listed: list[Any] = (
        list(names) if isinstance(names, Iterable) and not isinstance(names, (str, Mapping)) else [names]
    )
    if not listed or not all(isinstance(name, (str, os.PathLike)) for name in listed):
        raise ValueError(f'"{option}" must be a name, a path or a list of at least one: got {names!r}')
    return [os.fspath(name) for name in listed]


def _step_limit(steps: int | None) -> float:
    """For Gymnasium, -1 means no limit too."""
    if steps is None or steps == -1:
        return float("inf")
    if not isinstance(steps, (int, np.integer)) or steps < 1:
        raise ValueError(f'"max_episode_steps" must be a whole number above 0: got {steps!r}')
    return int(steps)


def _observation_space(codec: Codec, size: tuple[int, int] | None) -> Space[Any]:
    state = Box(codec.low, codec.high)
    if size is None:
        return state
    width, height = size
    rgb = Box(0, 255, (height, width, 3), np.uint8)
    return Dict({"state": state, "rgb": rgb, "depth": Box(0, MAX_DEPTH_M, (height, width), np.float32)})


@dataclass
class Transition:
    """One row for each environment. Nothing in it is written to again."""

    observations: Observed
    rewards: Floats
    terminated: Mask
    truncated: Mask
    info: dict[str, NDArray[Any]]
    # The task's own, by the index of each environment whose episode has just ended.
    measures: dict[int, Measures]

    def observation(self, index: int) -> Observed:
        if isinstance(self.observations, dict):
            return {key: rows[index] for key, rows in self.observations.items()}
        state: Observed = self.observations[index]
        return state

    def infos(self) -> list[dict[str, Any]]:
        """The same as `info` and `measures`, as one dict for each environment. Gymnasium stacks arrays, but no lists."""
        columns = [column.tolist() if column.ndim == 1 else column for column in self.info.values()]
        infos = [dict(zip(self.info, row)) for row in zip(*columns)]
        for i, measures in self.measures.items():
            infos[i]["measures"] = measures
        return infos


class Batch:
    """The keywords are those of docs/gymnasium.md. `timeout_s` is ten times as long for loading the cases.

    A wrong option raises `ValueError`, as does a task that throws or hangs. A simulator that cannot start, dies or does
    not answer raises `naveval.launcher.SimulatorError`. After a failure, or a Ctrl-C in the middle of a step, make a
    new environment. The simulator ends on `close`, and with Python, even after `kill -9`. It cannot be used from a fork
    of the process that made it. A pickled or deep copy starts its own simulator, and needs a `reset`.
    """

    def __init__(
        self,
        size: int,
        *,
        task: Names = None,
        suite: Names = None,
        scenes: Names = None,
        cases: Names = None,
        tags: Names = None,
        limit: int | None = None,
        robot: Name | None = None,
        held_out: bool = False,
        sectors: int | None = None,
        camera: Sequence[int] | None = None,
        finish_within: float = 1.0,
        distance: Literal["straight", "walkable"] = "straight",
        max_episode_steps: int | None = None,
        timeout_s: float = 60,
        **unknown: object,
    ) -> None:
        if unknown:
            hint = ". With a sync or async mode, put it in vector_kwargs" if "autoreset_mode" in unknown else ""
            raise ValueError(f'Cannot make the environment as it has no option "{next(iter(unknown))}"{hint}')
        self._step_limit = _step_limit(max_episode_steps)
        check_finish_within(finish_within)
        self._frame_size = frame_size(camera)
        if not isinstance(timeout_s, (int, float, np.number)) or not timeout_s > 0:
            raise ValueError(f'"timeout_s" must be a number above 0: got {timeout_s!r}')
        given = {"task": task, "suite": suite, "scenes": scenes, "cases": cases, "tags": tags, "robot": robot}
        names = {option: _listed(option, value) for option, value in given.items()}
        settings = {
            "limit": limit,
            "held_out": held_out,
            "finish_within": finish_within,
            "distance": distance,
            "camera": self._frame_size,
        }
        self._options: dict[str, Any] = {
            **names,
            **settings,
            "sectors": sectors,
            "max_episode_steps": max_episode_steps,
            "timeout_s": timeout_s,
        }
        lists = {PLURALS.get(option, option): listed or [] for option, listed in names.items()}
        request = {**lists, **settings, "num_envs": size, "parent_pid": os.getpid()}
        body = json.dumps(request, default=lambda number: number.item()).encode()
        self._connection = Connection()
        self.close = weakref.finalize(self, self._connection.close)
        self._timeout_s = timeout_s
        opened = json.loads(self._connection.exchange(OPEN, body, LOAD_TIMEOUTS * timeout_s))
        for warning in opened["warnings"]:
            warnings.warn(warning, stacklevel=2)

        self._codec = Codec([case["robot"] for case in opened["cases"]], sectors)
        self.observation_space = _observation_space(self._codec, self._frame_size)
        self.action_space = Box(-1, 1, (self._codec.action_size,), np.float32)
        self.cases: list[str] = [case["name"] for case in opened["cases"]]
        self.steps_per_s: float = 1 / opened["stepS"]
        self._beams: int = opened["cases"][0]["robot"]["lidar"]["beams"]
        self._case_names = np.array(self.cases, object)
        self._outcomes = np.array(opened["outcomes"], object)
        self._outcome_rewards = np.array([OUTCOME_REWARDS.get(outcome, 0.0) for outcome in self._outcomes])

        self._case_indices = np.full(size, -1, np.intp)
        self._seeds = np.zeros(size, np.int64)
        self._step_counts = np.zeros(size, np.int64)
        self._orders = np.zeros((size, ORDER_SIZE))
        self._states = np.zeros((size, STATE_SIZE))
        self._observations = np.zeros((size, len(self._codec.low)), np.float32)

    def __reduce__(self) -> tuple[Callable[[int], Batch], tuple[int]]:
        """A copy starts a simulator of its own, in which no episode has begun."""
        return functools.partial(Batch, **self._options), (len(self._states),)

    @property
    def is_over(self) -> Mask:
        is_over: Mask = (self._states[:, OUTCOME] > 0) | (self._step_counts >= self._step_limit)
        return is_over

    def order_reset(
        self, index: int, random: np.random.Generator, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        """Has the next `run` begin an episode. `random` draws its case and its seed, where these are not given."""
        unknown = set(options or {}) - {"case"}
        if unknown:
            raise ValueError(f'Cannot reset as the only option is "case": got {sorted(unknown)}')
        name = (options or {}).get("case")
        case_index = random.integers(len(self.cases)) if name is None else self._find_case(name)
        self._seeds[index] = random.integers(SEED_COUNT) if seed is None else int(seed) % 2**53
        self._case_indices[index] = case_index
        self._orders[index] = RESET, case_index, self._seeds[index], 0

    def order_drive(self, actions: ArrayLike) -> None:
        """Has the next `run` drive every robot for one step."""
        self._require_reset()
        commands = self._codec.commands(self._case_indices, actions)
        self._orders[:, 0] = DRIVE
        self._orders[:, 1 : 1 + commands.shape[1]] = commands

    def run(self) -> Transition:
        """Carries out the orders in one exchange. An environment with no order stays as it is, and earns nothing."""
        self._require_reset()
        orders = self._orders
        self._orders = np.zeros_like(orders)
        frames = self._new_frames()
        reply = self._connection.exchange(STEP, orders.tobytes(), self._timeout_s, [array.data for array in frames])
        before = self._states
        states = np.frombuffer(reply, np.float64, before.size).reshape(before.shape).copy()
        ranges_m = np.frombuffer(reply, np.float32, len(states) * self._beams, states.nbytes).reshape(len(states), -1)
        measured = reply[states.nbytes + ranges_m.nbytes :]
        observations = self._codec.observations(self._case_indices, ranges_m, states[:, READING], before[:, READING])
        has_waited = orders[:, 0] == WAIT
        observations[has_waited] = self._observations[has_waited]
        self._step_counts += orders[:, 0] == DRIVE
        self._step_counts[orders[:, 0] == RESET] = 0
        self._states = states
        self._observations = observations
        observed = with_frames(observations.copy(), *frames) if frames else observations.copy()
        return self._transition(observed, orders[:, 0] == DRIVE, dict(json.loads(measured)) if measured else {})

    def draw(self, index: int) -> NDArray[np.uint8]:
        self._require_reset()
        pixels = self._connection.exchange(DRAW, struct.pack("=I", index), self._timeout_s)
        return np.frombuffer(pixels, np.uint8).reshape(FRAME_SHAPE)[:, :, :3].copy()

    def _new_frames(self) -> list[NDArray[Any]]:
        """Arrays for any colour and depth to be read into. They are new at each step, as the caller may keep them."""
        if self._frame_size is None:
            return []
        width, height = self._frame_size
        shape = (len(self._states), height, width)
        return [np.empty((*shape, 3), np.uint8), np.empty(shape, np.float32)]

    def _transition(self, observed: Observed, has_driven: Mask, measures: dict[int, Measures]) -> Transition:
        states = self._states
        codes = states[:, OUTCOME].astype(np.intp)
        outcomes = self._outcomes[codes]
        has_contact = states[:, CONTACT] > 0
        parts = {
            "reward_progress": np.where(has_driven, PROGRESS_REWARD_PER_M * states[:, PROGRESS], 0),
            "reward_time": has_driven * STEP_REWARD,
            "reward_contact": (has_driven & has_contact) * CONTACT_REWARD,
            "reward_outcome": has_driven * self._outcome_rewards[codes],
        }
        info = {
            **parts,
            "contact": has_contact,
            "outcome": outcomes,
            "is_success": outcomes == "arrived",
            "distance_m": states[:, DISTANCE].copy(),
            "leg": states[:, LEG].astype(np.int64),
            "pose": states[:, POSE].copy(),
            "time_s": states[:, TIME].copy(),
            "case": self._case_names[self._case_indices],
            "seed": self._seeds.copy(),
        }
        has_timed_out = outcomes == "timed_out"
        terminated = (codes > 0) & ~has_timed_out
        truncated = has_timed_out | (self._step_counts >= self._step_limit)
        rewards = np.sum(list(parts.values()), axis=0)
        return Transition(observed, rewards, terminated, truncated, info, measures)

    def _require_reset(self) -> None:
        if self._case_indices.min() < 0:
            raise ResetNeeded("Cannot go on as every environment must be reset first")

    def _find_case(self, name: str) -> int:
        typed = str(name).strip().lower()
        found = [i for i, case in enumerate(self.cases) if typed in (case.lower(), case.lower().split("/")[-1])]
        if len(found) == 1:
            return found[0]
        if found:
            example = self.cases[found[0]]
            raise ValueError(f'Cannot reset as {len(found)} scenes have the case "{name}": name one, as in "{example}"')
        [nearest] = difflib.get_close_matches(typed, self.cases, n=1, cutoff=0)
        raise ValueError(
            f'Cannot find the case "{name}": did you mean "{nearest}"? A held_out case needs held_out=True'
        )
