import type { Bounds, Point } from "../../geometry/mod.ts";
import type { Random } from "../../random/mod.ts";
import type { Room, RoomKind } from "./floor_plan.ts";
import { HALF_WALL_CM, pick, randomStep } from "./measure.ts";

/** A stretch of a wall's centre line, in centimetres. It runs along `axis` (0 is x), at `at` on the other. */
export interface WallSegment {
  readonly axis: 0 | 1;
  readonly at: number;
  readonly from: number;
  readonly to: number;
}

/** One side of a wall. `inward` is the sign of the direction into the room. */
export interface WallFace extends WallSegment {
  readonly inward: 1 | -1;
}

export interface Door extends WallSegment {
  readonly rooms: readonly [Room, Room];
}

/** From a corner's centre line. Doors then end half a grid step out, as walls do, so middles are whole centimetres. */
const JAMB_CM = 25;

/** The rooms that each kind may be entered from, best first. */
const ENTERED_FROM: Record<RoomKind, readonly RoomKind[]> = {
  "living room": [],
  "corridor": ["living room"],
  "kitchen": ["living room"],
  "dining room": ["kitchen", "living room"],
  "bedroom": ["corridor", "living room"],
  "bathroom": ["corridor", "living room"],
  "study": ["corridor", "living room"],
  "utility room": ["kitchen", "corridor"],
};

/** Further doors, which close loops, and how often each is built where the rooms adjoin. */
const SECOND_DOORS: readonly (readonly [RoomKind, RoomKind, number])[] = [
  ["dining room", "corridor", 0.7],
  ["utility room", "corridor", 0.5],
  ["study", "living room", 0.5],
];

export function pointOn({ axis, at }: WallSegment, alongCm: number, acrossCm: number): Point {
  return axis === 0 ? [alongCm, at + acrossCm] : [at + acrossCm, alongCm];
}

/** The rectangle that reaches `reachCm` to each side of a wall segment. */
export function boundsAroundSegment(segment: WallSegment, reachCm: number): Bounds {
  return [...pointOn(segment, segment.from, -reachCm), ...pointOn(segment, segment.to, reachCm)];
}

function isCollinear(a: WallSegment, b: WallSegment): boolean {
  return a.axis === b.axis && a.at === b.at;
}

function mergeSegments<T extends WallSegment>(segments: readonly T[]): T[] {
  const joined: T[] = [];
  for (const segment of segments.toSorted((a, b) => a.axis - b.axis || a.at - b.at || a.from - b.from)) {
    const last = joined.at(-1);
    if (!last || !isCollinear(last, segment) || segment.from > last.to) joined.push(segment);
    else joined[joined.length - 1] = { ...last, to: Math.max(last.to, segment.to) };
  }
  return joined;
}

function subtractSegments<T extends WallSegment>(segments: T[], gaps: readonly WallSegment[]): T[] {
  return gaps.reduce((left, gap) =>
    left.flatMap((segment) => {
      if (!isCollinear(segment, gap)) return [segment];
      const ends = [{ ...segment, to: Math.min(segment.to, gap.from) }, {
        ...segment,
        from: Math.max(segment.from, gap.to),
      }];
      return ends.filter(({ from, to }) => from < to);
    }), segments);
}

export function facesOf({ parts }: Room): WallFace[] {
  const sides = (inward: 1 | -1): WallFace[] =>
    mergeSegments(parts.flatMap(([minX, minY, maxX, maxY]): WallFace[] => [
      { axis: 0, at: inward > 0 ? minY : maxY, from: minX, to: maxX, inward },
      { axis: 1, at: inward > 0 ? minX : maxX, from: minY, to: maxY, inward },
    ]));
  const low = sides(1);
  const high = sides(-1);
  return [...subtractSegments(low, high), ...subtractSegments(high, low)];
}

function doorBetween(random: Random, room: Room, other: Room): Door | undefined {
  const isWide = ["corridor", "kitchen", "dining room"].includes(room.kind);
  const [leastCm, mostCm] = isWide ? [90, 160] : [80, 100];
  const theirs = facesOf(other);
  const shared = facesOf(room).flatMap((face) =>
    theirs.filter((their) => isCollinear(face, their))
      .map(({ axis, at, from, to }) => ({ axis, at, from: Math.max(from, face.from), to: Math.min(to, face.to) }))
  ).filter(({ from, to }) => to - from >= leastCm + 2 * JAMB_CM);
  if (shared.length === 0) return undefined;
  const wall = pick(random, shared);
  const widthCm = randomStep(random, leastCm, Math.min(mostCm, wall.to - wall.from - 2 * JAMB_CM));
  const first = wall.from + JAMB_CM;
  const last = wall.to - JAMB_CM - widthCm;
  // A door by a corner leaves the rest of the wall for furniture.
  const from = pick(random, [first, last, randomStep(random, first, last)]);
  return { ...wall, from, to: from + widthCm, rooms: [room, other] };
}

/** Doorways that join every room to the living room; undefined if the plan leaves some room no proper way in. */
export function placeDoors(random: Random, rooms: readonly Room[]): Door[] | undefined {
  const doors: Door[] = [];
  const join = (room: Room, kind: RoomKind): boolean => {
    const other = rooms.find((other) => other.kind === kind);
    if (!other || doors.some((door) => door.rooms.includes(room) && door.rooms.includes(other))) return false;
    const door = doorBetween(random, room, other);
    if (door) doors.push(door);
    return door !== undefined;
  };
  for (const room of rooms.slice(1)) {
    if (!ENTERED_FROM[room.kind].some((kind) => join(room, kind))) return undefined;
  }
  for (const [kind, otherKind, chance] of SECOND_DOORS) {
    const room = rooms.find((room) => room.kind === kind);
    if (room && random() < chance) join(room, otherKind);
  }
  return doors;
}

/** The walls as rectangles that touch and never overlap: those along x take the corners and crossings. */
export function wallsOf(rooms: readonly Room[], doors: readonly Door[]): Bounds[] {
  const lines = mergeSegments(rooms.flatMap(facesOf))
    .map((segment) => ({ ...segment, from: segment.from - HALF_WALL_CM, to: segment.to + HALF_WALL_CM }));
  const alongX = lines.filter(({ axis }) => axis === 0);
  return lines.flatMap((line) => {
    const crossings = alongX.filter(({ from, to }) => line.axis === 1 && from < line.at && line.at < to)
      .map(({ at }) => ({ ...line, from: at - HALF_WALL_CM, to: at + HALF_WALL_CM }));
    return subtractSegments([line], [...doors, ...crossings]).map((segment) =>
      boundsAroundSegment(segment, HALF_WALL_CM)
    );
  });
}
