import unittest

import gymnasium
import numpy as np
from naveval.gym.sb3 import NavigateVecEnv
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from support import NAME, ROOM


class StableBaselines(unittest.TestCase):
    def test_one_environment_passes_its_check(self):
        with gymnasium.make(NAME, scenes=ROOM) as env:
            check_env(env)

    def test_a_batch_resets_in_the_same_step_and_trains(self):
        envs = NavigateVecEnv(2, scenes=ROOM)
        self.addCleanup(envs.close)
        envs.set_options([{"case": "push"}, {"case": "entered"}])
        envs.reset()
        for _ in range(10):
            observations, _, dones, [ended, running] = envs.step(np.array([[-1, 0], [1, 0]]))
        self.assertEqual([*dones, ended["TimeLimit.truncated"]], [True, False, True])
        self.assertEqual([ended["terminal_observation"][-2], *observations[:, -2]], [-0.5, 0, 1])
        self.assertNotIn("terminal_observation", running)
        self.assertEqual(PPO("MlpPolicy", envs, n_steps=32, n_epochs=1).learn(64).num_timesteps, 64)
