"""A small scene with a case for each way that an episode can end."""

import json
import tempfile
from pathlib import Path

import numpy as np

_folder = tempfile.TemporaryDirectory()
FOLDER = Path(_folder.name)
NAME = "naveval:naveval/Navigate-v0"

_TO_THE_EAST = {"goal": {"point": [5, 1]}, "start": [3, 1, 0], "arrivalM": 0.5}
_AT_THE_POST = {"goal": {"point": [5, 3]}, "start": [1, 3, 0], "arrivalM": 0.5}
SCENE = {
    "format": "naveval-scene/1",
    "id": "room",
    "bounds": [0, 0, 6, 4],
    "robot": {
        "drive": "differential",
        "radiusM": 0.2,
        "maxSpeedMps": 1,
        "maxTurnRadps": 2,
        "limits": {"forwardMps": [-0.5, 1]},
        "lidar": {"beams": 9, "fieldRad": np.pi, "rangeM": 4},
    },
    "obstacles": [{"id": "post", "shape": "circle", "center": [2, 3], "radiusM": 0.3}],
    "cases": [
        {"id": "declared", **_TO_THE_EAST, "arrival": "declared", "timeLimitS": 4},
        {"id": "entered", **_TO_THE_EAST, "arrival": "entered", "timeLimitS": 4},
        {"id": "crash", **_AT_THE_POST, "contact": "end", "timeLimitS": 4},
        {"id": "push", **_AT_THE_POST, "contact": "slide", "timeLimitS": 1},
        {"id": "secret", **_TO_THE_EAST, "tags": ["held_out"]},
    ],
}


def write(name, text):
    (FOLDER / name).write_text(text)
    return FOLDER / name


ROOM = write("room.json", json.dumps(SCENE))


def ahead(_observation):
    return [1, 0]


def row(observations, index):
    return {key: rows[index] for key, rows in observations.items()}


def drive(env, policy, case, seed=0):
    """What `reset` gave, and then what each step did."""
    steps = [env.reset(seed=seed, options={"case": case})]
    while len(steps) == 1 or not any(steps[-1][2:4]):
        steps.append(env.step(policy(steps[-1][0])))
    return steps
