import { CollisionGeometry, distanceM, type Point, type Pose, type Shape, toWorld } from "../../geometry/mod.ts";
import type { Rollout } from "../../control/costmap/scorer.ts";

/** Hits of neighbouring beams this near to each other are one surface. */
const JOIN_M = 0.4;

/** What the lidar hit, as points and the lines between them. Unseen space counts as free. */
export function surfacesFromHits(hits: readonly (Point | undefined)[]): CollisionGeometry {
  const chains: Point[][] = [];
  hits.forEach((hit, beam) => {
    const last = hits[beam - 1];
    if (hit && last && distanceM(last, hit) < JOIN_M) chains.at(-1)!.push(hit);
    else if (hit) chains.push([hit, hit]);
  });
  return new CollisionGeometry(chains.map((points): Shape => ({ shape: "polyline", points })));
}

/** The origin of the robot's own frame. */
export const ORIGIN: Pose = { x: 0, y: 0, yawRad: 0 };

/**
 * With `simulation` and `image`, `typesafe_costmap` offers a command only if its path, for the hold or the latency if
 * that is longer, keeps `clearanceM` from the map's obstacles and the lidar's hits. Hits under {@link JOIN_M} m apart
 * are joined. A robot that is already nearer need only get no nearer, so it can always leave.
 *
 * @reference Bundled agents
 */
export function isSafe({ poses }: Rollout, from: Pose, solids: CollisionGeometry, minDistanceM: number): boolean {
  const leastM = solids.outlineDistanceM(from.x, from.y, minDistanceM) - 1e-9;
  const points = [ORIGIN, ...poses].map(({ x, y }) => toWorld(from, [x, y]));
  return points.every((point, i) => i === 0 || solids.isClear(...points[i - 1], ...point, leastM));
}
