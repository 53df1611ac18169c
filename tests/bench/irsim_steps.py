"""Times ir-sim or irsim-x on one world, for `deno task bench`: irsim_steps.py WORLD WARM_UP_STEPS STEPS [core].

With `core`, it calls irsim-x's C++ world directly, and so leaves out that package's Python.
"""

import json
import sys
import time

import irsim
import numpy

world, warm_up_steps, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
is_core = sys.argv[4:] == ["core"]
env = irsim.make(world, display=False, disable_all_plot=True, log_level="CRITICAL")
command = numpy.array([[1.0], [0.2]])
flat_command = numpy.array([1.0, 0.2, 0.0], dtype=numpy.float32)
angles = env.robot.lidar.angle_list.astype(numpy.float32)


def step_and_scan():
    if is_core:
        env._cpp._w.step(flat_command, 3)
        return env._cpp._w.raycast(0, angles, env.robot.lidar.range_max)
    env.step(command)
    return numpy.array(env.get_lidar_scan()["ranges"])


for _ in range(warm_up_steps):
    step_and_scan()
start_s = time.perf_counter()
start_cpu_s = time.process_time()
scans = [step_and_scan() for _ in range(steps)]
time_s = time.perf_counter() - start_s
cpu_s = time.process_time() - start_cpu_s
pose = list(env._cpp._w.get_robot_pose(0)) if is_core else env.get_robot_state()[:3, 0].tolist()
print(json.dumps({"timeS": time_s, "cpuS": cpu_s, "meanRangeM": float(numpy.mean(scans)), "pose": pose}))
