import { type Pose, toBody, toPose, wrapRad } from "../geometry/mod.ts";
import type { Sensor } from "./sensor.ts";

/** These give positions in the scene's frame, which are of no use beside a pose in another. */
const PLACING_CHANNELS = ["goal", "map", "places", "seen", "movers"];

export const pose: Sensor<Pose> = ({ task, needs }) => {
  const isFromStart = task.plan.poseFrom === "start" && !needs.some((name) => PLACING_CHANNELS.includes(name));
  if (!isFromStart) return { read: ({ believedPose: { x, y, yawRad } }) => ({ x, y, yawRad }) };
  const start = toPose(task.testCase.start);
  return {
    read({ believedPose }) {
      const [x, y] = toBody(start, [believedPose.x, believedPose.y]);
      return { x, y, yawRad: wrapRad(believedPose.yawRad - start.yawRad) };
    },
  };
};
