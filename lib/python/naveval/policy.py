"""Turns a policy that was trained in naveval/Navigate-v0 into an agent for `naveval eval`."""

from __future__ import annotations

from typing import Any, Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from .codec import Codec, Floats, Observations, check_finish_within

Decide = Callable[[Mapping[str, Any]], Mapping[str, Any]]


def as_agent(
    policy: Callable[[Observations], ArrayLike], *, sectors: int | None = None, finish_within: float = 1.0
) -> tuple[list[str], Callable[[Mapping[str, Any]], Decide]]:
    """Gives the two names that an agent's file must define. Pass the options that the environment had.

    needs, start = as_agent(lambda observation: model.predict(observation, deterministic=True)[0])
    """
    check_finish_within(finish_within)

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
            [observation] = codec.observations(robots, ranges_m, now, now if before is None else before)
            before = now
            [command] = codec.commands(robots, np.asarray(policy(observation))[None]).tolist()
            return {"kind": "drive", **dict(zip(["forwardMps", "turnRadps", "leftMps"], command))}

        return decide

    return ["pose", "goal", "scan"], start
