import { boundsOfPoints, centerOf, insideTest, isWithin, type Point, TURN_RAD } from "../geometry/mod.ts";
import { sidesOf } from "./extrude.ts";
import { PATTERNS } from "./floor_patterns.ts";
import type { MeshBuilder, Paint, Rgb, Vector } from "./mesh.ts";
import { noiseStream, pickOne } from "./noise.ts";
import { CEILING_OWNER, FLOOR_OWNER } from "./painter.ts";
import type { Setting } from "./setting.ts";
import { slabsOf } from "./slabs.ts";

/** A room with its paint and its floor. */
export interface Decor {
  readonly points: readonly Point[];
  readonly wallColor: Rgb;
  readonly floor: Required<Paint>;
  /** Whether it is a bathroom or the like, whose windows are small and high. */
  readonly isWet: boolean;
  readonly contains: (x: number, y: number) => boolean;
}

const WALL_COLORS = [0xf6f2ea, 0xf3ead9, 0xe9eef0, 0xe4ecdf, 0xf5e9e0, 0xdfe8f0, 0xf2f1ee, 0xefe6cf];
const WOODS = [0xdba76c, 0xc48d56, 0xa97446, 0xe3c08d];
const TILES = [0xeceae4, 0xd9dde0, 0xe6dac4, 0xbfc6cc];
const CARPETS = [0xcfc3b0, 0xb4b6ba, 0xc2b7ad];
const LAMP_RADIUS_M = 0.22;

/** The floor where there is no room: boards in a furnished scene, and concrete in any other. */
export function baseFloor({ id }: Setting, isHome: boolean): Required<Paint> {
  if (!isHome) return { color: 0xbdbcb7, pattern: PATTERNS.concrete };
  return { color: pickOne(noiseStream(id, "floor"), WOODS), pattern: PATTERNS.planks };
}

export function decorate(setting: Setting): Decor[] {
  return (setting.rooms ?? []).map(({ id, label, points }) => {
    const random = noiseStream(setting.id, "room", id);
    const isWet = /bath|toilet|utility|laundry/i.test(label);
    let floor = baseFloor(setting, true);
    if (isWet || /kitchen/i.test(label)) floor = { color: pickOne(random, TILES), pattern: PATTERNS.tiles };
    else if (/bed/i.test(label) && random() < 0.5) {
      floor = { color: pickOne(random, CARPETS), pattern: PATTERNS.carpet };
    }
    const bounds = boundsOfPoints(points);
    const isInside = insideTest({ shape: "polygon", points });
    const contains = (x: number, y: number): boolean => isWithin(bounds, x, y) && isInside(x, y);
    return { points, wallColor: pickOne(random, WALL_COLORS), floor, isWet, contains };
  });
}

/** Lays a room's floor, unless it is the base floor, and hangs its lamp. */
export function addRoom(mesh: MeshBuilder, room: Decor, base: Required<Paint>, ceilingM: number): void {
  const outline = { shape: "polygon", points: room.points } as const;
  const hasOwnFloor = room.floor.pattern !== base.pattern || room.floor.color !== base.color;
  for (const slab of hasOwnFloor ? slabsOf(sidesOf(outline)) : []) {
    mesh.polygon(slab.map(([x, y]) => [x, y, 0]), 1, room.floor);
    mesh.endPart(FLOOR_OWNER);
  }
  const [x, y] = centerOf(outline);
  if (ceilingM === Infinity || !room.contains(x, y)) return;
  const disc = (radiusM: number, z: number): Vector[] =>
    Array.from(
      { length: 16 },
      (_, i) => [x + radiusM * Math.sin(i * TURN_RAD / 16), y + radiusM * Math.cos(i * TURN_RAD / 16), z],
    );
  mesh.polygon(disc(LAMP_RADIUS_M + 0.03, ceilingM - 0.002), 1, { color: 0xb9b6ae });
  mesh.polygon(disc(LAMP_RADIUS_M, ceilingM - 0.004), 1, { color: 0xfffdf0 });
  mesh.endPart(CEILING_OWNER);
}
