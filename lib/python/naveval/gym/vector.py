"""Many environments in one process, for `gymnasium.make_vec`."""

from __future__ import annotations

import operator
from typing import Any, Sequence

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..codec import Floats, Observed
from .batch import Batch, Mask, Measures, Transition
from .env import METADATA, check_render_mode


def _with_masks(info: dict[str, NDArray[Any]]) -> dict[str, Any]:
    """Gymnasium pairs each key with a mask of the environments that have it."""
    masks = np.ones((len(info), len(info["seed"])), np.bool_)
    return {**info, **{f"_{key}": mask for key, mask in zip(info, masks)}}


def _as_floats(measures: Measures) -> dict[str, float]:
    """Gymnasium types a column by its first value, and floats hold any. A null is masked out."""
    return {name: float(value) for name, value in measures.items() if value is not None}


class NavigateVectorEnv(VectorEnv[Observed, ArrayLike, NDArray[Any]]):
    """Environment i behaves as a `NavigateEnv` with the seed `seed + i`. The options are those of `Batch`.

    It resets as `SyncVectorEnv` does, with each `autoreset_mode` and `reset_mask`. `info["measures"]` has an array of
    floats for each measure, with Gymnasium's masks, which leave out a null.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 - as Gymnasium declares it

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        check_render_mode(render_mode)
        modes = [mode.value for mode in AutoresetMode]
        if autoreset_mode not in (*AutoresetMode, *modes):
            raise ValueError(f'"autoreset_mode" must be an AutoresetMode, or one of {modes}: got {autoreset_mode!r}')
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self._batch = Batch(num_envs, **options)
        self._seeds = [seeding.np_random()[1] for _ in range(num_envs)]
        self._randoms = [np.random.default_rng(seed) for seed in self._seeds]
        self.cases = self._batch.cases
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**METADATA, "render_fps": self._batch.steps_per_s, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space = self._batch.observation_space
        self.single_action_space = self._batch.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """One for each environment, as in `SyncVectorEnv`."""
        return tuple(self._seeds)

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return tuple(self._randoms)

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
        seeds = [kept if one is None else operator.index(one) for kept, one in zip(self._seeds, seed)]
        randoms = [kept if one is None else np.random.default_rng(one) for kept, one in zip(self._randoms, seed)]
        for i in np.flatnonzero(mask).tolist():
            self._randoms[i] = randoms[i]
            self._seeds[i] = seeds[i]
            self._batch.order_reset(i, self._randoms[i], seed[i], options)
        start = self._batch.run()
        return start.observations, _with_masks(start.info)

    def step(self, actions: ArrayLike) -> tuple[Observed, Floats, Mask, Mask, dict[str, Any]]:
        ended = np.flatnonzero(self._batch.is_over).tolist()
        if ended and self.autoreset_mode == AutoresetMode.DISABLED:
            raise ResetNeeded(f'Cannot step as the environments {ended} have ended: call reset with a "reset_mask"')
        self._batch.order_drive(actions)
        for i in ended:
            self._batch.order_reset(i, self._randoms[i])
        step = self._batch.run()
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._batch.is_over.any():
            observations, info = self._reset_ended(step)
            return observations, step.rewards, step.terminated, step.truncated, info
        info = _with_masks(step.info)
        for i, measures in step.measures.items():
            info = self._add_info(info, {"measures": _as_floats(measures)}, i)
        return step.observations, step.rewards, step.terminated, step.truncated, info

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._batch.draw(i) for i in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._batch.close()

    def _reset_ended(self, step: Transition) -> tuple[Observed, dict[str, Any]]:
        """Begins a new episode wherever `step` ended one, and keeps the ending in `final_obs` and `final_info`."""
        is_over = self._batch.is_over
        ended = np.flatnonzero(is_over).tolist()
        for i in ended:
            self._batch.order_reset(i, self._randoms[i])
        start = self._batch.run()
        columns = {key: column.copy() for key, column in step.info.items()}
        for key, column in columns.items():
            column[is_over] = start.info[key][is_over]
        info = _with_masks(columns)
        finals = step.infos()
        for i, measures in step.measures.items():
            finals[i]["measures"] = _as_floats(measures)
        for i in ended:
            info = self._add_info(info, {"final_obs": step.observation(i), "final_info": finals[i]}, i)
        return start.observations, info
