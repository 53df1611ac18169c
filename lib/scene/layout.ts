import { borderOf, CollisionGeometry, GoalRegion, type Shape } from "../geometry/mod.ts";
import { BOUNDS_ID, deepFreeze } from "./parse.ts";
import type { Case, Obstacle, Scene } from "./types.ts";

export const BODY_BOTTOM_M = 0.1;
export const BODY_TOP_M = 0.9;

/** Whether an obstacle reaches into the heights that the robot's body takes up. */
export function blocksBody({ z }: Pick<Obstacle, "z">): boolean {
  return z === undefined || (z[1] > BODY_BOTTOM_M && z[0] < BODY_TOP_M);
}

export function labelOf({ label, kind, id }: Obstacle): string {
  return label || (kind === "wall" ? "wall" : id);
}

/** Static obstacles, indexed. */
export class Layout {
  /** Every obstacle, with solid bounds as one more wall. */
  readonly map: readonly Obstacle[];
  /** Those in the robot's way, in the order of `solids`. */
  readonly blocking: readonly Obstacle[];
  readonly solids: CollisionGeometry;
  readonly walls: CollisionGeometry;
  readonly #regions = new WeakMap<Shape, Map<number, GoalRegion>>();

  constructor(map: readonly Obstacle[]) {
    this.map = map;
    this.blocking = map.filter(blocksBody);
    this.solids = new CollisionGeometry(this.blocking);
    this.walls = new CollisionGeometry(this.blocking.filter(({ kind }) => kind === "wall"));
  }

  regionAround(target: Shape, arrivalM: number): GoalRegion {
    return this.#regions.getOrInsertComputed(target, () => new Map()).getOrInsertComputed(arrivalM, () => {
      const isWall = this.walls.shapes.includes(target);
      const walls = isWall ? new CollisionGeometry(this.walls.shapes.filter((wall) => wall !== target)) : this.walls;
      return new GoalRegion(target, arrivalM, walls);
    });
  }
}

const layouts = new WeakMap<readonly Obstacle[], Layout>();
const maps = new WeakMap<readonly Obstacle[], readonly Obstacle[]>();

/** The layout of an agent's `map` channel, built once. */
export function layoutOfMap(map: readonly Obstacle[]): Layout {
  return layouts.getOrInsertComputed(map, () => new Layout(map));
}

/** The layout of a scene, built once for each list of obstacles, which a checked scene shares with no other floor. */
export function layoutOf({ obstacles, bounds, openBounds }: Scene): Layout {
  const map = maps.getOrInsertComputed(obstacles, () => {
    const border: Obstacle = deepFreeze({ id: BOUNDS_ID, kind: "wall", ...borderOf(bounds) });
    return openBounds ? obstacles : Object.freeze([...obstacles, border]);
  });
  return layoutOfMap(map);
}

/** A case's own tags with its scene's. */
export function tagsOf(scene: Scene, testCase: Case): string[] {
  return [...new Set([...scene.tags, ...testCase.tags])];
}
