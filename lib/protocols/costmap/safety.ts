import { distanceM, type Point, type Shape, Solids } from "../../geometry/mod.ts";
import type { Rollout } from "./scorer.ts";

/** Hits of neighbouring beams this near to each other are one surface. */
const JOIN_M = 0.4;

/** What the lidar hit, as points and the lines between them. Unseen space counts as free. */
export function surfaces(hits: readonly (Point | undefined)[]): Solids {
  const chains: Point[][] = [];
  hits.forEach((hit, beam) => {
    const last = hits[beam - 1];
    if (hit && last && distanceM(last, hit) < JOIN_M) chains.at(-1)!.push(hit);
    else if (hit) chains.push([hit, hit]);
  });
  return new Solids(chains.map((points): Shape => ({ shape: "polyline", points })));
}

/** Whether a rollout keeps its clearance. A robot that is already nearer need only get no nearer, so it can always leave. */
export function isSafe({ poses }: Rollout, seen: Solids, radiusM: number, clearanceM: number): boolean {
  const leastM = seen.outlineDistanceM(0, 0, radiusM + clearanceM) - 1e-9;
  return poses.every(({ x, y }, i) => seen.isClear(poses[i - 1]?.x ?? 0, poses[i - 1]?.y ?? 0, x, y, leastM));
}
