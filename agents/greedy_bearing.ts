import { defineAgent } from "../lib/agent/mod.ts";
import { Arrival, headAlong, holdOptions, LatencyCompensator } from "../lib/control/mod.ts";
import { bearingRad, distanceM } from "../lib/geometry/mod.ts";

const HOLD_S = 0.2;

export default defineAgent({
  description: "Faces the goal and drives, blind to obstacles",
  isBaseline: true,
  needs: ["pose", "goal"],
  options: holdOptions,
  start(context) {
    const { robot } = context;
    const compensator = new LatencyCompensator(context, HOLD_S);
    let arrival: Arrival | undefined;
    return ({ pose, goal, timeS }) => {
      arrival ??= new Arrival(robot, goal.arrivalM);
      const isInLastBand = !goal.legsAfter && goal.rangeM < goal.arrivalM;
      if (isInLastBand && arrival.isDeepEnough(goal.rangeM, timeS)) return { kind: "finish" };
      const from = compensator.predict(pose);
      const drive = headAlong(robot, bearingRad(from, goal.center), compensator.periodS);
      // Slow down near the goal, so that one long command cannot overshoot the arrival band.
      const share = Math.min(1, distanceM([from.x, from.y], goal.center) / (robot.maxSpeedMps * compensator.periodS));
      return compensator.issue({
        ...drive,
        forwardMps: drive.forwardMps * share,
        leftMps: drive.leftMps && drive.leftMps * share,
      });
    };
  },
});
