import { defineAgent, moveAlong } from "../lib/agent/mod.ts";

const HOLD_S = 0.2;

export default defineAgent({
  description: "A seeded random direction each second; finishes within the band",
  isBaseline: true,
  needs: ["pose", "goal"],
  start({ robot, random }) {
    let directionRad = 0, nextDrawS = 0;
    return ({ pose, goal, timeS }) => {
      if (goal.rangeM < goal.arrivalM) return { kind: "finish" };
      if (timeS >= nextDrawS) [directionRad, nextDrawS] = [2 * Math.PI * random(), Math.floor(timeS) + 1];
      return moveAlong(robot, directionRad - pose.yawRad, HOLD_S);
    };
  },
});
