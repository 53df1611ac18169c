import copy
import pickle
import unittest

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_equal
from support import NAME, ROOM


class Vector(unittest.TestCase):
    def closing(self, env):
        self.addCleanup(env.close)
        return env

    def test_matches_sync_vector_env_in_each_autoreset_mode_with_a_step_limit(self):
        options = {"scenes": ROOM, "max_episode_steps": 15}
        for mode in AutoresetMode:
            with self.subTest(mode):
                ours = self.closing(gymnasium.make_vec(NAME, 2, autoreset_mode=mode, **options))
                theirs = self.closing(gymnasium.make_vec(NAME, 2, "sync", {"autoreset_mode": mode}, **options))
                self.assertEqual(ours.metadata, theirs.metadata)
                assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
                self.assertEqual(ours.np_random_seed, theirs.np_random_seed)
                self.assertEqual(ours.np_random[1].random(), theirs.np_random[1].random())
                outcomes = set()
                for actions in np.random.default_rng(0).uniform([0.5, -0.2], [1, 0.2], (100, 2, 2)):
                    *step, info = ours.step(actions)
                    *wanted, wanted_info = theirs.step(actions)
                    assert_equal(step, wanted)
                    assert_equal(list(info.pop("final_obs", [])), list(wanted_info.pop("final_obs", [])))
                    assert_equal(info, wanted_info)
                    ended = step[2] | step[3]
                    outcomes.update(info.get("final_info", info)["outcome"][ended])
                    if mode == AutoresetMode.DISABLED and ended.any():
                        self.assertRaises(ResetNeeded, ours.step, actions)
                        assert_equal(*[envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs)])
                # An episode that the step limit cuts short has no outcome.
                self.assertLessEqual({"", "collided", "timed_out"}, outcomes)

    def test_takes_numpy_seeds_and_stacks_poses_in_async_mode(self):
        for mode in ("vector_entry_point", "async"):
            envs = self.closing(gymnasium.make_vec(NAME, 2, mode, scenes=ROOM))
            _, info = envs.reset(seed=np.array([2**31 - 1, 4], np.int32))
            self.assertEqual(info["seed"].tolist(), [2**31 - 1, 4])
            self.assertEqual(envs.np_random_seed, (2**31 - 1, 4))
            self.assertEqual((info["pose"].shape, info["pose"].dtype), ((2, 3), np.float64))

    def test_a_copy_has_the_options_and_the_generator_and_a_simulator_of_its_own(self):
        for make, duplicate in [
            (gymnasium.make, copy.deepcopy),
            (gymnasium.make_vec, lambda envs: pickle.loads(pickle.dumps(envs))),
        ]:
            env = make(NAME, scenes=ROOM, sectors=3, tags="held_out")
            env.reset(seed=1)
            twin = self.closing(duplicate(env))
            wanted = env.reset()
            env.close()
            self.assertRaises(ResetNeeded, twin.step, twin.action_space.sample())
            assert_equal(twin.reset(), wanted)
