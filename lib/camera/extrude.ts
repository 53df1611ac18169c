import { forEachEdge, type Point, type Shape, TURN_RAD } from "../geometry/mod.ts";
import { lightAtHeight, lightOn } from "./light.ts";
import type { MeshBuilder, Rgb, Vector } from "./mesh.ts";
import { slabsOf } from "./slabs.ts";

export type Side = readonly [from: Point, to: Point];

/** A circle's sides stay this near to it. */
const CHORD_GAP_M = 0.002;

/** A shape's outline, with its inside on the left of each side. A line has no inside, and so a side each way. */
export function sidesOf(shape: Shape): Side[] {
  if (shape.shape === "circle") {
    const { center: [x, y], radiusM } = shape;
    const count = Math.min(256, Math.max(8, Math.ceil(Math.PI * Math.sqrt(radiusM / (2 * CHORD_GAP_M)))));
    const at = (i: number): Point => {
      const rad = i % count * TURN_RAD / count;
      return [x + radiusM * Math.cos(rad), y + radiusM * Math.sin(rad)];
    };
    return Array.from({ length: count }, (_, i) => [at(i), at(i + 1)]);
  }
  const sides: Side[] = [];
  forEachEdge(shape, (ax, ay, bx, by) => {
    if (ax === bx && ay === by) return;
    sides.push([[ax, ay], [bx, by]]);
    if (shape.shape === "polyline") sides.push([[bx, by], [ax, ay]]);
  });
  return sides;
}

/** The corners of an upright face over a side: its two lower ones, and then its two upper ones. */
export function uprightOn([from, to]: Side, bottomM: number, topM: number): Vector[] {
  return [[...from, bottomM], [...to, bottomM], [...to, topM], [...from, topM]];
}

export function lightOnSide([from, to]: Side): number {
  const lengthM = Math.hypot(to[0] - from[0], to[1] - from[1]);
  return lightOn((to[1] - from[1]) / lengthM, (from[0] - to[0]) / lengthM, 0);
}

/** Closes an outline above, and below unless it stands on the floor. */
export function addLids(
  mesh: MeshBuilder,
  owner: number,
  sides: readonly Side[],
  [bottomM, topM]: readonly [number, number],
  color: Rgb,
): void {
  for (const slab of slabsOf(sides)) {
    mesh.polygon(slab.map(([x, y]) => [x, y, topM]), lightOn(0, 0, 1), { color });
    if (bottomM > 0) mesh.polygon(slab.toReversed().map(([x, y]) => [x, y, bottomM]), lightOn(0, 0, -1), { color });
    mesh.endPart(owner);
  }
}

/** Raises an outline's sides in one plain colour. */
export function addSides(
  mesh: MeshBuilder,
  owner: number,
  sides: readonly Side[],
  [bottomM, topM]: readonly [number, number],
  color: Rgb,
): void {
  for (const side of sides) {
    const corners = uprightOn(side, bottomM, topM);
    mesh.polygon(corners, corners.map(([, , z]) => lightOnSide(side) * lightAtHeight(z)), { color });
    mesh.endPart(owner, bottomM <= 0 ? side : undefined);
  }
}
