import { RAD_PER_DEG } from "../geometry/mod.ts";

/** A pinhole camera on the robot, with square pixels. It looks straight ahead. */
export interface CameraSpec {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** The angle from the frame's left edge to its right. */
  readonly fieldRad: number;
  /** `[ahead, left, up]` from the floor under the robot's centre, in metres. */
  readonly mount: readonly [number, number, number];
  /** Positive looks up. */
  readonly pitchRad: number;
}

/** As in Habitat's ObjectNav. */
export const DEFAULT_CAMERA: CameraSpec = Object.freeze({
  width: 640,
  height: 480,
  fieldRad: 79 * RAD_PER_DEG,
  mount: Object.freeze([0, 0, 0.88] as const),
  pitchRad: 0,
});

export function cameraSpecOf({ robot }: { readonly robot: { readonly camera?: CameraSpec } }): CameraSpec {
  return robot.camera ?? DEFAULT_CAMERA;
}

export const MAX_FRAME_SIDE = 4096;

/** The distance from the pinhole to the frame, in pixels. */
export function focalPx({ width, fieldRad }: Pick<CameraSpec, "width" | "fieldRad">): number {
  return width / 2 / Math.tan(fieldRad / 2);
}
