import { type Pose, toBody, toPose, wrapRad } from "../geometry/mod.ts";
import type { SensedTask, Sensor } from "./sensor.ts";

/** These give positions in the scene's frame, which are of no use beside a pose in another. */
const PLACING_CHANNELS = ["goal", "map", "places", "seen", "movers"];

/** Whether an agent with these needs gets its pose from where it started, and not in the scene's frame. */
export function isPoseFromStart({ plan }: SensedTask, needs: readonly string[]): boolean {
  return plan.poseFrom === "start" && !needs.some((name) => PLACING_CHANNELS.includes(name));
}

export const pose: Sensor<Pose> = ({ task, needs }) => {
  if (!isPoseFromStart(task, needs)) return { read: ({ believedPose: { x, y, yawRad } }) => ({ x, y, yawRad }) };
  const start = toPose(task.testCase.start);
  return {
    read({ believedPose }) {
      const [x, y] = toBody(start, [believedPose.x, believedPose.y]);
      return { x, y, yawRad: wrapRad(believedPose.yawRad - start.yawRad) };
    },
  };
};
