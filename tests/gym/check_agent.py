import json
import runpy
import subprocess
import sys
import unittest

import gymnasium
from support import FOLDER, NAME, SCENE, drive, write

# Every observed number sways the action, so that a difference in any bit would show in the poses.
AGENT = """
import zlib
from naveval.policy import as_agent

def policy(observation):
    sway = zlib.crc32((observation + 0.0).tobytes()) / 2**32 - 0.5
    return [0.8 + sway, 3 * observation[13] + sway / 4, sway / 4]

needs, start = as_agent(policy, sectors=12)
"""


def recorded_poses(result):
    file = FOLDER / "run/episodes/{arm}/{scene}/{case}/seed-{seed}/recording.jsonl".format(**result)
    return [line["pose"] for line in map(json.loads, file.read_text().splitlines()) if line["type"] == "step"]


class SamePoses(unittest.TestCase):
    def test_with_noise_a_mover_and_every_ending(self):
        mover = {"id": "walker", "startWithin": [3.5, 2, 5, 3.5], "goals": [[3, 2]]}
        scene = write("busy.json", json.dumps({**SCENE, "movers": [mover]}))
        agent = write("swaying.py", AGENT)
        flags = ["--scene", scene, "--robot", "go2+noise", "--seeds", "3", "--no-baselines", "--python", sys.executable]
        command = [sys.executable, "-m", "naveval", "eval", "--agent", agent, *flags, "--out", FOLDER / "run"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        results = [json.loads(line) for line in (FOLDER / "run/results.jsonl").read_text().splitlines()]
        self.assertEqual({one["outcome"] for one in results}, {"arrived", "false_stop", "collided", "timed_out"})

        policy = runpy.run_path(str(agent))["policy"]
        with gymnasium.make(NAME, scenes=scene, robot="go2+noise", sectors=12, held_out=True) as env:
            for result in results:
                infos = [step[-1] for step in drive(env, policy, result["case"], result["seed"])]
                self.assertEqual([info["pose"] for info in infos], recorded_poses(result))
                self.assertEqual(infos[-1]["outcome"], result["outcome"])
