import { defineAgent } from "../lib/agent/mod.ts";
import { Arrival, strafe, turnRateRadps } from "../lib/control/mod.ts";
import { norm, orcaVelocity, type Point, type Pose, wrapRad } from "../lib/geometry/mod.ts";
import { canStrafe, outerRadiusM } from "../lib/scene/mod.ts";

export default defineAgent({
  description: "Avoids movers by ORCA, as CrowdNav's baseline does; blind to static obstacles",
  needs: ["pose", "goal", "movers"],
  start({ robot, stepS }) {
    let last: Pose | undefined;
    let lastS = -1;
    let arrival: Arrival | undefined;
    return ({ pose, goal, movers, timeS }) => {
      arrival ??= new Arrival(robot, goal.arrivalM);
      const isInLastBand = !goal.legsAfter && goal.rangeM < goal.arrivalM && !goal.wallBetween;
      if (isInLastBand && arrival.isDeepEnough(goal.rangeM, timeS)) return { kind: "finish" };
      const velocityMps: Point = last
        ? [(pose.x - last.x) / (timeS - lastS), (pose.y - last.y) / (timeS - lastS)]
        : [0, 0];
      const [x, y] = orcaVelocity(
        { ...pose, radiusM: outerRadiusM(robot), velocityMps },
        movers,
        goal.center,
        robot.maxSpeedMps,
        stepS,
      );
      const bearingRad = wrapRad(Math.atan2(y, x) - pose.yawRad);
      last = pose;
      lastS = timeS;
      if (canStrafe(robot)) return strafe(robot, bearingRad, norm(x, y));
      return {
        kind: "drive",
        forwardMps: norm(x, y) * Math.max(0, Math.cos(bearingRad)),
        turnRadps: turnRateRadps(robot, bearingRad, stepS),
      };
    };
  },
});
