import type { Pose } from "../geometry/mod.ts";
import type { Sensor } from "./sensor.ts";

export const pose: Sensor<Pose> = () => ({ read: ({ believedPose: { x, y, yawRad } }) => ({ x, y, yawRad }) });
