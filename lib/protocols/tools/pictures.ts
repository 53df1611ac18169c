import type { Frame } from "../../agent/mod.ts";
import { toPicture } from "../../control/mod.ts";
import { distanceM, hitPoints, type Point, RAD_PER_DEG, round, toBody, toWorld } from "../../geometry/mod.ts";
import { DepthPoints, SIGHT_M, type Sighting } from "../../planning/mod.ts";
import { metres, pointText, poseText } from "./situation.ts";
import type { Picture, View } from "./view.ts";

/** The most pictures that a model may be shown at once, and so the most that it can point at. */
export const MAX_PICTURES = 20;
const SKY_M = 1000;
/** The shares of a picture's width at which the free distance is given. */
const ACROSS = [0.1, 0.3, 0.5, 0.7, 0.9];
/** What lies this near to a line of sight ends it. */
const LINE_HALF_WIDTH_M = 0.1;

/** What a picture shows at some point of it. */
export interface Spot {
  readonly point: Point;
  readonly heightM: number;
}

/** How far the floor is free in some directions. The lidar adds what is too near and low for the camera. */
function freeLines({ pose, scan }: View, camera: Frame, { eye, obstacles: seen }: Sighting): string[] {
  const obstacles = [...hitPoints(scan, pose).filter((hit) => hit !== undefined), ...seen];
  return ACROSS.map((share) => {
    const bearingRad = Math.atan((1 - 2 * share) * Math.tan(camera.fieldRad / 2));
    const line = { x: eye[0], y: eye[1], yawRad: pose.yawRad + bearingRad };
    const freeM = obstacles
      .map((point) => toBody(line, point))
      .filter(([aheadM, leftM]) => aheadM > 0 && Math.abs(leftM) < LINE_HALF_WIDTH_M)
      .reduce((nearestM, [aheadM]) => Math.min(nearestM, aheadM), SIGHT_M);
    const length = freeM < SIGHT_M ? `${metres(freeM)} away, at` : `none within ${metres(freeM)}, as far as`;
    const turnDeg = round(bearingRad / RAD_PER_DEG, 0);
    return `x ${share} (turnDeg ${turnDeg}): ${length} ${pointText(toWorld(line, [freeM, 0]))}`;
  });
}

/** Numbers an episode's pictures from 1, and keeps the depth of the latest, so that a model can point at them. */
export class Pictures {
  readonly #depths = new Map<number, DepthPoints>();
  #count = 0;

  /** The picture, and what a model needs to aim by it. */
  take(view: View, sighting: Sighting): { text: string; picture: Picture } {
    const camera = view.camera!;
    this.#count++;
    this.#depths.set(this.#count, new DepthPoints(camera, view.pose, SKY_M));
    this.#depths.delete(this.#count - MAX_PICTURES);
    const text = [
      `The robot took picture ${this.#count}. The first obstacle at each x of it, from 0 (left) to 1 (right):`,
      ...freeLines(view, camera, sighting),
    ].join("\n");
    const caption = `Picture ${this.#count}, from ${poseText(view.pose)}`;
    return { text, picture: { caption, png: toPicture(camera) } };
  }

  has(picture: number): boolean {
    return this.#depths.has(picture);
  }

  /** `across` and `down` are shares of the picture, from its top left. Undefined for the open sky. */
  spotAt(picture: number, across: number, down: number): Spot | undefined {
    const { columns, rows, x, y, z, eye } = this.#depths.get(picture)!;
    const indexOf = (share: number, count: number): number => Math.min(count - 1, Math.floor(share * count));
    const at = indexOf(down, rows) * columns + indexOf(across, columns);
    const point: Point = [x[at], y[at]];
    return distanceM(eye, point) < SKY_M / 2 ? { point, heightM: z[at] } : undefined;
  }
}
