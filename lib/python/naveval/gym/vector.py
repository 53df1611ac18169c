"""Many environments in one process, for `gymnasium.make_vec`."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..codec import Floats, Observed
from .batch import Batch, Mask, Transition
from .env import METADATA, check_render_mode


def _vector_info(transition: Transition) -> dict[str, Any]:
    """Gymnasium pairs each key with a mask of the environments that have it."""
    masks = np.ones((len(transition.info), len(transition.rewards)), np.bool_)
    return {**transition.info, **{f"_{key}": mask for key, mask in zip(transition.info, masks)}}


class NavigateVectorEnv(VectorEnv[Observed, ArrayLike, NDArray[Any]]):
    """Environment i behaves as a `NavigateEnv` with the seed `seed + i`. The options are those of `Batch`."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **options: Any) -> None:
        check_render_mode(render_mode)
        self._batch = Batch(num_envs, **options)
        self._randoms = [np.random.default_rng() for _ in range(num_envs)]
        self.cases = self._batch.cases
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self._batch.steps_per_s}
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observed, dict[str, Any]]:
        options = dict(options or {})
        mask = options.pop("reset_mask", [True] * self.num_envs)
        if seed is None or isinstance(seed, (int, np.integer)):
            seed = [None if seed is None else int(seed) + i for i in range(self.num_envs)]
        if len(seed) != self.num_envs or len(mask) != self.num_envs:
            raise ValueError(f'Cannot reset as a list of seeds and a "reset_mask" must have {self.num_envs} entries')
        # All are made first, so that a bad seed leaves no environment half reset.
        randoms = [kept if one is None else np.random.default_rng(one) for kept, one in zip(self._randoms, seed)]
        for i in np.flatnonzero(mask).tolist():
            self._randoms[i] = randoms[i]
            self._batch.order_reset(i, self._randoms[i], seed[i], options)
        start = self._batch.run()
        return start.observations, _vector_info(start)

    def step(self, actions: ArrayLike) -> tuple[Observed, Floats, Mask, Mask, dict[str, Any]]:
        self._batch.order_drive(actions)
        for i in np.flatnonzero(self._batch.is_over).tolist():
            self._batch.order_reset(i, self._randoms[i])
        step = self._batch.run()
        info = _vector_info(step)
        for i, measures in step.measures.items():
            # Gymnasium types a column by its first value, and floats hold any. A null is masked out.
            values = {name: float(value) for name, value in measures.items() if value is not None}
            info = self._add_info(info, {"measures": values}, i)
        return step.observations, step.rewards, step.terminated, step.truncated, info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._batch.draw(i) for i in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.close()
