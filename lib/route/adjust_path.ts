import { between, type CollisionGeometry, distanceM, type GoalRegion, Path, type Point } from "../geometry/mod.ts";

const SPACING_M = 0.04;
/** A shortest path ends on the goal region's border, where the least error would leave the robot outside. */
const GOAL_EXTENSION_M = 0.03;

/** Moves a point away from the nearest obstacle, up to `clearanceM`, as far as other obstacles allow. */
export function pushFromObstacles(point: Point, solids: CollisionGeometry, clearanceM: number): Point {
  const nearest = solids.nearest(...point, clearanceM);
  let best = point;
  let bestM = nearest?.distanceM ?? clearanceM;
  for (let shiftM = clearanceM - bestM; nearest && shiftM > 1e-4; shiftM /= 1.5) {
    const shifted = between(nearest.point, point, 1 + shiftM / nearest.distanceM);
    const shiftedM = solids.outlineDistanceM(...shifted, clearanceM);
    if (shiftedM > bestM) {
      best = shifted;
      bestM = shiftedM;
    }
    if (shiftedM >= nearest.distanceM + shiftM - 1e-9) break;
  }
  return best;
}

/** Pushes every point of a path away from obstacles, except its end. */
export function addPathClearance(path: Path, solids: CollisionGeometry, clearanceM: number): Path {
  const points: Point[] = [];
  for (let alongM = 0; alongM < path.lengthM; alongM += SPACING_M) {
    points.push(pushFromObstacles(path.at(alongM), solids, clearanceM));
  }
  return new Path([...points, path.at(Infinity)]);
}

/** Carries a path a little way into its goal region where there is room, since a real robot ignores tiny commands. */
export function extendIntoGoal(path: Path, region: GoalRegion, solids: CollisionGeometry, radiusM: number): Path {
  const end = path.at(Infinity);
  const target = region.nearestPoint(...end);
  const deeper = between(end, target, Math.min(0.5, GOAL_EXTENSION_M / distanceM(end, target)));
  return solids.isClear(...end, ...deeper, radiusM + GOAL_EXTENSION_M / 10) && region.contains(...deeper)
    ? new Path([...path.points, deeper])
    : path;
}
