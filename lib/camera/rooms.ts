import { centerOf, distanceM, type Point, TURN_RAD } from "../geometry/mod.ts";
import { PATTERNS } from "./floor_patterns.ts";
import type { Room } from "./floor_plan.ts";
import type { MeshBuilder, Paint, Rgb, Vector } from "./mesh.ts";
import { noiseStream, pickOne } from "./noise.ts";
import { CEILING_OWNER, FLOOR_OWNER } from "./painter.ts";

/** A room with its paint and its floor. */
export interface Decor extends Room {
  readonly wallColor: Rgb;
  readonly floor: Required<Paint>;
  /** Whether it is a bathroom or the like, whose windows are small and high. */
  readonly isWet: boolean;
  /** The colour of the lower part of its walls, if that differs. */
  readonly dadoColor: Rgb | undefined;
  readonly curtainColor: Rgb | undefined;
}

export const CEILING = 0xfdfcf9;
export const CONCRETE = { color: 0xbdbcb7, pattern: PATTERNS.concrete };
export const LAWN = { color: 0x7fa85a, pattern: PATTERNS.carpet };

const WALL_COLORS = [0xeee7d9, 0xeedfc4, 0xdbe2e4, 0xd5e0cc, 0xeddbcd, 0xcfdce8, 0xe4e1da, 0xebdfbd];
const DADOS = [0xb5d2d8, 0xbcd3c2, 0xc4cbd4, 0xd9cbb4];
const CURTAINS = [0xd8cbb2, 0xb4bcc4, 0xf4f0e6, 0xb9c0aa];
const WOODS = [0xdbad78, 0xc99a66, 0xb58558, 0xe3c497];
const TILES = [0xeceae4, 0xd9dde0, 0xe6dac4, 0xbfc6cc];
const CARPETS = [0xcfc3b0, 0xb4b6ba, 0xc2b7ad];
const LAMP_RADIUS_M = 0.2;
const LAMP_CORNERS = 12;

/** The boards that run through a home. */
export function boardsOf(sceneId: string): Required<Paint> {
  return { color: pickOne(noiseStream(sceneId, "floor"), WOODS), pattern: PATTERNS.planks };
}

export function decorate(sceneId: string, room: Room): Decor {
  const random = noiseStream(sceneId, "room", room.id);
  const isWet = /bath|toilet|shower|utility|laundry|\bwc\b/i.test(room.label);
  const isTiled = isWet || /kitchen/i.test(room.label);
  let floor = boardsOf(sceneId);
  if (isTiled) floor = { color: pickOne(random, TILES), pattern: PATTERNS.tiles };
  else if (/bed/i.test(room.label) && random() < 0.5) {
    floor = { color: pickOne(random, CARPETS), pattern: PATTERNS.carpet };
  }
  return {
    ...room,
    floor,
    isWet,
    wallColor: isWet ? 0xeeeeea : pickOne(random, WALL_COLORS),
    dadoColor: isWet ? pickOne(random, DADOS) : undefined,
    curtainColor: !isTiled && random() < 0.7 ? pickOne(random, CURTAINS) : undefined,
  };
}

export function addFloor(mesh: MeshBuilder, { slabs, floor }: Decor): void {
  for (const slab of slabs) {
    mesh.polygon(slab.map(([x, y]) => [x, y, 0]), 1, floor);
    mesh.endPart(FLOOR_OWNER);
  }
}

/** Roofs a room that stands under the open sky. */
export function addCeiling(mesh: MeshBuilder, { slabs }: Room, ceilingM: number): void {
  for (const slab of slabs) {
    mesh.polygon(slab.toReversed().map(([x, y]) => [x, y, ceilingM]), 0.93, { color: CEILING });
    mesh.endPart(CEILING_OWNER);
  }
}

/** The shorter side of a piece of floor. */
function breadthM([a, b, c, d]: readonly Point[]): number {
  return Math.min(distanceM(a, b), distanceM(b, c), distanceM(c, d));
}

/** Sets a lamp in the ceiling over the broadest part of a room. */
export function addLamp(mesh: MeshBuilder, { slabs }: Room, ceilingM: number): void {
  const [broadest] = slabs.toSorted((a, b) => breadthM(b) - breadthM(a));
  if (!broadest || breadthM(broadest) < 4 * LAMP_RADIUS_M) return;
  const [x, y] = centerOf({ shape: "polygon", points: broadest });
  const disc = (radiusM: number, z: number): Vector[] =>
    Array.from({ length: LAMP_CORNERS }, (_, i) => {
      const rad = i * TURN_RAD / LAMP_CORNERS;
      return [x + radiusM * Math.sin(rad), y + radiusM * Math.cos(rad), z];
    });
  mesh.polygon(disc(LAMP_RADIUS_M + 0.04, ceilingM - 0.0004), 1, { color: 0xbdb8ab });
  mesh.polygon(disc(LAMP_RADIUS_M, ceilingM - 0.0008), 1, { color: 0xfffdf0 });
  mesh.endPart(CEILING_OWNER);
}
