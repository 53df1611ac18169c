"""Many environments in one process, behind Stable-Baselines3's own vector interface."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..codec import Observed
from .batch import Batch
from .env import METADATA, check_render_mode


class NavigateVecEnv(VecEnv):
    """An episode that ends is reset in the same step, and its `info` has the `terminal_observation`.

    The options are those of `Batch`. With a camera, use `MultiInputPolicy`. It passes `rgb` through a CNN, which needs
    sides of at least 36 pixels, and flattens `depth` as it is.
    """

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **options: Any) -> None:
        check_render_mode(render_mode)
        self._batch = Batch(num_envs, **options)
        self._randoms = [np.random.default_rng() for _ in range(num_envs)]
        self.cases = self._batch.cases
        self.render_mode = render_mode
        super().__init__(num_envs, self._batch.observation_space, self._batch.action_space)
        self.metadata: dict[str, Any] = {**METADATA, "render_fps": self._batch.steps_per_s}

    def reset(self) -> Observed:
        for i, (seed, options) in enumerate(zip(self._seeds, self._options)):
            if seed is not None:
                self._randoms[i] = np.random.default_rng(seed)
            self._batch.order_reset(i, self._randoms[i], seed, options)
        self._reset_seeds()
        self._reset_options()
        start = self._batch.run()
        self.reset_infos = start.infos()
        return start.observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._batch.order_drive(actions)

    def step_wait(self) -> VecEnvStepReturn:
        step = self._batch.run()
        observations = step.observations
        dones = step.terminated | step.truncated
        infos = step.infos()
        for info, is_truncated in zip(infos, (step.truncated & ~step.terminated).tolist()):
            info["TimeLimit.truncated"] = is_truncated
        ended = np.flatnonzero(dones).tolist()
        for i in ended:
            infos[i]["terminal_observation"] = step.observation(i)
            self._batch.order_reset(i, self._randoms[i])
        if ended:
            start = self._batch.run()
            observations = start.observations
            start_infos = start.infos()
            for i in ended:
                self.reset_infos[i] = start_infos[i]
        return observations, step.rewards.astype(np.float32), dones, infos

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return [self._batch.draw(i) for i in range(self.num_envs)]

    def close(self) -> None:
        self._batch.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("The environments share one object: set the attribute on that")

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("The environments share one object: call the method on that")

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
