import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { type Point, RAD_PER_DEG } from "../geometry/mod.ts";
import { listOf, quote, readJson, refuse, validate } from "../input/mod.ts";
import { blocksBody, BODY_TOP_M, type Item, parseScene, type Room, SCENE_LIMITS, uniqueNames } from "../scene/mod.ts";
import { knownItemLabel } from "../task/mod.ts";
import { boundsAround, idFromPath, type Imported, type ImportOptions, incompleteError, roundM } from "./imported.ts";
import { doorSchema, isClosed, wallBoxes, wallSchema } from "./procthor_walls.ts";
import { summarizeNames } from "./summarize_names.ts";
import { rotate, type UprightBox, uprightBox, type Vector, vectorOf, vectorSchema } from "./upright_box.ts";

const MAX_WALLS = 4000;
const UNITY_TURN_ORDER = [2, 0, 1];

const objectSchema = z.object({
  id: z.string().trim().min(1),
  assetId: z.string(),
  position: vectorSchema,
  rotation: vectorSchema.default([0, 0, 0]),
  children: z.array(z.unknown()).max(SCENE_LIMITS.obstacles).nullish(),
});
const roomSchema = z.object({
  roomType: z.string().nullish(),
  floorPolygon: listOf(vectorSchema, SCENE_LIMITS.roomPoints, 3),
});
const houseSchema = z.object({
  rooms: listOf(roomSchema, MAX_WALLS, 1),
  walls: listOf(wallSchema, MAX_WALLS),
  doors: listOf(doorSchema, MAX_WALLS).default([]),
  objects: listOf(objectSchema, SCENE_LIMITS.obstacles).default([]),
});
const assetSchema = z.object({
  objectType: z.string(),
  boundingBox: vectorSchema.refine((sides) => sides.every((sideM) => sideM >= 0), "must have no negative side"),
});
const sizesSchema = z.record(z.string(), assetSchema);
const databaseSchema = z.record(z.string(), z.array(assetSchema.extend({ assetId: z.string() })));

type HouseObject = z.infer<typeof objectSchema>;
/** `topIndex` is the place in the list of the top-level object that it stands on, or of itself. */
type ListedObject = HouseObject & { readonly topIndex: number };
type Asset = z.infer<typeof assetSchema>;

/**
 * Reads ProcTHOR's own `asset-database.json`, or a map from each asset id to its `objectType` and `boundingBox`.
 *
 * @reference Importing ProcTHOR houses
 */
function readAssets(housePath: string, path: string, isGiven: boolean): Map<string, Asset> {
  if (!isGiven && !existsSync(path)) {
    const remedy = "give --assets FILE, or put asset_sizes.json beside it";
    refuse(`import ${quote(housePath)}`, `a ProcTHOR house holds no object sizes: ${remedy}`);
  }
  const data = readJson(path);
  const action = `read asset sizes from ${quote(path)}`;
  if (!Object.values(data ?? {}).every(Array.isArray)) {
    return new Map(Object.entries(validate(sizesSchema, data, action)));
  }
  return new Map(Object.values(validate(databaseSchema, data, action)).flat().map((asset) => [asset.assetId, asset]));
}

function withChildren(objects: readonly HouseObject[], path: string): ListedObject[] {
  const all = objects.map((object, topIndex) => ({ ...object, topIndex }));
  const schema = z.object({ children: z.array(objectSchema) });
  for (const { id, children, topIndex } of all) {
    if (!children) continue;
    const checked = validate(schema, { children }, `import ${quote(id)} in ${quote(path)}`);
    all.push(...checked.children.map((child) => ({ ...child, topIndex })));
    if (all.length > SCENE_LIMITS.obstacles) {
      refuse(`import ${quote(path)}`, `it may hold at most ${SCENE_LIMITS.obstacles} objects`);
    }
  }
  return all;
}

/** "TVStand" becomes "tv stand". */
function wordsOf(objectType: string): string {
  return objectType.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_/g, " ").toLowerCase();
}

/** Unity is left-handed, so swapping y and z gives the ROS frame and leaves the view from above as it was. */
function boxOf({ position, rotation }: HouseObject, sides: Vector): UprightBox {
  const anglesRad = vectorOf((axis) => rotation[axis] * RAD_PER_DEG);
  return uprightBox(
    { min: vectorOf((axis) => -sides[axis] / 2), max: vectorOf((axis) => sides[axis] / 2) },
    (local) => {
      const [x, y, z] = rotate(local, anglesRad, UNITY_TURN_ORDER);
      return [position[0] + x, position[2] + z, position[1] + y];
    },
  );
}

/** A room with no type says nothing of what is in it, so it is left out. */
function roomsOf(rooms: readonly z.infer<typeof roomSchema>[]): Room[] {
  return rooms.flatMap(({ roomType, floorPolygon }, i) => {
    const label = wordsOf(roomType ?? "").trim();
    const points = floorPolygon.map(([x, , z]): Point => [roundM(x), roundM(z)]);
    return label ? [{ id: `room_${i + 1}`, label, points }] : [];
  });
}

/**
 * Each small, portable object that stands on another becomes an item, with its obstacle's id. It lies on the top-level
 * piece, so an apple on a plate on a table is on the table.
 *
 * @param shapes In the order of `listed`, with gaps for no size.
 * @reference Importing ProcTHOR houses
 */
function itemsOf(
  listed: readonly ListedObject[],
  shapes: readonly ({ id: string; label: string } | undefined)[],
): Item[] {
  return listed.flatMap(({ topIndex }, i) => {
    const shape = shapes[i];
    const holder = shapes[topIndex];
    if (!shape || !holder || shape === holder) return [];
    const label = knownItemLabel(shape.label);
    return label ? [{ id: shape.id, label, on: holder.id }] : [];
  });
}

/**
 * Reads a ProcTHOR house of up to {@link MAX_WALLS} wall sides. Unity's (x, z) becomes (x, y), so the plan is not
 * mirrored. Each room keeps its outline and type. Objects and their children become rotated boxes with heights, so
 * paintings block nothing, and an L-shaped counter fills its whole rectangle. A house that lacks an object's size is
 * refused, unless that object lies on another, above the robot.
 *
 * @reference Importing ProcTHOR houses
 */
export function importProcthor(data: unknown, path: string, options: ImportOptions = {}): Imported {
  const house = validate(houseSchema, data, `import ${quote(path)}`);
  const assetsPath = options.assets ?? join(dirname(path), "asset_sizes.json");
  const assets = readAssets(path, assetsPath, options.assets !== undefined);
  const listed = withChildren(house.objects, path);
  const unique = uniqueNames();
  const unsized = listed.map(({ assetId }) => assetId).filter((assetId) => !assets.has(assetId));
  // What lies high up on another object is in no robot's way.
  const mayBlock = ({ position, topIndex }: ListedObject, i: number): boolean =>
    topIndex === i || position[1] < BODY_TOP_M;
  const losesObstacle = listed.some((object, i) => !assets.has(object.assetId) && mayBlock(object, i));
  if (losesObstacle && !options.allowMissing) {
    const problem = `every object must have a size: ${quote(assetsPath)} lacks ${summarizeNames(unsized)}`;
    throw incompleteError(path, problem, "Give --assets a file that has them");
  }
  const shapes = listed.map((object) => {
    const asset = assets.get(object.assetId);
    return asset && { id: unique(object.id), label: wordsOf(asset.objectType), ...boxOf(object, asset.boundingBox) };
  });
  const objects = shapes.filter((shape) => shape !== undefined);
  const rooms = roomsOf(house.rooms);
  const items = itemsOf(listed, shapes);
  const walls = wallBoxes(house.walls, house.doors, path).map((wall, i) => ({ id: unique(`wall_${i + 1}`), ...wall }));
  const floor = house.rooms.flatMap(({ floorPolygon }) => floorPolygon.map(([x, , z]): Point => [x, z]));
  const scene = parseScene({
    format: "naveval-scene/1",
    id: idFromPath(path),
    bounds: boundsAround([{ shape: "polyline", points: floor }], 0.01),
    obstacles: [...walls, ...objects],
    ...rooms.length > 0 && { rooms },
    ...items.length > 0 && { items },
  }, path);
  const shut = house.doors.filter(isClosed).length;
  const blocking = objects.filter(blocksBody).length;
  return {
    scene,
    format: "ProcTHOR house",
    alsoRead: [assetsPath],
    notes: [
      `Read ${house.rooms.length} rooms, ${house.walls.length} wall sides and ${house.doors.length} doors: kept ` +
      `${walls.length} pieces of wall, cut ${house.doors.length - shut} doorways, left ${shut} shut, and dropped ` +
      `${house.walls.filter(({ empty }) => empty).length} empty wall sides`,
      `Kept ${objects.length} objects: ${blocking} block the robot, and ${objects.length - blocking} above or below ` +
      "its body can only be targets",
      `Kept ${rooms.length} room types, and made ${items.length} small objects items to search for`,
    ],
    warnings: unsized.length > 0
      ? [`Left out ${unsized.length} of ${listed.length} objects, as the asset sizes lack ${summarizeNames(unsized)}`]
      : [],
  };
}
