import { z } from "zod";
import type { Pose } from "../geometry/mod.ts";

export type Vector3 = Readonly<Record<"x" | "y" | "z", number>>;
export type Quaternion = Vector3 & { readonly w: number };

/** A position and an orientation in space. */
export interface Placement {
  readonly position: Vector3;
  readonly orientation: Quaternion;
}

/** A time in ROS 1's form or ROS 2's. */
export type Stamp = Readonly<Record<string, number>>;

/** Where something is, in a named frame. */
export interface FramedPlacement extends Placement {
  readonly frame: string;
  readonly stamp?: Stamp;
  /** The frame of what is placed, if the message names one. */
  readonly child?: string;
}

/** Where one frame is in another. */
export interface Transform extends FramedPlacement {
  readonly child: string;
}

const frameId = z.string().default("").transform((name) => name.trim().replace(/^\//, ""));
const header = z.object({ stamp: z.record(z.string(), z.number()).optional(), frame_id: frameId }).prefault({});
const vector = z.object({ x: z.number(), y: z.number(), z: z.number().default(0) });
const quaternion = vector.extend({ w: z.number() })
  .refine(({ x, y, z, w }) => Math.hypot(x, y, z, w) > 0.5, "must be a unit quaternion")
  .transform(({ x, y, z, w }) => {
    const length = Math.hypot(x, y, z, w);
    return { x: x / length, y: y / length, z: z / length, w: w / length };
  });
const placement = z.object({ position: vector, orientation: quaternion });

/** Odometry, a PoseStamped or a PoseWithCovarianceStamped. */
export const poseMessageSchema: z.ZodType<FramedPlacement> = z.object({
  header,
  child_frame_id: frameId,
  pose: z.union([placement, z.object({ pose: placement }).transform(({ pose }) => pose)]),
}).transform(({ header, child_frame_id, pose }) => ({
  ...pose,
  frame: header.frame_id,
  child: child_frame_id,
  stamp: header.stamp,
}));

const transformSchema = z.object({
  header,
  child_frame_id: frameId,
  transform: z.object({ translation: vector, rotation: quaternion }),
});

/** The valid transforms of a TFMessage. */
export function transformsOf(message: unknown): Transform[] {
  const { data } = z.object({ transforms: z.array(z.unknown()) }).safeParse(message);
  return (data?.transforms ?? []).flatMap((one) => transformSchema.safeParse(one).data ?? [])
    .map(({ header, child_frame_id, transform }) => ({
      frame: header.frame_id,
      child: child_frame_id,
      stamp: header.stamp,
      position: transform.translation,
      orientation: transform.rotation,
    }));
}

export function stampS({ sec, secs, nsec, nsecs, nanosec }: Stamp = {}): number {
  return (sec ?? secs ?? 0) + (nsec ?? nsecs ?? nanosec ?? 0) / 1e9;
}

/** A placement as seen from above. */
export function planarPose({ position, orientation: { x, y, z, w } }: Placement): Pose {
  return { x: position.x, y: position.y, yawRad: Math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z) };
}

export function placementOf({ x, y, yawRad }: Pose): Placement {
  return { position: { x, y, z: 0 }, orientation: { x: 0, y: 0, z: Math.sin(yawRad / 2), w: Math.cos(yawRad / 2) } };
}
