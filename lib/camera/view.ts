import type { Pose } from "../geometry/mod.ts";
import { type CameraSpec, focalPx } from "./spec.ts";

/** Nothing nearer than this is drawn. */
export const NEAR_M = 0.005;

/** Where a camera is and how it is turned. Its right is level, as it never rolls. */
export class View {
  readonly width: number;
  readonly height: number;
  readonly focalPx: number;
  readonly cosPitch: number;
  readonly sinPitch: number;
  readonly #mount: CameraSpec["mount"];
  x = 0.5;
  y = 0.5;
  z = 0.5;
  cosYaw = 0.5;
  sinYaw = 0.5;

  constructor(spec: CameraSpec) {
    this.width = spec.width | 0;
    this.height = spec.height | 0;
    this.focalPx = focalPx(spec);
    this.cosPitch = Math.cos(spec.pitchRad);
    this.sinPitch = Math.sin(spec.pitchRad);
    this.#mount = spec.mount;
  }

  /** How far a row's rays go down for each metre ahead. */
  dropAt(row: number): number {
    return (row - (this.height - 1) / 2) / this.focalPx * this.cosPitch - this.sinPitch;
  }

  /** Puts it on a robot at a pose. */
  place({ x, y, yawRad }: Pose): void {
    const [aheadM, leftM, upM] = this.#mount;
    this.cosYaw = Math.cos(yawRad);
    this.sinYaw = Math.sin(yawRad);
    this.x = x + aheadM * this.cosYaw - leftM * this.sinYaw;
    this.y = y + aheadM * this.sinYaw + leftM * this.cosYaw;
    this.z = upM;
  }

  /** Makes it another view as something sees it that stands at a point, and has turned its +x to face that view. */
  placeBefore(world: View, x: number, y: number): void {
    const rangeM = Math.sqrt((world.x - x) ** 2 + (world.y - y) ** 2);
    const cos = rangeM > 0 ? (world.x - x) / rangeM : 1;
    const sin = rangeM > 0 ? (world.y - y) / rangeM : 0;
    this.x = rangeM;
    this.y = 0;
    this.z = world.z;
    this.cosYaw = world.cosYaw * cos + world.sinYaw * sin;
    this.sinYaw = world.sinYaw * cos - world.cosYaw * sin;
  }
}
