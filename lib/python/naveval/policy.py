"""Turns a policy that was trained in naveval/Navigate-v0 into an agent for `naveval eval`."""

from __future__ import annotations

from typing import Any, Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .codec import Codec, Floats, Observations, Observed, check_finish_within, frame_size, with_frames

Decide = Callable[[Mapping[str, Any]], Mapping[str, Any]]


def _with_frame(state: Observations, frame: Mapping[str, Any], size: tuple[int, int]) -> Observed:
    if (frame["width"], frame["height"]) != size:
        wanted = "{}x{}".format(*size)
        raise ValueError(
            f"Cannot drive as the policy takes frames of {wanted}: "
            f"got {frame['width']}x{frame['height']}. Give eval --camera {wanted}"
        )
    return with_frames(state, np.asarray(frame["rgba"])[:, :, :3].copy(), np.asarray(frame["depthM"]))


def as_agent(
    policy: Callable[[Any], ArrayLike],
    *,
    sectors: int | None = None,
    finish_within: float = 1.0,
    camera: Sequence[int] | None = None,
) -> tuple[list[str], Callable[[Mapping[str, Any]], Decide]]:
    """Gives the two names that an agent's file must define. Pass the options that the environment had.

    needs, start = as_agent(lambda observation: model.predict(observation, deterministic=True)[0])
    """
    check_finish_within(finish_within)
    size = frame_size(camera)

    def start(context: Mapping[str, Any]) -> Decide:
        codec = Codec([context["robot"]], sectors)
        robots = np.zeros(1, np.intp)
        before: Floats | None = None

        def decide(channels: Mapping[str, Any]) -> Mapping[str, Any]:
            nonlocal before
            pose = channels["pose"]
            goal = channels["goal"]
            is_near = goal["rangeM"] < goal["arrivalM"] * finish_within and not goal["wallBetween"]
            if is_near and not goal.get("legsAfter"):
                return {"kind": "finish"}
            reading = [pose["x"], pose["y"], pose["yawRad"], channels["timeS"], goal["rangeM"], goal["bearingRad"]]
            now = np.array([reading], np.float64)
            ranges_m = np.array([channels["scan"]["rangesM"]], np.float32)
            [state] = codec.observations(robots, ranges_m, now, now if before is None else before)
            before = now
            observation = _with_frame(state, channels["camera"], size) if size else state
            [command] = codec.commands(robots, np.asarray(policy(observation))[None]).tolist()
            return {"kind": "drive", **dict(zip(["forwardMps", "turnRadps", "leftMps"], command))}

        return decide

    needs = ["pose", "goal", "scan"]
    return [*needs, "camera"] if size else needs, start
