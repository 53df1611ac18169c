"""Times naveval/Navigate-v0 under random actions: gym_steps.py ENVIRONMENTS SECONDS DISTANCE [WIDTH HEIGHT]."""

import json
import os
import sys
import time
from pathlib import Path

import gymnasium
import numpy

count, duration_s = int(sys.argv[1]), float(sys.argv[2])
camera = tuple(map(int, sys.argv[4:])) or None
envs = gymnasium.make_vec("naveval:naveval/Navigate-v0", count, suite="homes", distance=sys.argv[3], camera=camera)
observations, _ = envs.reset(seed=0)
random = numpy.random.default_rng(0)


def cpu_s():
    """Of Python and the simulator together."""
    stat = Path(f"/proc/{envs._batch._connection._process.pid}/stat").read_text().split()
    return time.process_time() + (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")


def steps_in(seconds):
    """A step in which an environment is only reset does not count."""
    steps = 0
    end_s = time.perf_counter() + seconds
    while time.perf_counter() < end_s:
        info = envs.step(random.uniform(-1, 1, envs.action_space.shape))[-1]
        steps += int(numpy.count_nonzero(info["time_s"]))
    return steps


steps_in(duration_s)
start_s, start_cpu_s = time.perf_counter(), cpu_s()
steps = steps_in(duration_s)
per_step = {"timeS": (time.perf_counter() - start_s) / steps, "cpuS": (cpu_s() - start_cpu_s) / steps}
print(json.dumps(per_step if camera else {**per_step, "beams": observations.shape[1] - 5}))
