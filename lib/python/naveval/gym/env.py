"""One environment, for `gymnasium.make`."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from ..codec import Observed
from .batch import Batch

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, *METADATA["render_modes"]):
        raise ValueError(f'"render_mode" must be "rgb_array" or None: got {render_mode!r}')


class NavigateEnv(gymnasium.Env[Observed, ArrayLike]):
    """Drive a robot to a goal by its lidar, and any camera. The options are those of `Batch`.

    The seed of `reset` draws the cases of this and later episodes from `cases`, and settles movers and noise. Beside
    the parts of the reward, `info` has `distance_m`, `contact`, `outcome`, `is_success`, `leg`, `time_s`, `case`, `seed`
    and the true `pose` as `[x, y, yawRad]`. An episode's last `info` has its task's `measures`, as a dict.
    """

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        check_render_mode(render_mode)
        self._batch = Batch(1, **options)
        self.cases = self._batch.cases
        self.render_mode = render_mode
        self.metadata = {**METADATA, "render_fps": self._batch.steps_per_s}
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observed, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        self._batch.order_reset(0, self.np_random, seed, options)
        start = self._batch.run()
        return start.observation(0), start.infos()[0]

    def step(self, action: ArrayLike) -> tuple[Observed, float, bool, bool, dict[str, Any]]:
        if self._batch.is_over[0]:
            raise ResetNeeded("Cannot step as the episode is over: call reset")
        if np.shape(action) != self.action_space.shape:
            raise ValueError(f"Cannot step as the action must have the shape {self.action_space.shape}: got {action!r}")
        self._batch.order_drive(np.asarray(action)[None])
        step = self._batch.run()
        return step.observation(0), step.rewards.item(), step.terminated.item(), step.truncated.item(), step.infos()[0]

    def render(self) -> NDArray[np.uint8] | None:
        return self._batch.draw(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.close()
