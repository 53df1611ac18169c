import json
import runpy
import subprocess
import sys
import unittest

import gymnasium
from support import FOLDER, NAME, ROOM, SCENE, drive, write

# Every observed number sways the action, so that a difference in any bit would show in the poses.
AGENT = """
import zlib
from naveval.policy import as_agent

def policy(observation):
    sway = zlib.crc32((observation + 0.0).tobytes()) / 2**32 - 0.5
    return [0.8 + sway, 3 * observation[13] + sway / 4, sway / 4]

needs, start = as_agent(policy, sectors=12)
"""

SEEING_AGENT = """
import zlib
from naveval.policy import as_agent

def policy(observation):
    seen = [(key, array.dtype, array.shape, zlib.crc32(array + 0)) for key, array in observation.items()]
    sway = zlib.crc32(repr(seen).encode()) / 2**32 - 0.5
    return [0.8 + sway, 3 * observation["state"][13] + sway / 4, sway / 4]

needs, start = as_agent(policy, sectors=12, camera=(21, 15))
"""

MOVER = {"id": "walker", "startWithin": [3.5, 2, 5, 3.5], "goals": [[3, 2]]}


def evaluate(run, agent, scene, *flags):
    flags = ["--scene", scene, "--robot", "go2+noise", "--no-baselines", "--python", sys.executable, *flags]
    command = [sys.executable, "-m", "naveval", "eval", "--agent", agent, *flags, "--out", FOLDER / run]
    return subprocess.run(command, check=False, capture_output=True, text=True)


def recorded_poses(run, result):
    file = FOLDER / run / "episodes/{arm}/{scene}/{case}/seed-{seed}/recording.jsonl".format(**result)
    return [line["pose"] for line in map(json.loads, file.read_text().splitlines()) if line["type"] == "step"]


class SamePoses(unittest.TestCase):
    def assert_drives_the_same(self, run, agent, scene, flags, **options):
        ended = evaluate(run, agent, scene, *flags)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        results = [json.loads(line) for line in (FOLDER / run / "results.jsonl").read_text().splitlines()]
        policy = runpy.run_path(str(agent))["policy"]
        with gymnasium.make(NAME, scenes=scene, robot="go2+noise", sectors=12, held_out=True, **options) as env:
            for result in results:
                infos = [step[-1] for step in drive(env, policy, result["case"], result["seed"])]
                self.assertEqual([info["pose"].tolist() for info in infos], recorded_poses(run, result))
                self.assertEqual(infos[-1]["outcome"], result["outcome"])
        return results

    def test_with_noise_a_mover_and_every_ending(self):
        scene = write("busy.json", json.dumps({**SCENE, "movers": [MOVER]}))
        results = self.assert_drives_the_same("run", write("swaying.py", AGENT), scene, ["--seeds", "3"])
        self.assertEqual({one["outcome"] for one in results}, {"arrived", "false_stop", "collided", "timed_out"})

    def test_with_a_camera_under_the_open_sky(self):
        scene = write("open.json", json.dumps({**SCENE, "movers": [MOVER], "openBounds": True}))
        agent = write("seeing.py", SEEING_AGENT)
        results = self.assert_drives_the_same("seen", agent, scene, ["--camera", "21x15"], camera=(21, 15))
        self.assertEqual(len(results), len(SCENE["cases"]))

    def test_another_size_of_frame_is_explained(self):
        ended = evaluate("turned", write("seeing.py", SEEING_AGENT), ROOM, "--camera", "15x21", "--case", "push")
        self.assertIn("got 15x21. Give eval --camera 21x15", ended.stdout + ended.stderr)
