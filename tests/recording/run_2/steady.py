needs = ["goal"]


def start(context):
    def decide(observation):
        goal = observation["goal"]
        if goal["rangeM"] < goal["arrivalM"]:
            return {"kind": "finish"}
        forward_mps = 0.5 + 0.1 * context.random()
        return {"kind": "drive", "forwardMps": forward_mps, "turnRadps": goal["bearingRad"], "holdS": 0.5}

    return decide
