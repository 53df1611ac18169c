import json
import runpy
import subprocess
import sys
import unittest

import gymnasium
import numpy as np
from support import FOLDER, NAME, SCENE, drive, write

TASK = write(
    "errand.ts",
    """export default {
  prepare: ({ goal }) => ({
    request: "Go there and back.",
    legs: [[{ point: [5, 1] }], [{ point: [3, 1] }]],
    referee: () => ({ timeS }) => {
      if (timeS > goal.breaksS) throw new Error("the whistle broke");
      return timeS >= goal.leastS;
    },
  }),
  measures: { farthestX: ({ steps }) => Math.max(...steps.map(({ pose }) => pose.x)), isFine: () => true, no: () => null },
};""",
)
_ERRAND = {"task": "errand", "start": [3, 1, 0], "arrivalM": 0.5, "timeLimitS": 20}
_STOPS = {"stops": [{"point": [5, 1]}, {"point": [3, 1]}]}
CASES = [
    {"id": "easy", **_ERRAND, "goal": {"leastS": 0}},
    {"id": "hasty", **_ERRAND, "goal": {"leastS": 15}},
    {"id": "tour", **_ERRAND, "task": "tour", "goal": _STOPS},
]
ERRANDS = write("errands.json", json.dumps({**SCENE, "cases": CASES}))
AGENT = write(
    "homing.py",
    """
from naveval.policy import as_agent

def policy(observation):
    bearing = float(observation[10])
    return [min(1.0, 10 * float(observation[9])) if abs(bearing) < 0.1 else 0, 5 * bearing]

needs, start = as_agent(policy)
""",
)
policy = runpy.run_path(str(AGENT))["policy"]


def make(case, **options):
    scene = write("one.json", json.dumps({**SCENE, "cases": [{"id": "one", **_ERRAND, **case}]}))
    return gymnasium.make(NAME, task=TASK, scenes=scene, **options)


class OwnTask(unittest.TestCase):
    def test_progress_does_not_jump_between_legs(self):
        for distance in ("straight", "walkable"):
            with gymnasium.make(NAME, task=TASK, scenes=ERRANDS, distance=distance) as env:
                infos = [step[-1] for step in drive(env, policy, "easy")]
            self.assertEqual([infos[0]["leg"], infos[-1]["leg"], infos[-1]["outcome"]], [0, 1, "arrived"])
            progress = [info["reward_progress"] for info in infos]
            self.assertLess(np.abs(progress).max(), 0.11)
            self.assertAlmostEqual(sum(progress), 2.5, delta=0.15)
            self.assertEqual(["measures" in info for info in infos], [False] * (len(infos) - 1) + [True])

    def test_eval_gives_the_same_poses_outcomes_and_measures(self):
        flags = ["--task", TASK, "--scene", ERRANDS, "--no-baselines", "--python", sys.executable]
        command = [sys.executable, "-m", "naveval", "eval", "--agent", AGENT, *flags, "--out", FOLDER / "run"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with gymnasium.make(NAME, task=TASK, scenes=ERRANDS) as env:
            for case, outcome in {"easy": "arrived", "hasty": "false_stop", "tour": "arrived"}.items():
                file = FOLDER / f"run/episodes/homing/room/{case}/seed-0/recording.jsonl"
                lines = [json.loads(line) for line in file.read_text().splitlines()]
                infos = [step[-1] for step in drive(env, policy, case)]
                self.assertEqual(
                    [info["pose"].tolist() for info in infos], [one["pose"] for one in lines if "pose" in one]
                )
                self.assertEqual(infos[-1]["outcome"], outcome)
                self.assertEqual(infos[-1].get("measures"), lines[-1].get("measures"))

    def test_an_entry_counts_once_the_referee_allows_it(self):
        with make({"goal": {"leastS": 15}, "arrival": "entered"}, finish_within=0) as env:
            info = drive(env, policy, "one")[-1][-1]
        self.assertEqual(info["outcome"], "arrived")
        self.assertAlmostEqual(info["time_s"], 15, delta=0.11)

    def test_a_throwing_task_is_one_error(self):
        with make({"goal": {"breaksS": 1}}) as env, self.assertRaises(ValueError) as caught:
            drive(env, policy, "one")
        self.assertRegex(str(caught.exception), r'^.*"errand".*"room/one", the referee threw: the whistle broke$')
        with self.assertRaisesRegex(ValueError, '"errand" is not loaded'):
            gymnasium.make(NAME, scenes=ERRANDS)

    def test_a_vector_masks_the_measures(self):
        envs = gymnasium.make_vec(NAME, 2, task=TASK, scenes=ERRANDS, cases="easy")
        self.addCleanup(envs.close)
        observations, info = envs.reset(seed=0)
        while not info["is_success"][1]:
            self.assertNotIn("measures", info)
            observations, *_, info = envs.step([[0, 0], policy(observations[1])])
        self.assertEqual(info["_measures"].tolist(), [False, True])
        self.assertEqual(info["measures"]["_farthestX"].tolist(), [False, True])
        self.assertAlmostEqual(info["measures"]["farthestX"][1], 4.55, delta=0.1)
        self.assertEqual(info["measures"]["isFine"][1], 1)
        self.assertNotIn("no", info["measures"])
