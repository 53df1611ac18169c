import type { Point } from "../geometry/mod.ts";
import { badInput, quote, suggest } from "../input/mod.ts";
import { labelOf, type Obstacle, type Scene, type Target } from "../scene/mod.ts";

/** Regions and distance fields are kept by their target, so each point keeps one. */
const pointTargets = new WeakMap<Point, Obstacle>();

/** The obstacle that a target names; for a point, a disc of no size. */
export function obstacleOf(scene: Scene, target: Target): Obstacle {
  if ("point" in target) {
    const disc = { shape: "circle", center: Object.freeze(target.point), radiusM: 0 } as const;
    return pointTargets.getOrInsert(
      target.point,
      Object.freeze({ id: "(goal)", kind: "object", label: "goal point", ...disc }),
    );
  }
  const obstacle = scene.obstacles.find(({ id }) => id === target.object);
  if (obstacle && obstacle.shape !== "grid") return obstacle;
  const hint = obstacle ? "it is a grid" : suggest(target.object, scene.obstacles.map(({ id }) => id));
  throw badInput(new RangeError(`a target must be the id of an object: got ${quote(target.object)}; ${hint}`));
}

/** A target in words, such as "the sofa" or "(2, 3.5)". */
export function nameOfTarget(scene: Scene, target: Target): string {
  return "point" in target ? `(${target.point.join(", ")})` : `the ${labelOf(obstacleOf(scene, target))}`;
}
