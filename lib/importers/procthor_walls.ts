import { z } from "zod";
import { between, distanceM, type Point, type Pose, round, type Segment, toBody, toWorld } from "../geometry/mod.ts";
import { listOf, quote, refuse } from "../input/mod.ts";
import type { Obstacle } from "../scene/mod.ts";
import { roundM } from "./imported.ts";
import { vectorSchema } from "./upright_box.ts";

const THICKNESS_M = 0.02;
/** Houses round their coordinates, so the two sides of a wall may differ by this much. */
const SAME_M = 0.005;

export const wallSchema = z.object({
  id: z.string(),
  polygon: listOf(vectorSchema, 100, 2),
  empty: z.boolean().nullish(),
});
export const doorSchema = z.object({
  wall0: z.string(),
  wall1: z.string().nullish(),
  room0: z.string().nullish(),
  room1: z.string().nullish(),
  openness: z.number().nullish(),
  holePolygon: listOf(vectorSchema, 2, 2).optional(),
  /** Early houses give the same two corners in this form. */
  boundingBox: z.object({ min: vectorSchema, max: vectorSchema }).optional(),
}).refine((door) => door.holePolygon ?? door.boundingBox, { error: 'must have "holePolygon" or "boundingBox"' });

type Wall = z.infer<typeof wallSchema>;
type Door = z.infer<typeof doorSchema>;
type Span = readonly [number, number];

/** A door to the outside names one room twice, and there is no floor beyond it. */
export function isClosed({ room0, room1, wall0, wall1, openness }: Door): boolean {
  const isExterior = (!!room0 && room0 === room1) || [wall0, wall1].some((id) => id?.includes("|exterior|"));
  return isExterior || openness === 0;
}

function segmentOf({ polygon }: Wall): Segment {
  const points = polygon.map(([x, , z]): Point => [x, z]);
  return [points[0], points.find((point) => distanceM(points[0], point) > SAME_M) ?? points[0]];
}

function poseAlong([[x, y], [endX, endY]]: Segment): Pose {
  return { x, y, yawRad: Math.atan2(endY - y, endX - x) };
}

/** The stretches of a segment that none of the others lies along. */
function uncovered(segment: Segment, others: readonly Segment[]): Segment[] {
  const pose = poseAlong(segment);
  const cos = Math.cos(pose.yawRad);
  const sin = Math.sin(pose.yawRad);
  const isInLine = (point: Point): boolean => Math.abs((point[1] - pose.y) * cos - (point[0] - pose.x) * sin) < SAME_M;
  let spans: Span[] = [[0, distanceM(...segment)]];
  for (const other of others.filter((ends) => ends.every(isInLine))) {
    const [low, high] = other.map((point) => toBody(pose, point)[0]).sort((a, b) => a - b);
    spans = spans.flatMap(([from, to]): Span[] => [[from, Math.min(to, low)], [Math.max(from, high), to]])
      .filter(([from, to]) => to - from > SAME_M);
  }
  return spans.filter(([from, to]) => to > from).map((
    [from, to],
  ) => [toWorld(pose, [from, 0]), toWorld(pose, [to, 0])]);
}

/**
 * Each stretch of wall becomes one box {@link THICKNESS_M} m thick, though it is listed for both its sides. Walls
 * marked `empty` are dropped. A gap is cut for each doorway, given as `holePolygon` or `boundingBox`, unless its door
 * is closed or leads outside. Open door leaves and windows are ignored.
 *
 * @reference Importing ProcTHOR houses
 */
export function wallBoxes(walls: readonly Wall[], doors: readonly Door[], path: string): Omit<Obstacle, "id">[] {
  const byId = new Map(walls.map((wall) => [wall.id, wall]));
  const holes = doors.flatMap((door, i): Segment[] => {
    if (isClosed(door)) return [];
    const wall = byId.get(door.wall0);
    if (!wall) refuse(`import ${quote(path)}`, `"doors[${i}].wall0" must name a wall: got ${quote(door.wall0)}`);
    const pose = poseAlong(segmentOf(wall));
    const [[fromM], [toM]] = door.holePolygon ?? [door.boundingBox!.min, door.boundingBox!.max];
    return [[toWorld(pose, [fromM, 0]), toWorld(pose, [toM, 0])]];
  });
  const taken = [...holes];
  for (const wall of walls) if (!wall.empty) taken.push(...uncovered(segmentOf(wall), taken));
  return taken.slice(holes.length).map((piece) => {
    const [x, y] = between(...piece, 0.5);
    const yawRad = round(poseAlong(piece).yawRad, 6);
    return {
      kind: "wall",
      label: "wall",
      shape: "box",
      center: [roundM(x), roundM(y)],
      size: [roundM(distanceM(...piece)), THICKNESS_M],
      ...(yawRad !== 0 && { yawRad }),
    };
  });
}
