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

/** Imports an ir-sim world as ir-sim 2.10 reads it. */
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
