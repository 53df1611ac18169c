import { between, distanceM, type Point } from "../geometry/mod.ts";
import { lightOn } from "./light.ts";
import type { MeshBuilder, Rgb, Vector } from "./mesh.ts";

export type Side = readonly [from: Point, to: Point];

/** Trim lies this far off its wall for each layer, which is too little for depth to disagree with the lidar. */
const LAYER_M = 0.0004;
const TONE_RAD_PER_M = 2.3;

/** A point some way along a side, and some way out from it. */
export function pointBeside([from, to]: Side, alongM: number, outM = 0): Point {
  const lengthM = distanceM(from, to);
  const [x, y] = alongM === lengthM ? to : between(from, to, alongM / lengthM);
  return [x + outM * (to[1] - from[1]) / lengthM, y + outM * (from[0] - to[0]) / lengthM];
}

/** A side as an upright surface to draw on, in metres along it and up. */
export class Surface {
  readonly lengthM: number;
  readonly light: number;
  /** From -1 to 1, and the same for all sides in a line. It lets a wall's edge show against a parallel wall behind it. */
  readonly tone: number;
  readonly #side: Side;
  readonly #mesh: MeshBuilder;

  constructor(mesh: MeshBuilder, side: Side) {
    const [from, to] = side;
    this.#mesh = mesh;
    this.#side = side;
    this.lengthM = distanceM(from, to);
    const nx = (to[1] - from[1]) / this.lengthM;
    const ny = (from[0] - to[0]) / this.lengthM;
    this.light = lightOn(nx, ny, 0);
    this.tone = Math.sin(TONE_RAD_PER_M * (nx * from[0] + ny * from[1]));
  }

  pointAt(alongM: number, outM = 0): Point {
    return pointBeside(this.#side, alongM, outM);
  }

  /** A convex patch, whose corners run anticlockwise. */
  patch(corners: readonly Point[], color: Rgb, shades: readonly number[] | number, layer = 0): void {
    const points = corners.map(([alongM, upM]): Vector => {
      const [x, y] = this.pointAt(alongM, layer * LAYER_M);
      return [x, y, upM];
    });
    this.#mesh.polygon(points, shades, { color });
  }

  /** `shades` are for its two lower corners, and then its two upper ones from the far end. */
  rectangle(
    [fromM, toM]: Point,
    [lowM, highM]: Point,
    color: Rgb,
    shades: readonly number[] | number,
    layer = 0,
  ): void {
    this.patch([[fromM, lowM], [toM, lowM], [toM, highM], [fromM, highM]], color, shades, layer);
  }
}
