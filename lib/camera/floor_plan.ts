import { centerOf, distanceM, type Point, type Pose, type Shape, toBody, toWorld } from "../geometry/mod.ts";
import type { Doorway } from "./doorways.ts";
import { sidesOf } from "./extrude.ts";
import type { Look } from "./looks.ts";
import { coverTest, Outlines } from "./nearby.ts";
import type { Solid } from "./setting.ts";
import { blocksOf } from "./slabs.ts";
import type { Side } from "./surface.ts";

/** A room, as convex pieces of floor whose corners run anticlockwise. */
export interface Room {
  readonly id: string;
  readonly label: string;
  readonly slabs: readonly (readonly Point[])[];
}

/** The two faces of a wall are no further apart than this. */
const THICKEST_M = 0.42;
const SHORTEST_WALL_M = 0.45;
/** A plan with more lines than this either way, or a longer reach, is no home's. */
const MOST_LINES = 100;
const MOST_REACH_M = 200;

/** The furniture that tells what a room is for, with the surest signs first. */
const SIGNS: readonly (readonly [label: string, kinds: readonly string[]])[] = [
  ["bedroom", ["bed"]],
  ["living room", ["sofa"]],
  ["bathroom", ["toilet", "bathtub", "shower"]],
  ["kitchen", ["stove", "fridge", "kitchen sink", "dishwasher"]],
  ["utility room", ["washing machine", "dryer", "washbasin"]],
];

/** The centre lines of the walls that cross an axis, with one more line beyond each end. */
function linesAcross(sides: readonly Side[], axis: 0 | 1): number[] {
  const faces = sides.filter(([from, to]) => Math.abs(from[axis] - to[axis]) < 0.05).map(([from]) => from[axis]);
  const walls: [number, number][] = [];
  for (const at of faces.sort((a, b) => a - b)) {
    const last = walls.at(-1);
    if (last && at - last[0] < THICKEST_M) last[1] = at;
    else walls.push([at, at]);
  }
  const lines = walls.map(([low, high]) => (low + high) / 2);
  return lines.length < 2 ? [] : [lines[0] - 2, ...lines, lines.at(-1)! + 2];
}

/** Numbers each cell's region by flood fill. A cell in a wall has 0, and the outdoors has 1. */
function regionsOf(middles: readonly Point[], columns: number, barriers: Outlines): Int32Array {
  const regions = new Int32Array(middles.length);
  let count = 0;
  middles.forEach((middle, seed) => {
    if (regions[seed] !== 0 || (seed > 0 && barriers.at(middle))) return;
    regions[seed] = ++count;
    const reached = [seed];
    for (const cell of reached) {
      const beside = [cell - 1, cell + 1].filter((next) => Math.floor(next / columns) === Math.floor(cell / columns));
      for (const next of [...beside, cell - columns, cell + columns]) {
        if (regions[next] !== 0 || barriers.cast(middles[cell], middles[next])) continue;
        regions[next] = count;
        reached.push(next);
      }
    }
  });
  return regions;
}

/** The floors that walls and doorways enclose. The plan is cut along the walls that are square to the longest one. */
export function enclosuresOf(walls: readonly Shape[], doorways: readonly Doorway[]): Room["slabs"][] {
  const long = walls.flatMap((wall) => sidesOf(wall)).filter((side) => distanceM(...side) > SHORTEST_WALL_M);
  if (long.length === 0) return [];
  const [from, to] = long.reduce((best, side) => distanceM(...side) > distanceM(...best) ? side : best);
  const frame: Pose = { x: from[0], y: from[1], yawRad: Math.atan2(to[1] - from[1], to[0] - from[0]) };
  const sides = long.map(([a, b]): Side => [toBody(frame, a), toBody(frame, b)]);
  const xs = linesAcross(sides, 0);
  const ys = linesAcross(sides, 1);
  const isPlan = (lines: number[]): boolean => lines.length <= MOST_LINES && lines.at(-1)! - lines[0] < MOST_REACH_M;
  if (!isPlan(xs) || !isPlan(ys)) return [];
  const halfway = (lines: number[]): number[] => lines.slice(1).map((at, i) => (lines[i] + at) / 2);
  const middles = halfway(ys).flatMap((y) => halfway(xs).map((x) => toWorld(frame, [x, y])));
  const barriers = new Outlines([...walls, ...doorways.map(({ points }): Shape => ({ shape: "polygon", points }))]);
  const columns = xs.length - 1;
  const regions = regionsOf(middles, columns, barriers);
  const blocks = blocksOf(columns, ys.length - 1, (column, row) => regions[row * columns + column]);
  return Map.groupBy(blocks.filter(({ value }) => value > 1), ({ value }) => value).values().map((own) =>
    own.map(({ corners }) => corners.map(([column, row]) => toWorld(frame, [xs[column], ys[row]])))
  ).toArray();
}

/** Tells which of some rooms a point is in. */
export function roomTest<T extends Pick<Room, "slabs">>(rooms: readonly T[]): (point: Point) => T | undefined {
  const slabAt = coverTest(
    rooms.flatMap((room) => room.slabs.map((points) => ({ shape: "polygon", points, room } as const))),
  );
  return (point) => slabAt(point)?.room;
}

/** Makes rooms of some floors, each named for the furniture on it. */
export function nameRooms(floors: readonly Room["slabs"][], looks: ReadonlyMap<Solid, Look>): Room[] {
  const rooms = floors.map((slabs) => ({ slabs, kinds: new Set<string | undefined>() }));
  const roomAt = roomTest(rooms);
  for (const [solid, { kind }] of looks) roomAt(centerOf(solid))?.kinds.add(kind);
  return rooms.map(({ slabs, kinds }, i) => {
    const label = SIGNS.find(([, signs]) => signs.some((kind) => kinds.has(kind)))?.[0] ?? "room";
    return { id: `room_${i + 1}`, label, slabs };
  });
}
