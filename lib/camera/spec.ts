import { RAD_PER_DEG } from "../geometry/mod.ts";

/**
 * A robot's `camera` is a pinhole with square pixels that looks straight ahead. The defaults are those of Habitat's
 * ObjectNav.
 *
 * @reference Camera
 */
export interface CameraSpec {
  /** In pixels: {@link DEFAULT_CAMERA.width} by default, and at most {@link MAX_FRAME_SIDE}. */
  readonly width: number;
  /** In pixels: {@link DEFAULT_CAMERA.height} by default, and at most {@link MAX_FRAME_SIDE}. */
  readonly height: number;
  /** The angle from the frame's left edge to its right; {@link DEFAULT_CAMERA.fieldRad} by default. */
  readonly fieldRad: number;
  /**
   * `[ahead, left, up]` from the floor under the robot's centre, in metres; {@link DEFAULT_CAMERA.mount} by default.
   */
  readonly mount: readonly [number, number, number];
  /** Positive looks up; level by default. */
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
