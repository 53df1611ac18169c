import { boundsOf, norm } from "../geometry/mod.ts";
import { type Case, isFurniture, layoutOf, type Obstacle, pieceIdOf, type Scene } from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";

/** A detour is at least this much longer than the straight line, by both measures. */
const DETOUR_RATIO = 1.3;
const DETOUR_EXTRA_M = 1;
const EASY = { gapM: 0.4, routeM: 8, ratio: 1.4 };
const HARD = { gapM: 0.15, routeM: 10, ratio: 1.8 };

/** The least distance between a target's bounds and those of other furniture. */
function gapM(scene: Scene, target: Obstacle): number {
  const [minX, minY, maxX, maxY] = boundsOf(target);
  const others = layoutOf(scene).blocking.filter((other) => other !== target && pieceIdOf(other.id) !== target.id);
  return others.filter(isFurniture).map(boundsOf).reduce(
    (leastM, other) =>
      Math.min(
        leastM,
        norm(Math.max(other[0] - maxX, minX - other[2], 0), Math.max(other[1] - maxY, minY - other[3], 0)),
      ),
    Infinity,
  );
}

/**
 * A case is tagged by its route (the shortest path's length), its ratio (the walking distance to the target's edge over
 * the straight one) and its gap (from the target to other furniture). The difficulties are those of dimos.
 *
 * - `easy` has gap ≥ {@link EASY.gapM} m, route ≤ {@link EASY.routeM} m and ratio ≤ {@link EASY.ratio}.
 * - Otherwise, `hard` has gap ≤ {@link HARD.gapM} m, route ≥ {@link HARD.routeM} m or ratio ≥ {@link HARD.ratio}, and
 *   the rest are `medium`.
 * - `detour` has ratio ≥ {@link DETOUR_RATIO}, and is at least {@link DETOUR_EXTRA_M} m longer than the straight line.
 *
 * @reference Generated cases
 */
export function difficultyTags(scene: Scene, testCase: Case, shortestM: number): string[] {
  const { regions: [region], targets: [target] } = taskOf(scene, testCase);
  const straightM = region.rangeM(testCase.start[0], testCase.start[1]);
  const geodesicM = shortestM + testCase.arrivalM;
  const ratio = geodesicM / straightM;
  const gap = "object" in testCase.goal ? gapM(scene, target) : Infinity;
  const isEasy = gap >= EASY.gapM && shortestM <= EASY.routeM && ratio <= EASY.ratio;
  const isHard = gap <= HARD.gapM || shortestM >= HARD.routeM || ratio >= HARD.ratio;
  const level = isEasy ? "easy" : isHard ? "hard" : "medium";
  return ratio >= DETOUR_RATIO && geodesicM - straightM >= DETOUR_EXTRA_M ? [level, "detour"] : [level];
}
