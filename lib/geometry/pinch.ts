import type { CollisionGeometry } from "./collision.ts";
import { EDGE_STRIDE, fractionAlongEdge } from "./edges.ts";
import { between, distanceM, type Point } from "./frames.ts";

/**
 * Touching counts as contact, so a disc needs this much room on each side to pass through a gap. That holds for the
 * simulator and the shortest path alike.
 *
 * @reference Simulator
 */
export const CLEARANCE_M = 1e-4;

/** The shape at one side of a gap that a move goes through, if that gap is too narrow for a disc to pass. */
export function pinchOn(
  { edges, index, owners }: CollisionGeometry,
  from: Point,
  to: Point,
  radiusM: number,
): number | undefined {
  const move = Float64Array.of(...from, ...to, 0);
  const neededM = radiusM + CLEARANCE_M;
  const near = index.found.subarray(0, index.around(...between(from, to, 0.5), distanceM(from, to) / 2 + 2 * neededM));
  const nearestOn = (line: Float64Array, at: number, [x, y]: Point): Point =>
    between([line[at], line[at + 1]], [line[at + 2], line[at + 3]], fractionAlongEdge(line, at, x, y));
  const isLeftOf = (a: Point, b: Point, [x, y]: Point): boolean =>
    (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]);
  // A gap is narrowest at a corner of one of its sides.
  for (const edge of near) {
    const at = edge * EDGE_STRIDE;
    for (const end of [at, at + 2]) {
      const corner: Point = [edges[end], edges[end + 1]];
      if (distanceM(corner, nearestOn(move, 0, corner)) - edges[at + 4] > neededM + CLEARANCE_M) continue;
      for (const other of near) {
        const across = nearestOn(edges, other * EDGE_STRIDE, corner);
        const gapM = distanceM(corner, across) - edges[at + 4] - edges[other * EDGE_STRIDE + 4];
        const isNarrow = gapM < 2 * neededM && gapM > 2 * (radiusM - CLEARANCE_M);
        const isCrossed = isLeftOf(corner, across, from) !== isLeftOf(corner, across, to) &&
          isLeftOf(from, to, corner) !== isLeftOf(from, to, across);
        if (isNarrow && isCrossed) return owners[edge];
      }
    }
  }
  return undefined;
}
