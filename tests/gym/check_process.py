import os
import select
import signal
import subprocess
import sys
import unittest
from unittest import mock

import gymnasium
from naveval.launcher import SimulatorError
from support import FOLDER, NAME, ROOM, write


def started():
    env = gymnasium.make(NAME, scenes=ROOM)
    env.reset()
    return env, env.unwrapped._batch._connection._process


class Lifetime(unittest.TestCase):
    def test_a_killed_simulator_is_an_exception(self):
        env, process = started()
        process.kill()
        self.assertRaisesRegex(SimulatorError, "ended by signal 9", env.step, [0, 0])
        self.assertRaisesRegex(SimulatorError, "closed", env.reset)

    def test_a_frozen_simulator_is_an_exception(self):
        env, process = started()
        env.unwrapped._batch._timeout_s = 0.1
        process.send_signal(signal.SIGSTOP)
        self.assertRaisesRegex(SimulatorError, "no answer in 0.1 s", env.step, [0, 0])
        self.assertIsNotNone(process.poll())

    def test_a_busy_simulator_ends_with_a_killed_python(self):
        # The simulator holds this pipe open for as long as it lives.
        pipe = FOLDER / "alive"
        os.mkfifo(pipe)
        suite = write("endless.ts", f'console.log(Deno.openSync("{pipe}", {{ write: true }})); while (true);')
        client = subprocess.Popen(
            [sys.executable, "-c", f"import gymnasium; gymnasium.make('{NAME}', suite='{suite}')"]
        )
        with open(pipe, "rb") as alive:
            client.kill()
            client.wait()
            self.assertEqual(select.select([alive], [], [], 60)[0], [alive])

    def test_says_what_is_missing_without_deno(self):
        no_package = mock.patch("importlib.util.find_spec", return_value=None)
        with mock.patch.dict(os.environ, PATH=str(FOLDER), NAVEVAL_DENO=""), no_package:
            self.assertRaisesRegex(SimulatorError, "needs Deno 2.9.*pip install deno", gymnasium.make, NAME)
