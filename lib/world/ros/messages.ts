import { z } from "zod";
import { type PoseTuple, round, type Scan, type Velocity, wrapRad } from "../../geometry/mod.ts";
import type { FramedPlacement } from "../../ros_messages/mod.ts";
import type { RosSettings } from "../settings/mod.ts";

const laserScan = z.object({
  angle_min: z.number(),
  angle_increment: z.number(),
  range_min: z.number().default(0),
  range_max: z.number().positive(),
  // rosbridge writes an infinite or missing reading as null.
  ranges: z.array(z.union([z.number(), z.null(), z.literal([Infinity, -Infinity])])).min(1).max(65_536),
});

/**
 * A LaserScan as agents know scans: from right to left, with a miss reading the furthest range. By REP 117, a reading
 * under the least range is something too close to measure, and never clear space. A null or a 0 is no return. The scan
 * is taken to come from the scene's lidar `mount`, and is saved with each step.
 *
 * @reference External robots
 */
export function readScan(message: unknown, mount: PoseTuple): Scan | undefined {
  const { data } = laserScan.safeParse(message);
  if (!data) return undefined;
  const { angle_min, angle_increment, range_min, range_max, ranges } = data;
  const toRangeM = (reading: number | null): number => {
    if (reading === -Infinity) return range_min;
    if (reading === null || reading <= 0) return range_max;
    return Math.min(round(reading, 3), range_max);
  };
  const beams = ranges.map((rangeM, i) => ({
    angleRad: wrapRad(angle_min + i * angle_increment),
    rangeM: toRangeM(rangeM),
  })).sort((a, b) => a.angleRad - b.angleRad);
  return {
    rangesM: beams.map(({ rangeM }) => rangeM),
    anglesRad: beams.map(({ angleRad }) => angleRad),
    maxRangeM: range_max,
    mount,
  };
}

/** ROS 2 has a middle part in its type names, and shows itself by the name of a stamp's field. */
export function typeName(
  packageName: string,
  middle: "msg" | "srv",
  name: string,
  { stamp = {} }: FramedPlacement,
): string {
  return "nanosec" in stamp ? `${packageName}/${middle}/${name}` : `${packageName}/${name}`;
}

/** A stamped command takes the odometry's stamp, since the stack's clock may not be the wall's. */
export function commandMessage(
  { forwardMps, leftMps, turnRadps }: Velocity,
  { speedScale, stamped }: RosSettings,
  { stamp }: FramedPlacement,
): object {
  const twist = {
    linear: { x: forwardMps * speedScale, y: leftMps * speedScale, z: 0 },
    angular: { x: 0, y: 0, z: turnRadps * speedScale },
  };
  return stamped ? { header: { stamp, frame_id: "base_link" }, twist } : twist;
}
