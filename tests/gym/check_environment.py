import unittest
import warnings

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_allclose, assert_array_equal
from support import NAME, ROOM, ahead, drive


class OneEnvironment(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.env = gymnasium.make(NAME, scenes=ROOM, render_mode="rgb_array").unwrapped
        cls.addClassCleanup(cls.env.close)

    def test_passes_check_env_with_no_warning(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            check_env(self.env, skip_render_check=True)

    def test_observes_in_the_documented_order_and_scale(self):
        observation, _ = self.env.reset(options={"case": "room/entered"})
        self.assertEqual(observation.dtype, np.float32)
        assert_allclose(observation[[0, 4, 8]], [1 / 4, 3 / 4, 3 / 4])
        assert_array_equal(observation[9:], [2 / 4, 0, 0, 0])
        observation, *_, info = self.env.step([-1, 0.5])
        assert_allclose(info["pose"], [2.95, 1, 0.1])
        assert_allclose(observation[10:], [-0.1 / np.pi, -0.5, 0.5], rtol=1e-6)

    def test_ends_by_the_rules_of_the_case(self):
        for case, expected in {
            "declared": ("arrived", True, False, 10),
            "entered": ("arrived", True, False, 10),
            "crash": ("collided", True, False, -5),
            "push": ("timed_out", False, True, 0),
        }.items():
            *_, (_, _, terminated, truncated, info) = drive(self.env, ahead, case)
            self.assertEqual((info["outcome"], terminated, truncated, info["reward_outcome"]), expected)
            self.assertRaises(ResetNeeded, self.env.step, [0, 0])

    def test_the_reward_is_the_sum_of_its_parts(self):
        _, first, *_, last = drive(self.env, ahead, "push")
        for (_, reward, _, _, info), expected in [(first, [0.1, -0.01, 0, 0]), (last, [0, -0.01, -0.1, 0])]:
            parts = [info[f"reward_{part}"] for part in ("progress", "time", "contact", "outcome")]
            assert_allclose([reward, *parts], [sum(expected), *expected], atol=1e-6)

    def test_renders_the_robot_where_it_is(self):
        self.env.reset(options={"case": "entered"})
        before = self.env.render()
        self.env.step([1, 0])
        self.assertEqual((before.shape, before.dtype), ((640, 640, 3), np.uint8))
        self.assertTrue((before != self.env.render()).any())

    def test_refuses_bad_input_and_carries_on(self):
        self.env.reset()
        self.assertRaisesRegex(ValueError, "NaN", self.env.step, [np.nan, 0])
        self.assertRaisesRegex(ValueError, r"shape \(2,\)", self.env.step, [0, 0, 0])
        self.assertRaisesRegex(ValueError, 'mean "room/crash"', self.env.reset, options={"case": "room/crush"})
        self.assertRaisesRegex(ValueError, "held_out=True", self.env.reset, options={"case": "secret"})
        self.assertEqual(self.env.step([0, 0])[-1]["time_s"], 0.1)

    def test_a_batch_gives_what_each_environment_would(self):
        envs = gymnasium.make_vec(NAME, 3, scenes=ROOM)
        self.addCleanup(envs.close)
        self.assertEqual(envs.metadata["autoreset_mode"], AutoresetMode.NEXT_STEP)
        actions = np.random.default_rng(0).uniform([0.5, -0.2], [1, 0.2], (100, 3, 2))
        assert_array_equal(envs.reset(seed=5)[0][2], self.env.reset(seed=7)[0])
        ended = [False]
        for action in actions:
            observations, *rest, infos = envs.step(action)
            if ended[-1]:
                observation, info = self.env.reset()
                expected = [0, False, False]
            else:
                observation, *expected, info = self.env.step(action[2])
            ended.append(any(expected[1:]))
            assert_array_equal(observations[2], observation)
            self.assertEqual([column[2] for column in rest], expected)
            self.assertEqual([infos[key][2].tolist() for key in ("pose", "seed")], [list(info["pose"]), info["seed"]])
        self.assertGreater(sum(ended), 2)
        self.assertRaises(ValueError, envs.reset, seed=[1, 2, -3])
        masked, _ = envs.reset(options={"reset_mask": np.array([True, False, False])})
        assert_array_equal(masked[1:], observations[1:])


class Options(unittest.TestCase):
    def test_takes_held_out_cases_sectors_and_walkable_distance_when_asked(self):
        with gymnasium.make(NAME, scenes=[ROOM], held_out=True, sectors=3, distance="walkable") as env:
            self.assertEqual(env.unwrapped.cases[-1], "room/secret")
            assert_allclose(env.reset(options={"case": "secret"})[0][:3], [1 / 4, 1 / np.sin(np.pi / 8) / 4, 3 / 4])
            self.assertGreater(env.reset(options={"case": "crash"})[1]["distance_m"], 3.6)

    def test_a_wrong_selection_is_explained(self):
        self.assertRaisesRegex(ValueError, 'did you mean "homes"', gymnasium.make, NAME, suite="home")
        self.assertRaisesRegex(ValueError, "held_out=True", gymnasium.make, NAME, scenes=ROOM, cases="secret")

    def test_a_wrong_option_is_named(self):
        for option, value in [("scenes", []), ("cases", 3), ("robot", {}), ("timeout_s", "5"), ("finish_within", None)]:
            self.assertRaisesRegex(ValueError, f'"{option}" must', gymnasium.make, NAME, **{option: value})
        self.assertRaisesRegex(ValueError, 'no option "scene"', gymnasium.make, NAME, scene=ROOM)
        self.assertRaisesRegex(
            ValueError, "vector_kwargs", gymnasium.make_vec, NAME, 1, "sync", autoreset_mode="Disabled"
        )
        for option, value in [("max_episode_steps", 0), ("autoreset_mode", "never")]:
            self.assertRaisesRegex(ValueError, f'"{option}" must', gymnasium.make_vec, NAME, **{option: value})
        self.assertRaisesRegex(ValueError, '"held_out" must be a boolean', gymnasium.make, NAME, held_out="yes")
