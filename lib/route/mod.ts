/** Global path planning: exact shortest paths for a disc, and a grid planner that prefers clearance. */

import type { CollisionGeometry, GoalRegion } from "../geometry/mod.ts";
import { DistanceField } from "./distance_field.ts";
import { Roadmap } from "./roadmap.ts";

export { ClearancePlanner } from "./clearance_route.ts";
export type { DistanceField };
export { addPathClearance, extendIntoGoal, pushFromObstacles } from "./adjust_path.ts";

const roadmaps = new WeakMap<CollisionGeometry, Map<number, Roadmap>>();
const fields = new WeakMap<GoalRegion, Map<Roadmap, DistanceField>>();

function roadmapOf(solids: CollisionGeometry, radiusM: number): Roadmap {
  return roadmaps.getOrInsertComputed(solids, () => new Map())
    .getOrInsertComputed(radiusM, () => new Roadmap(solids, radiusM));
}

/** The walkable distances through a region and on from there, where `onwardM` says how far it is from each point. */
export function onwardField(
  solids: CollisionGeometry,
  radiusM: number,
  region: GoalRegion,
  onwardM: (x: number, y: number) => number,
): DistanceField {
  return new DistanceField(roadmapOf(solids, radiusM), region, onwardM);
}

/** The walkable distances of a disc to a region, built once and then shared by planning, driving and grading. */
export function distanceField(solids: CollisionGeometry, radiusM: number, region: GoalRegion): DistanceField {
  const roadmap = roadmapOf(solids, radiusM);
  return fields.getOrInsertComputed(region, () => new Map())
    .getOrInsertComputed(roadmap, () => new DistanceField(roadmap, region));
}
