import { type MovingDisc, toBody, toWorld } from "../geometry/mod.ts";
import type { Sensor } from "./sensor.ts";

/** The movers where they seem to be, to a robot that has its own pose wrong. */
export const movers: Sensor<readonly MovingDisc[]> = () => ({
  read({ pose, believedPose, movers }) {
    const turn = { x: 0, y: 0, yawRad: believedPose.yawRad - pose.yawRad };
    return movers.map((mover) => {
      const [x, y] = believedPose === pose
        ? [mover.x, mover.y]
        : toWorld(believedPose, toBody(pose, [mover.x, mover.y]));
      return { x, y, radiusM: mover.radiusM, velocityMps: toWorld(turn, mover.velocityMps) };
    });
  },
});
