import { defineAgent } from "../lib/agent/mod.ts";
import { holdOptions, LatencyCompensator, moveAlong } from "../lib/control/mod.ts";

const HOLD_S = 0.2;

export default defineAgent({
  description: "A seeded random direction each second; finishes within the band",
  isBaseline: true,
  needs: ["pose", "goal"],
  options: holdOptions,
  start(context) {
    const { robot, random } = context;
    const compensator = new LatencyCompensator(context, HOLD_S);
    let directionRad = 0;
    let nextDrawS = 0;
    return ({ pose, goal, timeS }) => {
      if (!goal.legsAfter && goal.rangeM < goal.arrivalM) return { kind: "finish" };
      if (timeS >= nextDrawS) {
        directionRad = 2 * Math.PI * random();
        nextDrawS = Math.floor(timeS) + 1;
      }
      return compensator.issue(moveAlong(robot, directionRad - compensator.predict(pose).yawRad, compensator.periodS));
    };
  },
});
