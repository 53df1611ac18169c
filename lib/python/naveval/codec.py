"""What a policy observes and what its actions mean. Training and `as_agent` both use this, so they cannot differ."""

from __future__ import annotations

from typing import Any, Dict, Mapping, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Observations = NDArray[np.float32]
Indices = NDArray[np.intp]
# The state alone or, with a camera, "state", "rgb" and "depth".
Observed = Union[Observations, Dict[str, NDArray[Any]]]

# The columns of a reading: what the robot's odometry and its goal channel say.
X, Y, YAW, TIME, GOAL_RANGE, GOAL_BEARING = range(6)

# In lidar ranges. Gymnasium asks for finite bounds.
MAX_GOAL_RANGE = 1000
# Whatever is farther, and the open sky, is observed at this depth.
MAX_DEPTH_M = 20
# As in lib/camera/spec.ts.
MAX_FRAME_SIDE = 4096


def _speed_limits(robot: Mapping[str, Any]) -> list[Sequence[float]]:
    """The least and the most of the forward speed, the turn rate and the leftward speed."""
    limits = robot.get("limits", {})
    speeds_mps = (-robot["maxSpeedMps"], robot["maxSpeedMps"])
    turns_radps = (-robot["maxTurnRadps"], robot["maxTurnRadps"])
    return [
        limits.get("forwardMps", speeds_mps),
        limits.get("turnRadps", turns_radps),
        limits.get("leftMps", speeds_mps),
    ]


def check_finish_within(share: float) -> None:
    if not isinstance(share, (int, float, np.number)) or not 0 <= share <= 1:
        raise ValueError(f'"finish_within" must be from 0 to 1: got {share!r}')


def _is_count(value: object, most: int) -> bool:
    return isinstance(value, (int, np.integer)) and not isinstance(value, bool) and 1 <= int(value) <= most


def frame_size(camera: Sequence[int] | None) -> tuple[int, int] | None:
    """Checks the option `camera`, and gives its width and height."""
    if camera is None:
        return None
    sides: object = camera.tolist() if isinstance(camera, np.ndarray) else camera
    if isinstance(sides, (tuple, list)) and len(sides) == 2 and all(_is_count(side, MAX_FRAME_SIDE) for side in sides):
        return int(sides[0]), int(sides[1])
    raise ValueError(f'"camera" must be (width, height), in whole pixels from 1 to {MAX_FRAME_SIDE}: got {camera!r}')


def with_frames(state: Observations, rgb: NDArray[np.uint8], depth_m: NDArray[np.float32]) -> Observed:
    """Takes the arrays over, and bounds the depth in place."""
    return {"state": state, "rgb": rgb, "depth": depth_m.clip(0, MAX_DEPTH_M, out=depth_m)}


class Codec:
    """Works on a batch. The robots share a drive and a number of beams, and each row names its own by an index."""

    def __init__(self, robots: Sequence[Mapping[str, Any]], sectors: int | None) -> None:
        self.beams: int = robots[0]["lidar"]["beams"]
        count = self.beams if sectors is None else sectors
        if not _is_count(count, self.beams):
            raise ValueError(f'"sectors" must be a whole number from 1 to the {self.beams} beams: got {sectors!r}')
        self.action_size = 3 if robots[0]["drive"] == "holonomic" else 2
        self.low = np.array([0] * count + [0, -1] + [-1] * self.action_size, np.float32)
        self.high = np.array([1] * count + [MAX_GOAL_RANGE, 1] + [1] * self.action_size, np.float32)
        self._first_beams = np.arange(count) * self.beams // count
        self._lidar_ranges_m = np.array([[robot["lidar"]["rangeM"]] for robot in robots], np.float32)
        limits = np.abs(np.array([_speed_limits(robot)[: self.action_size] for robot in robots], np.float64))
        self._backward = limits[:, :, 0]
        self._forward = limits[:, :, 1]
        top_speeds = limits.max(axis=2)
        self._top_speeds = np.where(top_speeds > 0, top_speeds, 1)

    def observations(self, robots: Indices, ranges_m: Observations, now: Floats, before: Floats) -> Observations:
        """`now` and `before` are this decision's readings and the last one's."""
        sectors = len(self._first_beams)
        if sectors < self.beams:
            ranges_m = np.minimum.reduceat(ranges_m, self._first_beams, axis=1)
        lidar_ranges_m = self._lidar_ranges_m[robots]
        rows = np.empty((len(robots), len(self.low)), np.float32)
        rows[:, :sectors] = ranges_m / lidar_ranges_m
        rows[:, sectors] = np.minimum(now[:, GOAL_RANGE] / lidar_ranges_m[:, 0], MAX_GOAL_RANGE)
        rows[:, sectors + 1] = now[:, GOAL_BEARING] / np.pi
        shares = self._velocities(now, before) / self._top_speeds[robots]
        rows[:, sectors + 2 :] = shares.clip(-1, 1)
        return rows

    def commands(self, robots: Indices, actions: ArrayLike) -> Floats:
        """Rows of `forwardMps`, `turnRadps` and, for a holonomic robot, `leftMps`."""
        shares = np.asarray(actions, np.float64)
        if shares.shape != (len(robots), self.action_size):
            wanted = f"{len(robots)} × {self.action_size}"
            raise ValueError(f"Cannot drive as the actions must be {wanted} numbers: got the shape {shares.shape}")
        if np.isnan(shares).any():
            raise ValueError("Cannot drive as the actions must be numbers: got NaN")
        commands: Floats = shares.clip(-1, 1) * np.where(shares < 0, self._backward[robots], self._forward[robots])
        return commands

    def _velocities(self, now: Floats, before: Floats) -> Floats:
        """By odometry, in the body frame, and in the order of an action. A clock that has not advanced gives 0."""
        change = now - before
        cos = np.cos(before[:, YAW])
        sin = np.sin(before[:, YAW])
        moves = np.empty((len(now), 3))
        moves[:, 0] = change[:, X] * cos + change[:, Y] * sin
        moves[:, 1] = (change[:, YAW] + np.pi) % (2 * np.pi) - np.pi
        moves[:, 2] = change[:, Y] * cos - change[:, X] * sin
        elapsed_s = change[:, TIME, None]
        velocities: Floats = moves[:, : self.action_size] / np.where(elapsed_s > 0, elapsed_s, np.inf)
        return velocities
