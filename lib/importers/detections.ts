import { z } from "zod";
import { type Box, round } from "../geometry/mod.ts";
import { listOf, quote, readJson, validate } from "../input/mod.ts";
import { blocksBody, type ObstacleFacts, parseScene, SCENE_LIMITS, slug, uniqueNames } from "../scene/mod.ts";
import { type HabitatCases, idSchema, readHabitatCases } from "./habitat_cases.ts";
import { boundsAround, idFromPath, type Imported, type ImportOptions, incompleteError, roundM } from "./imported.ts";
import { shortLabel } from "./labels.ts";
import { isNamedWall } from "./wall_names.ts";

const size = z.number().min(0);
const detection = z.object({
  id: idSchema,
  label: z.string(),
  center_xyz: z.tuple([z.number(), z.number(), z.number()]),
  size_xyz: z.tuple([size, size, size]),
  orientation_xyzw: z.tuple([z.number(), z.number(), z.number(), z.number()])
    .refine(([x, y, z, w]) => Math.hypot(x, y) < 0.01 * Math.hypot(z, w), "must be a turn about z alone")
    .default([0, 0, 0, 1]),
});
const fileSchema = z.object({
  scene_id: z.union([z.string().trim(), z.number().transform(String)]).optional(),
  count: z.int().optional(),
  detections: listOf(detection, SCENE_LIMITS.obstacles, 1),
  cases: z.unknown().optional(),
});

type Detection = z.infer<typeof detection>;

function toObstacle(given: Detection, id: string): ObstacleFacts & Box {
  const { center_xyz: [x, y, middleM], size_xyz: [lengthM, widthM, heightM], orientation_xyzw: [, , sin, cos] } = given;
  const yawRad = round(2 * Math.atan2(sin, cos), 6);
  const box: Box = {
    shape: "box",
    center: [roundM(x), roundM(y)],
    size: [roundM(lengthM), roundM(widthM)],
    ...(yawRad !== 0 && { yawRad }),
  };
  const isWall = isNamedWall([given.id, given.label], box);
  return {
    id,
    ...(isWall ? { kind: "wall", label: "wall" } : { kind: "object", label: shortLabel(given.label) }),
    ...box,
    z: [roundM(middleM - heightM / 2), roundM(middleM + heightM / 2)],
  };
}

/**
 * Reads dimos's boxes, from DimSim or Habitat. Every box keeps its height, so rugs and lintels block nothing, and long
 * labels are shortened. A tilted box is refused, and so is a file with fewer boxes than its `count`. The bounds enclose
 * the boxes that block the robot, with a margin of 1 m if there are fewer than four walls. The robot can leave a home
 * that is no rectangle through gaps in its outer wall.
 *
 * @reference Importing dimos and DimSim files
 */
export function importDetections(data: unknown, path: string, options: ImportOptions = {}): Imported {
  const { scene_id, count, detections, cases } = validate(fileSchema, data, `import ${quote(path)}`);
  if (count !== undefined && count > detections.length && !options.allowMissing) {
    const problem = `it must hold the ${count} boxes that "count" says: got ${detections.length}`;
    throw incompleteError(path, problem, 'Correct "count" if the rest were removed on purpose');
  }
  const unique = uniqueNames();
  const obstacles = detections.map((given) => toObstacle(given, unique(given.id)));
  const blocking = obstacles.filter(blocksBody);
  const walls = blocking.filter(({ kind }) => kind === "wall");
  const renamed = obstacles.filter(({ id }, i) => id !== detections[i].id);
  const repeatedIds = new Set(detections.filter(({ id }, i) => id !== obstacles[i].id).map(({ id }) => id));
  const home = { sceneId: scene_id || undefined, objectIds: new Set(obstacles.map(({ id }) => id)), repeatedIds };
  let habitatCases: HabitatCases | undefined;
  if (options.cases !== undefined) habitatCases = readHabitatCases(readJson(options.cases), options.cases, home);
  else if (cases !== undefined) habitatCases = readHabitatCases({ cases }, path, home);
  const sceneId = home.sceneId ?? habitatCases?.sceneId;
  const scene = parseScene({
    format: "naveval-scene/1",
    id: sceneId ? slug(sceneId, "scene") : idFromPath(path),
    // Without walls to end the floor, the robot needs room to pass round the outermost things.
    bounds: boundsAround(blocking.length > 0 ? blocking : obstacles, walls.length >= 4 ? 0 : 1),
    obstacles,
    cases: habitatCases?.cases,
  }, path);
  return {
    scene,
    format: "dimos detections",
    notes: [
      `Kept ${obstacles.length} boxes: ${walls.length} walls and ${blocking.length - walls.length} objects block the ` +
      `robot, and ${obstacles.length - blocking.length} above or below its body can only be targets`,
      ...habitatCases?.notes ?? [],
    ],
    warnings: [
      ...(count !== undefined && count !== detections.length
        ? [`"count" is ${count}, but there are ${detections.length} boxes`]
        : []),
      ...renamed.map(({ id }) => `An id is repeated, and the later box is now ${quote(id)}`),
      ...habitatCases?.warnings ?? [],
    ],
  };
}
