import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import FOLDER, NAME

PACKAGE = Path(__file__).parents[2] / "lib/python"


class Wheel(unittest.TestCase):
    def test_carries_the_simulator_and_the_suites(self):
        build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", FOLDER]
        subprocess.run(build, cwd=PACKAGE, check=True)
        [wheel] = FOLDER.glob("*.whl")
        shutil.unpack_archive(wheel, FOLDER / "site", "zip")
        use = f"import gymnasium; print(gymnasium.make('{NAME}', suite='homes', limit=1).reset()[1]['case'])"
        env = {**os.environ, "PYTHONPATH": str(FOLDER / "site")}
        printed = subprocess.check_output([sys.executable, "-c", use], cwd=FOLDER, env=env, text=True)
        self.assertEqual(printed, "home_0/office_chair\n")
