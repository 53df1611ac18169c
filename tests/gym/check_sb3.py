import unittest

import check_task
import gymnasium
import numpy as np
from naveval.gym.sb3 import NavigateVecEnv
from numpy.testing import assert_equal
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.torch_layers import NatureCNN
from support import NAME, ROOM, ahead, drive, row


class StableBaselines(unittest.TestCase):
    def test_one_environment_passes_its_check(self):
        with gymnasium.make(NAME, scenes=ROOM) as env:
            check_env(env)

    def test_a_camera_passes_its_check_and_trains_with_no_wrapper(self):
        with gymnasium.make(NAME, scenes=ROOM, camera=(48, 40)) as env:
            check_env(env)
            model = PPO("MultiInputPolicy", env, n_steps=16, batch_size=16, n_epochs=1).learn(16)
            self.assertIsInstance(model.policy.features_extractor.extractors["rgb"], NatureCNN)
            self.assertIn(model.predict(env.reset()[0])[0], env.action_space)

    def test_a_batch_with_a_camera_keeps_the_last_frame_of_an_episode_and_trains(self):
        envs = NavigateVecEnv(2, scenes=ROOM, camera=(48, 40))
        self.addCleanup(envs.close)
        envs.set_options([{"case": "push"}, {"case": "entered"}])
        envs.reset()
        for _ in range(10):
            observations, _, _, [ended, _] = envs.step(np.array([[1, 0], [1, 0]]))
        with gymnasium.make(NAME, scenes=ROOM, camera=(48, 40)) as env:
            assert_equal(ended["terminal_observation"], drive(env, ahead, "push")[-1][0])
            assert_equal(row(observations, 0), env.reset(options={"case": envs.reset_infos[0]["case"]})[0])
            assert_equal(row(observations, 1), drive(env, ahead, "entered")[10][0])
        self.assertEqual(PPO("MultiInputPolicy", envs, n_steps=32, n_epochs=1).learn(64).num_timesteps, 64)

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

    def test_a_batch_keeps_the_measures_of_a_task_through_its_reset(self):
        envs = NavigateVecEnv(2, task=check_task.TASK, scenes=check_task.ERRANDS, cases="easy")
        self.addCleanup(envs.close)
        observations, dones = envs.reset(), [False, False]
        while not dones[1]:
            observations, _, dones, infos = envs.step(np.array([[0, 0], check_task.policy(observations[1])]))
        self.assertNotIn("measures", infos[0])
        self.assertIs(infos[1]["measures"]["isFine"], True)
