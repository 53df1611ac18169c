import { borderOf, centerOf, type Point } from "../geometry/mod.ts";
import { type Doorway, doorwaysOf } from "./doorways.ts";
import { sidesOf } from "./extrude.ts";
import { enclosuresOf, nameRooms, type Room, roomTest } from "./floor_plan.ts";
import { sortOf } from "./labels.ts";
import { KINDS } from "./furniture/mod.ts";
import type { Look } from "./looks.ts";
import { Outlines } from "./nearby.ts";
import type { Setting, Solid } from "./setting.ts";
import { slabsOf } from "./slabs.ts";

/** What sort of place a scene is, and how high things stand in it. */
export interface Site {
  readonly isHome: boolean;
  /** Whether what is not in a room lies under the sky. */
  readonly isOutdoors: boolean;
  /** The scene's own, or those that its walls enclose. Only a home has any. */
  readonly rooms: readonly Room[];
  readonly doorways: readonly Doorway[];
  /** A home's walls that run from the floor to above a door. */
  readonly walls: Outlines;
  /** The height of most walls. */
  readonly wallTopM: number;
  readonly ceilingM: number;
  readonly heights: ReadonlyMap<Solid, Point>;
}

export const BOUNDS_ID = "(bounds)";

const USUAL_WALL_M = 2.5;
const FENCE_M = 2;
/** A wall that is taller than this may have a door in it. */
const TALL_M = 2.15;
/** An object of unknown height stands in the robot's way, and so must reach past the usual camera. */
const USUAL_OBJECT_M = 1.2;
/** A scan leaves things this far off the floor, and walls this far from each other's height. */
const SCAN_SLACK_M = 0.13;
/** No roof spans bounds that are this far across both ways. */
const WIDEST_HALL_M = 150;
/** These are as usual in a warehouse or a street, and so do not make a home. */
const NOT_DOMESTIC = new Set(
  ["barrel", "bench", "bin", "box", "cabinet", "pallet", "plant", "shelves", "traffic cone", "warehouse rack"],
);

function isFurnished(looks: ReadonlyMap<Solid, Look>): boolean {
  // Mugs and books are no sign either way.
  const standing = [...looks].filter(([{ z }]) => !z || z[0] < 0.3);
  return standing.filter(([, { kind }]) => kind && !NOT_DOMESTIC.has(kind)).length > standing.length / 4;
}

function roomsOf(
  setting: Setting,
  walls: readonly Solid[],
  doorways: readonly Doorway[],
  looks: ReadonlyMap<Solid, Look>,
): Room[] {
  if (setting.rooms?.length) {
    return setting.rooms.map(({ id, label, points }) => ({
      id,
      label,
      slabs: slabsOf(sidesOf({ shape: "polygon", points })),
    }));
  }
  return nameRooms(
    enclosuresOf(walls.filter(({ id, shape }) => id !== BOUNDS_ID && shape !== "grid"), doorways),
    looks,
  );
}

function isOutdoorsIn({ openBounds, bounds, obstacles }: Setting, rooms: readonly Room[]): boolean {
  if (openBounds || Math.min(bounds[2] - bounds[0], bounds[3] - bounds[1]) > WIDEST_HALL_M) return true;
  const trees = obstacles.filter(({ id, label, z }) =>
    (!z || z[1] > USUAL_WALL_M) && sortOf(label || id) === "greenery"
  );
  const roomAt = roomTest(trees.length > 0 ? rooms : []);
  return trees.some((tree) => !roomAt(centerOf(tree)));
}

function objectHeights({ z }: Solid, { kind }: Look): Point {
  if (!z) return [0, kind === undefined ? USUAL_OBJECT_M : KINDS[kind].sizeM[2]];
  return [kind !== undefined && z[0] <= SCAN_SLACK_M ? 0 : Math.max(0, z[0]), z[1]];
}

function wallHeights({ z }: Solid, wallTopM: number): Point {
  if (!z) return [0, wallTopM];
  const isLevel = Math.abs(z[1] - wallTopM) <= SCAN_SLACK_M && z[0] < wallTopM;
  return [z[0] <= SCAN_SLACK_M && z[1] > 2 * SCAN_SLACK_M ? 0 : Math.max(0, z[0]), isLevel ? wallTopM : z[1]];
}

export function siteOf(setting: Setting, solids: readonly Solid[], looks: ReadonlyMap<Solid, Look>): Site {
  const tall = solids.filter(({ kind, z }) => kind === "wall" && (!z || (z[0] <= SCAN_SLACK_M && z[1] > TALL_M)));
  const mayBeHome = Boolean(setting.rooms?.length) || isFurnished(looks);
  const walls = new Outlines(mayBeHome ? tall : []);
  const doorways = mayBeHome ? doorwaysOf(tall, walls) : [];
  let rooms = mayBeHome ? roomsOf(setting, tall, doorways, looks) : [];
  const isOutdoors = isOutdoorsIn(setting, rooms);
  const isHome = mayBeHome && (rooms.length > 0 || !isOutdoors);
  if (isHome && rooms.length === 0) {
    rooms = nameRooms([slabsOf(sidesOf({ ...borderOf(setting.bounds), shape: "polygon" }))], new Map());
  }

  const highestM = solids.reduce((mostM, { z }) => Math.max(mostM, z?.[1] ?? 0), USUAL_WALL_M);
  const topsM = tall.flatMap(({ z }) => z ? [z[1]] : []).sort((a, b) => a - b);
  const wallTopM = topsM[topsM.length >> 1] ?? (isOutdoors ? USUAL_WALL_M : highestM);
  const heights = new Map(solids.map((solid) => {
    const look = looks.get(solid);
    return [solid, look ? objectHeights(solid, look) : wallHeights(solid, wallTopM)];
  }));
  const ceilingM = isOutdoors
    ? wallTopM
    : heights.values().reduce((mostM, [, topM]) => Math.max(mostM, topM), wallTopM);
  if (!setting.openBounds) heights.set(solids.at(-1)!, [0, isOutdoors ? FENCE_M : ceilingM]);
  return { isHome, isOutdoors, rooms, doorways: isHome ? doorways : [], walls, wallTopM, ceilingM, heights };
}
