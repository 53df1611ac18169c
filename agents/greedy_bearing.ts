import { defineAgent, headAlong } from "../lib/agent/mod.ts";

const HOLD_S = 0.2;

export default defineAgent({
  description: "Faces the goal and drives, blind to obstacles",
  isBaseline: true,
  needs: ["goal"],
  start({ robot, stepS }) {
    return ({ goal }) => {
      if (goal.rangeM < goal.arrivalM) return { kind: "finish" };
      // A fast robot must not stride over a narrow band.
      const holdS = Math.max(stepS, Math.min(HOLD_S, goal.arrivalM / robot.maxSpeedMps));
      return headAlong(robot, goal.bearingRad, holdS);
    };
  },
});
