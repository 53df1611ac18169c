import { boundsOf, norm } from "../geometry/mod.ts";
import { type Case, isFurniture, layoutOf, type Obstacle, pieceIdOf, type Scene } from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";

/** A detour is at least this much longer than the straight line, by both measures. */
const DETOUR_RATIO = 1.3;
const DETOUR_EXTRA_M = 1;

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

/** `easy`, `medium` or `hard` by dimos's thresholds, and `detour` where the way is well off the straight line. */
export function difficultyTags(scene: Scene, testCase: Case, shortestM: number): string[] {
  const { regions: [region], targets: [target] } = taskOf(scene, testCase);
  const straightM = region.rangeM(testCase.start[0], testCase.start[1]);
  const geodesicM = shortestM + testCase.arrivalM;
  const ratio = geodesicM / straightM;
  const gap = "object" in testCase.goal ? gapM(scene, target) : Infinity;
  const isEasy = gap >= 0.4 && shortestM <= 8 && ratio <= 1.4;
  const isHard = gap <= 0.15 || shortestM >= 10 || ratio >= 1.8;
  const level = isEasy ? "easy" : isHard ? "hard" : "medium";
  return ratio >= DETOUR_RATIO && geodesicM - straightM >= DETOUR_EXTRA_M ? [level, "detour"] : [level];
}
