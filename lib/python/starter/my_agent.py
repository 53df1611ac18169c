"""Heads the clear way that is nearest to the goal's bearing. It has no memory, so dead ends trap it."""

from math import cos, pi, sin

from naveval_types import Action, Context, Observation, Policy

needs = ["goal", "scan"]
options = {"gapM": 0.6}


def start(context: Context) -> Policy:
    def decide(observation: Observation) -> Action:
        goal = observation["goal"]
        scan = observation["scan"]
        if not goal.get("legsAfter") and goal["rangeM"] < goal["arrivalM"] and not goal["wallBetween"]:
            return {"kind": "finish"}
        near = [beam for beam in zip(scan["rangesM"], scan["anglesRad"]) if beam[0] < context.options["gapM"]]

        def is_clear(way_rad: float) -> bool:
            return all(
                cos(angle_rad - way_rad) <= 0 or abs(range_m * sin(angle_rad - way_rad)) > context.robot["radiusM"]
                for range_m, angle_rad in near
            )

        ways_rad = [step * pi / 18 for step in range(-17, 19)]
        # Preferring small turns keeps it from dithering between two sides.
        ways_rad.sort(key=lambda way_rad: abs(way_rad - goal["bearingRad"]) + 0.9 * abs(way_rad) * bool(near))
        turn_rad = next(filter(is_clear, ways_rad), pi)
        speed_mps = context.robot["maxSpeedMps"] if abs(turn_rad) < 0.4 else 0
        return {"kind": "drive", "forwardMps": speed_mps, "turnRadps": turn_rad / 0.2, "holdS": 0.2}

    return decide
