import copy
import json
import unittest
import warnings

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from naveval.policy import as_agent
from numpy.testing import assert_allclose, assert_equal
from support import NAME, ROOM, SCENE, row, write

SIZE = (21, 15)


class Camera(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.env = gymnasium.make(NAME, scenes=ROOM, camera=SIZE).unwrapped
        cls.addClassCleanup(cls.env.close)

    def test_passes_check_env_with_no_warning(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            check_env(self.env, skip_render_check=True)

    def test_adds_colour_and_depth_in_metres_to_the_state(self):
        observation, _ = self.env.reset(options={"case": "entered"})
        kinds = {key: (array.shape, array.dtype) for key, array in observation.items()}
        self.assertEqual(
            kinds, {"state": ((13,), np.float32), "rgb": ((15, 21, 3), np.uint8), "depth": ((15, 21), np.float32)}
        )
        assert_allclose(observation["depth"][7, 10], 3, atol=0.05)
        assert_allclose(self.env.step([1, 0])[0]["depth"][7, 10], observation["depth"][7, 10] - 0.1, atol=1e-4)
        with gymnasium.make(NAME, scenes=ROOM) as blind:
            assert_equal(observation["state"], blind.reset(options={"case": "entered"})[0])

    def test_each_robot_keeps_its_mount_and_the_sky_has_a_finite_depth(self):
        robot = {**SCENE["robot"], "camera": {"mount": [0, 0, 0.44]}}
        low = write("low.json", json.dumps({**SCENE, "id": "low", "robot": robot, "openBounds": True}))
        with gymnasium.make(NAME, scenes=[ROOM, low], camera=SIZE) as env:
            indoors, outdoors = (env.reset(options={"case": f"{scene}/entered"})[0] for scene in ("room", "low"))
            self.assertIn(outdoors, env.observation_space)
        assert_equal(outdoors["depth"][0], 20)
        assert_allclose(outdoors["depth"][-1, 10], indoors["depth"][-1, 10] / 2, rtol=1e-2)

    def test_a_batch_gives_what_each_environment_would_and_never_writes_to_it_again(self):
        envs = gymnasium.make_vec(NAME, 3, scenes=ROOM, camera=SIZE)
        self.addCleanup(envs.close)
        kept = [envs.reset(seed=5)[0]]
        expected = [self.env.reset(seed=7)[0]]
        ended = [False]
        for action in np.random.default_rng(0).uniform([0.5, -0.2], [1, 0.2], (100, 3, 2)):
            kept.append(envs.step(action)[0])
            observation, _, *flags, _ = (*self.env.reset(), None) if ended[-1] else self.env.step(action[2])
            expected.append(copy.deepcopy(observation))
            ended.append(any(flags))
        self.assertGreater(sum(ended), 2)
        self.assertIn(kept[-1], envs.observation_space)
        assert_equal([row(observations, 2) for observations in kept], expected)

        for array in kept[-1].values():
            array.fill(0)
        masked, _ = envs.reset(options={"reset_mask": np.array([True, False, False])})
        assert_equal(row(masked, 2), expected[-1])

    def test_refuses_a_bad_size(self):
        for camera in (64, True, "64x64", (), (64,), (64, 64, 3), (0, 64), (64, 4097), (64.5, 64), (True, True)):
            message = r'"camera" must be \(width, height\)'
            self.assertRaisesRegex(ValueError, message, gymnasium.make, NAME, camera=camera)
            self.assertRaisesRegex(ValueError, message, as_agent, print, camera=camera)

    def test_refuses_a_batch_that_is_too_large(self):
        message = '"num_envs" must be at most 218 for frames of 640 × 480'
        self.assertRaisesRegex(ValueError, message, gymnasium.make_vec, NAME, 219, camera=np.array([640, 480]))
