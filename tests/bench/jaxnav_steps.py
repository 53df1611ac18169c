"""Times JaxNav under random actions, for `deno task bench`: jaxnav_steps.py ENVIRONMENTS SECONDS BEAMS [bare].

Its `step` draws a new map at every step, in case the episode ends. With `bare`, it never resets, and so draws none.
"""

import json
import sys
import time

import jax
from jaxmarl.environments.jaxnav import JaxNav

count, duration_s, beams = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
env = JaxNav(num_agents=1, lidar_num_beams=beams, lidar_max_range=5.0)
step = env.step_env if sys.argv[4:] == ["bare"] else env.step


@jax.jit
def step_all(key, states):
    key, action_key, step_key = jax.random.split(key, 3)
    actions = {"agent_0": jax.random.uniform(action_key, (count, 2), minval=-1, maxval=1)}
    observations, states, rewards, dones, _ = jax.vmap(step)(jax.random.split(step_key, count), states, actions)
    return key, states, observations, rewards, dones


def steps_in(seconds):
    key = jax.random.key(0)
    states = starts
    steps = 0
    end_s = time.perf_counter() + seconds
    while time.perf_counter() < end_s:
        key, states, *_ = jax.block_until_ready(step_all(key, states))
        steps += count
    return steps


_, starts = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.key(1), count))
# The first call may compile twice, as a step changes the types in a state.
step_all(*step_all(jax.random.key(0), starts)[:2])
steps_in(duration_s / 3)
start_s, start_cpu_s = time.perf_counter(), time.process_time()
steps = steps_in(duration_s)
print(
    json.dumps({"timeS": (time.perf_counter() - start_s) / steps, "cpuS": (time.process_time() - start_cpu_s) / steps})
)
