"""Times ir-sim on one world, for `deno task bench`: irsim_steps.py WORLD WARM_UP_STEPS STEPS."""

import json
import sys
import time

import irsim
import numpy

world, warm_up_steps, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
env = irsim.make(world, display=False, disable_all_plot=True, log_level="CRITICAL")
command = numpy.array([[1.0], [0.2]])


def drive(count):
    total_m = 0.0
    for _ in range(count):
        env.step(command)
        total_m += float(numpy.mean(env.get_lidar_scan()["ranges"]))
    return total_m / count


drive(warm_up_steps)
start_s = time.perf_counter()
mean_range_m = drive(steps)
steps_per_s = steps / (time.perf_counter() - start_s)
pose = env.get_robot_state()[:3, 0].tolist()
print(json.dumps({"stepsPerS": steps_per_s, "meanRangeM": mean_range_m, "pose": pose}))
