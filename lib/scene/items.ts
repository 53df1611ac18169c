import { insideTest, type Point } from "../geometry/mod.ts";
import type { Obstacle, Room, Scene } from "./types.ts";

const remainingObstacles = new WeakMap<readonly Obstacle[], readonly Obstacle[]>();
const remainingScenes = new WeakMap<Scene, Scene>();

/** The scene without the obstacles that are the shapes of its items, which would show where they are. */
export function withoutItemShapes(scene: Scene): Scene {
  const { obstacles, items = [] } = scene;
  const remaining = remainingObstacles.getOrInsertComputed(obstacles, () => {
    const itemIds = new Set(items.map(({ id }) => id));
    return Object.freeze(obstacles.filter(({ id }) => !itemIds.has(id)));
  });
  if (remaining.length === obstacles.length) return scene;
  return remainingScenes.getOrInsertComputed(scene, () => Object.freeze({ ...scene, obstacles: remaining }));
}

/** The first of a scene's rooms that holds a point `[x, y]`, if any does. */
export function roomAt({ rooms = [] }: Scene, [x, y]: Point): Room | undefined {
  return rooms.find(({ points }) => insideTest({ shape: "polygon", points })(x, y));
}
