import { z } from "zod";
import { type Box, centerOf, distanceM, insideTest, type Point, type PoseTuple, round } from "../geometry/mod.ts";
import { listOf, quote, refuse, validate } from "../input/mod.ts";
import { layoutOf, type ObstacleFacts, parseScene, type Scene, SCENE_LIMITS, slug, uniqueNames } from "../scene/mod.ts";
import { taskOf } from "../task/mod.ts";
import { idFromPath, type Imported, roundM } from "./imported.ts";
import { shortLabel } from "./labels.ts";
import { isNamedWall } from "./wall_names.ts";

const STARTS_PER_SIDE = 24;
/** A start with this much room beside the body beats any without. */
const START_CLEARANCE_M = 0.25;

const point = z.tuple([z.number(), z.number()]);
const pose = z.array(z.number()).min(2).max(3);
const box = z.object({ label: z.string(), min_xy: point, max_xy: point }).refine(
  ({ min_xy, max_xy }) => min_xy[0] <= max_xy[0] && min_xy[1] <= max_xy[1],
  { path: ["max_xy"], error: 'must be at least "min_xy"' },
);
const fileSchema = z.object({
  goal: z.object({ label: z.string().default("goal"), xy: point }),
  room_bounds: z.tuple([z.number(), z.number(), z.number(), z.number()])
    .refine(([minX, minY, maxX, maxY]) => minX < maxX && minY < maxY, "must be [min x, min y, max x, max y]"),
  obstacles: listOf(box, SCENE_LIMITS.obstacles),
  start: pose.nullish(),
  robot_xy: pose.nullish(),
});

function toObstacle(given: z.infer<typeof box>, unique: (name: string) => string): ObstacleFacts & Box {
  const { min_xy: [minX, minY], max_xy: [maxX, maxY] } = given;
  const label = shortLabel(given.label);
  const shape: Box = {
    shape: "box",
    center: [roundM((minX + maxX) / 2), roundM((minY + maxY) / 2)],
    size: [roundM(maxX - minX), roundM(maxY - minY)],
  };
  return {
    id: unique(slug(label, "object")),
    ...(isNamedWall([given.label], shape) ? { kind: "wall", label: "wall" } : { kind: "object", label }),
    ...shape,
  };
}

/** Of a lattice over the floor, the point with the longest walk to the goal of the scene's one case. */
function farthestStart(scene: Scene): Point | undefined {
  const { solids } = layoutOf(scene);
  const { radiusM } = scene.robot;
  const [minX, minY, maxX, maxY] = scene.bounds;
  const task = taskOf(scene, scene.cases[0]);
  const lattice = Array.from({ length: STARTS_PER_SIDE ** 2 }, (_, i): Point => [
    round(minX + (maxX - minX) * (i % STARTS_PER_SIDE + 0.5) / STARTS_PER_SIDE, 2),
    round(minY + (maxY - minY) * (Math.floor(i / STARTS_PER_SIDE) + 0.5) / STARTS_PER_SIDE, 2),
  ]);
  const starts = lattice
    .filter(([x, y]) => solids.ownerAt(x, y) < 0 && !solids.nearest(x, y, radiusM) && !task.legs[0].contains(x, y))
    .map((at) => ({
      at,
      geodesicM: task.shortestM(...at),
      isTight: !!solids.nearest(...at, radiusM + START_CLEARANCE_M),
    }))
    .filter(({ geodesicM }) => geodesicM < Infinity);
  return starts.sort((a, b) => Number(a.isTight) - Number(b.isTight) || b.geodesicM - a.geodesicM)[0]?.at;
}

/**
 * Reads dimos's early `goal`, `room_bounds` and `obstacles` JSON as a scene with one case. The boxes have no heights,
 * so all of them block. The target is the box that contains `goal.xy`, or else that point. The start is `start` or
 * `robot_xy`, as `[x, y]` or `[x, y, yawRad]`. Without either, it is the point of a {@link STARTS_PER_SIDE} ×
 * {@link STARTS_PER_SIDE} lattice with the longest walk to the goal.
 *
 * @reference Importing dimos and DimSim files
 */
export function importEarlyScene(data: unknown, path: string): Imported {
  const action = `import ${quote(path)}`;
  const file = validate(fileSchema, data, action);
  const unique = uniqueNames();
  const obstacles = file.obstacles.map((given) => toObstacle(given, unique));
  const { label, xy } = file.goal;
  // The goal is usually the centre of one of the boxes, and boxes overlap.
  const [target] = obstacles.filter((obstacle) => insideTest(obstacle)(...xy)).sort((a, b) =>
    Number(b.label === shortLabel(label)) - Number(a.label === shortLabel(label)) ||
    distanceM(centerOf(a), xy) - distanceM(centerOf(b), xy)
  );
  const sceneFrom = (start: PoseTuple): Scene =>
    parseScene({
      format: "naveval-scene/1",
      id: idFromPath(path),
      bounds: file.room_bounds,
      obstacles,
      cases: [{ id: slug(shortLabel(label), "goal"), start, goal: target ? { object: target.id } : { point: xy } }],
    }, path);
  const given = file.start ?? file.robot_xy;
  const start = given ?? farthestStart(sceneFrom([...xy, 0]));
  if (!start) {
    const reason = "no start was found that lies outside the goal region and has a way to it";
    refuse(action, `"start" must be given: ${reason}`);
  }
  return {
    scene: sceneFrom([start[0], start[1], given?.[2] ?? 0]),
    format: "early dimos scene",
    notes: [`Kept ${obstacles.length} boxes, and the goal as ${target ? `the box ${quote(target.id)}` : "a point"}`],
    warnings: given ? [] : [`The file has no start, so the case starts far from the goal, at [${start.join(", ")}]`],
  };
}
