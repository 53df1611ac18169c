import { boundsOf, type GoalRegion } from "../geometry/mod.ts";
import type { Layout } from "./layout.ts";
import type { Obstacle } from "./types.ts";

const MIN_FURNITURE_M = 0.4;
/** The widest gap between two pieces that stand beside each other. */
export const BESIDE_M = 0.5;
/** What begins higher than this hangs on a wall, or stands on something else. */
const FLOOR_M = 0.2;

/** Whether an obstacle is big enough to be a piece of furniture, as dimos has it. */
export function isFurniture(obstacle: Obstacle): boolean {
  if (obstacle.kind === "wall" || obstacle.shape === "grid") return false;
  const [minX, minY, maxX, maxY] = boundsOf(obstacle);
  const [bottomM, topM] = obstacle.z ?? [0, 1];
  return Math.max(maxX - minX, maxY - minY) >= MIN_FURNITURE_M && topM - bottomM >= 0.2;
}

export function isOnFloor({ z }: Obstacle): boolean {
  return (z?.[0] ?? 0) <= FLOOR_M;
}

/** It may overstate the gap between turned pieces, which loses a clue but never makes a false one. */
function isBeside(one: GoalRegion, other: GoalRegion): boolean {
  const [minX, minY, maxX, maxY] = one.bounds;
  if (other.bounds[0] > maxX || other.bounds[1] > maxY || other.bounds[2] < minX || other.bounds[3] < minY) {
    return false;
  }
  const ownEdge = one.nearestPoint(...other.center);
  return one.contains(...other.nearestPoint(...ownEdge));
}

/** Those of `others` that stand on the floor beside a piece, with no wall between. */
export function furnitureBeside(layout: Layout, piece: Obstacle, others: readonly Obstacle[]): Obstacle[] {
  const around = (obstacle: Obstacle): GoalRegion => layout.regionAround(obstacle, BESIDE_M);
  return others.filter((other) =>
    other.label !== piece.label && isFurniture(other) && isOnFloor(other) && isBeside(around(piece), around(other))
  );
}
