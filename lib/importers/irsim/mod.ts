/** Imports an ir-sim world file as a scene. */

import { toPose } from "../../geometry/mod.ts";
import { quote, suggest, validate } from "../../input/mod.ts";
import { randomStream } from "../../random/mod.ts";
import { parseScene, SCENE_LIMITS, slug, uniqueNames } from "../../scene/mod.ts";
import { idFromPath, type Imported, type ImportOptions } from "../imported.ts";
import { behaviorOf, caseOf, moverOf, robotOf, startOf } from "./bodies.ts";
import { ImportLog } from "./import_log.ts";
import { mapOf } from "./map.ts";
import { objectsOf, type PlacedObject } from "./objects.ts";
import { type EntrySpec, fileSchema, KNOWN_KEYS, withLists, type WorldSpec } from "./schema.ts";
import { discRadiusM, outlinesOf, transformShape } from "./shapes.ts";

const MAP_ID = "map";

/** The obstacle entries as scene data. */
interface Contents {
  readonly obstacles: object[];
  readonly movers: object[];
  unobstructed: number;
  randomized: number;
}

const countOf = (entries: readonly EntrySpec[]): number => entries.reduce((sum, { number }) => sum + number, 0);

function isRandomized({ distribution }: EntrySpec, { shape }: PlacedObject): boolean {
  return distribution.name === "random" || [shape, ...shape.parts ?? []].some((part) => part.random_shape);
}

function contentsOf(
  entries: readonly EntrySpec[],
  otherRobots: readonly PlacedObject[],
  world: WorldSpec,
  seed: number,
  log: ImportLog,
): Contents {
  const contents: Contents = { obstacles: [], movers: [], unobstructed: 0, randomized: 0 };
  const { obstacles, movers } = contents;
  const unique = uniqueNames([MAP_ID]);
  const checkLimit = (what: "obstacles" | "movers" | "points", count: number, where: string): void => {
    if (count <= SCENE_LIMITS[what]) return;
    throw log.importError(`a scene may hold at most ${SCENE_LIMITS[what]} ${what}: ${where} passes that`);
  };
  let index = 0;
  let points = 0;
  checkLimit("obstacles", countOf(entries), `"obstacle", with ${countOf(entries)},`);
  for (const [i, entry] of entries.entries()) {
    const where = `obstacle[${i}]`;
    const random = randomStream(seed, "ir-sim", where);
    for (const object of objectsOf(entry, where, world, random, log)) {
      const fallback = `obstacle_${index}`;
      index++;
      const id = slug(object.name ?? "", fallback);
      const outlines = outlinesOf(object, random, log);
      for (const outline of outlines) points += "points" in outline ? outline.points.length : 1;
      checkLimit("points", points, where);
      contents.randomized += Number(isRandomized(entry, object));
      if (object.unobstructed) contents.unobstructed++;
      else if (behaviorOf(object)) {
        const radiusM = discRadiusM(outlines, where, log);
        movers.push({ id: unique(id), ...moverOf(object, radiusM, world.collision_mode, log) });
      } else {
        for (const outline of outlines) {
          const kind = outline.shape === "polyline" ? "wall" : "object";
          obstacles.push({ id: unique(id), kind, ...transformShape(outline, toPose(object.state)) });
        }
      }
      checkLimit("obstacles", obstacles.length, where);
      checkLimit("movers", movers.length, where);
    }
  }
  for (const [i, robot] of otherRobots.entries()) {
    const radiusM = discRadiusM(outlinesOf(robot, randomStream(seed, "ir-sim", "robot", i), log), robot.where, log);
    const id = unique(`robot_${i + 1}`);
    movers.push(
      behaviorOf(robot)
        ? { id, ...moverOf(robot, radiusM, world.collision_mode, log) }
        : { id, radiusM, start: startOf(robot) },
    );
  }
  return contents;
}

/**
 * Imports a world as ir-sim 2.10 reads it, with the same defaults. Its edge is no wall, and an `omni` robot never
 * turns. Static shapes become objects, and linestrings and the image map walls. An obstacle with kinematics and a
 * behaviour becomes a mover, and an `unobstructed` one is dropped. `--seed` fixes random positions and shapes, which
 * differ from ir-sim's and may cover the start or goal. These are approximated, each with a warning:
 *
 * - A mover, or a robot of several parts, becomes the disc about its origin that holds it. A robot of one outline keeps
 *   it as its footprint.
 * - Robots after the first become movers, and Ackermann movers become differential.
 * - `rvo` becomes ORCA, and other avoidance is dropped. Movers slide on contact, and pass through each other where they
 *   would freeze.
 * - The robot drives once to its last `goal`, and slides where it would pass through obstacles.
 * - `fmcw_lidar2d`, or several sensors, become one plain lidar. An `angle_range` from 2π to 6.3 is a full circle, where
 *   ir-sim wraps it to nearly nothing.
 * - Motion noise, initial `velocity`, `arrive_mode: state`, a robot's `static` or `unobstructed`, and unknown keys are
 *   ignored.
 *
 * It refuses a world with no robot, a robot with Ackermann steering or no kinematics, speed limits that exclude zero,
 * `perlin` maps, any other `angle_range` outside 0 to 2π, and a key that looks like a misspelling.
 *
 * @reference Importing ir-sim worlds
 */
export async function importIrsim(data: unknown, path: string, { seed = 0 }: ImportOptions = {}): Promise<Imported> {
  const log = new ImportLog(path);
  const file = validate(fileSchema, withLists(data, ["robot", "obstacle"]), `import ${quote(path)}`);
  const { world } = file;
  for (const key of Object.keys(file).filter((key) => !KNOWN_KEYS.file.includes(key))) {
    throw log.importError(`${quote(key)} is not a section of an ir-sim world: ${suggest(key, KNOWN_KEYS.file)}`);
  }
  log.warnOfUnknownKeys("world", "world", world);
  const robots = countOf(file.robot);
  if (robots === 0) throw log.importError("it must have a robot: it has no robot");
  if (robots > SCENE_LIMITS.movers) {
    throw log.importError(`it may have at most ${SCENE_LIMITS.movers} robots: it has ${robots}`);
  }
  if (robots > 1) {
    log.warn("world", `it has several robots (${robots}), so the first is driven and the others become movers`);
  }
  const entry = file.robot.find(({ number }) => number > 0)!;
  const random = randomStream(seed, "ir-sim", "robot");
  const [robotObject, ...otherRobots] = file.robot.flatMap((one) => [...objectsOf(one, "robot", world, random, log)]);
  const robot = robotOf(robotObject, outlinesOf(robotObject, random, log), log);
  const testCase = caseOf(robotObject, world.collision_mode, log);
  const { obstacles, movers, unobstructed, randomized } = contentsOf(file.obstacle, otherRobots, world, seed, log);
  if (movers.length > 1 && world.collision_mode === "stop") {
    log.warn("world", "movers pass through each other, where ir-sim freezes both");
  }
  const map = await mapOf(world, log);
  const [x, y] = world.offset;
  const randomizedCount = randomized + Number(isRandomized(entry, robotObject));
  const scene = parseScene({
    format: "naveval-scene/1",
    id: idFromPath(path),
    bounds: [x, y, x + world.width, y + world.height],
    openBounds: true,
    stepS: world.step_time,
    robot,
    obstacles: map ? [...obstacles, { id: MAP_ID, kind: "wall", ...map.grid }] : obstacles,
    movers,
    cases: [testCase],
  }, path);
  const notes = [
    `Kept the robot and its goal; static shapes: ${obstacles.length}; movers: ${movers.length}`,
    map && `Kept the image map, as ${map.grid.rows[0].length} x ${map.grid.rows.length} cells`,
    unobstructed > 0 && `Dropped unobstructed obstacles, which nothing hits or sees: ${unobstructed}`,
    randomizedCount > 0 &&
    `Drew objects at random with seed ${seed}, so not as ir-sim would draw them: ${randomizedCount}`,
    !robot.lidar && "The robot has no lidar, so it gets the default one",
  ].filter((note) => typeof note === "string");
  return { scene, format: "ir-sim world", notes, warnings: log.warnings, alsoRead: map && [map.path] };
}
