import { between, type CollisionGeometry, distanceM, type Point } from "../geometry/mod.ts";
import { lightOnSide, type Side, uprightOn } from "./extrude.ts";
import type { MeshBuilder, Rgb } from "./mesh.ts";
import type { Decor } from "./rooms.ts";

/** What a home's walls are dressed from. */
export interface House {
  readonly mesh: MeshBuilder;
  readonly rooms: readonly Decor[];
  /** The walls that stand on the floor. */
  readonly walls: CollisionGeometry;
  /** Furniture that a window or a picture should not be behind. */
  readonly tallPieces: CollisionGeometry;
  readonly random: () => number;
}

const TRIM = 0xfbfaf7;
const OUTSIDE = 0xece7dc;
const SKIRTING_M = 0.1;
const DOOR_TOP_M = 2.05;
const DOOR_WIDTHS_M = [0.55, 1.7];
const FRAME_M = 0.07;
/** A side shorter than this is the end of a wall. */
const THICKEST_M = 0.35;
/** Walls darken toward a corner over this far. */
const CORNER_M = 0.5;
/** Trim lies this far off its wall for each layer, which is too little for depth to disagree with the lidar. */
const LAYER_M = 0.0005;

/** A side as a surface to draw on, in metres along it and up. */
class Surface {
  readonly lengthM: number;
  readonly light: number;
  readonly #side: Side;
  readonly #mesh: MeshBuilder;

  constructor(mesh: MeshBuilder, side: Side) {
    this.#mesh = mesh;
    this.#side = side;
    this.lengthM = distanceM(...side);
    // Light bounces round a room, so its walls differ less than the sides of a box do.
    this.light = 0.3 + 0.8 * lightOnSide(side);
  }

  pointAt(alongM: number, outM = 0): Point {
    const [from, to] = this.#side;
    const [x, y] = alongM === this.lengthM ? to : between(from, to, alongM / this.lengthM);
    return [x + outM * (to[1] - from[1]) / this.lengthM, y + outM * (from[0] - to[0]) / this.lengthM];
  }

  rectangle(
    [fromM, toM]: Point,
    [bottomM, topM]: Point,
    color: Rgb,
    shades: readonly number[] | number,
    layer = 0,
  ): void {
    const side: Side = [this.pointAt(fromM, layer * LAYER_M), this.pointAt(toM, layer * LAYER_M)];
    this.#mesh.polygon(uprightOn(side, bottomM, topM), shades, { color });
  }
}

function roomAt({ rooms }: House, point: Point): Decor | undefined {
  return rooms.find(({ contains }) => contains(...point));
}

/** The width of the doorway that the end of a wall looks across, if it does. */
function doorwayWidthM({ walls }: House, end: Surface): number | undefined {
  const [leastM, mostM] = DOOR_WIDTHS_M;
  const from = end.pointAt(end.lengthM / 2, 0.001);
  const to = end.pointAt(end.lengthM / 2, mostM);
  if (end.lengthM > THICKEST_M || walls.ownerAt(...from) >= 0) return undefined;
  const share = walls.sweep(from[0], from[1], to[0] - from[0], to[1] - from[1], 1e-6)?.share;
  const widthM = share === undefined ? 0 : 0.001 + share * (mostM - 0.001);
  return widthM >= leastM ? widthM : undefined;
}

/** Where a side passes from one room to the next, as distances along it. */
function roomBreaks({ rooms }: House, surface: Surface): number[] {
  const [fromX, fromY] = surface.pointAt(0);
  const [toX, toY] = surface.pointAt(surface.lengthM);
  const breaks = rooms.flatMap(({ points }) => points).flatMap(([x, y]) => {
    const alongM = ((x - fromX) * (toX - fromX) + (y - fromY) * (toY - fromY)) / surface.lengthM;
    const isBeside = alongM > 0.15 && alongM < surface.lengthM - 0.15 &&
      distanceM(surface.pointAt(alongM), [x, y]) < 0.2;
    return isBeside ? [Math.round(alongM * 1000) / 1000] : [];
  });
  return [0, ...new Set(breaks.sort((a, b) => a - b)), surface.lengthM];
}

function paintStretch(house: House, surface: Surface, [fromM, toM]: Point, [bottomM, topM]: Point, color: Rgb): void {
  const isCorner = (alongM: number): boolean => house.walls.clearanceM(...surface.pointAt(alongM, 0.2), 0.2) < 0.12;
  const hasRoom = toM - fromM > 2 * CORNER_M;
  const stops = [
    [fromM, hasRoom && isCorner(fromM) ? -0.09 : 0],
    ...hasRoom && isCorner(fromM) ? [[fromM + CORNER_M, 0]] : [],
    ...hasRoom && isCorner(toM) ? [[toM - CORNER_M, 0]] : [],
    [toM, hasRoom && isCorner(toM) ? -0.09 : 0],
  ];
  const { light } = surface;
  const lowM = bottomM > 0 ? bottomM : Math.min(SKIRTING_M, topM);
  const dimAt = (heightM: number): number => 0.05 * Math.min(heightM, 2.5) - 0.1;
  if (bottomM <= 0) surface.rectangle([fromM, toM], [0, lowM], TRIM, light);
  stops.slice(1).forEach(([endM, endDim], i) => {
    const [startM, startDim] = stops[i];
    const shades = [startDim + dimAt(lowM), endDim + dimAt(lowM), endDim + dimAt(topM), startDim + dimAt(topM)];
    surface.rectangle([startM, endM], [lowM, topM], color, shades.map((dim) => light + dim));
  });
}

function addWindow(surface: Surface, middleM: number, halfM: number, [sillM, headM]: Point): void {
  const { light } = surface;
  surface.rectangle([middleM - halfM - 0.04, middleM + halfM + 0.04], [sillM - 0.09, sillM - 0.05], 0xcfcac0, light, 1);
  surface.rectangle([middleM - halfM, middleM + halfM], [sillM - 0.05, headM + 0.05], TRIM, 1, 1);
  const treeM = sillM + 0.3 * (headM - sillM);
  for (const pane of [[middleM - halfM + 0.05, middleM - 0.025], [middleM + 0.025, middleM + halfM - 0.05]] as const) {
    surface.rectangle(pane, [sillM, treeM], 0xa9cf94, [0.8, 0.8, 1, 1], 2);
    surface.rectangle(pane, [treeM, headM], 0xcfe8ff, [1, 1, 0.88, 0.88], 2);
  }
}

function addPicture(surface: Surface, middleM: number, random: () => number): void {
  const halfM = 0.2 + 0.15 * random();
  const inset = (
    byM: number,
  ): [Point, Point] => [[middleM - halfM + byM, middleM + halfM - byM], [1.4 + byM, 1.9 - byM]];
  const tone = (): Rgb => 0x505050 + (Math.floor(random() * 0x1000000) & 0x7f7f7f);
  const [xs, [bottomM, topM]] = inset(0.07);
  surface.rectangle(...inset(0), 0x4a3a2c, surface.light, 1);
  surface.rectangle(...inset(0.02), TRIM, surface.light, 2);
  surface.rectangle(xs, [bottomM, 1.62], tone(), surface.light, 3);
  surface.rectangle(xs, [1.62, topM], tone(), surface.light, 3);
}

/** Puts a window in a room's outer wall, and now and then a picture on an inner one. */
function hangOn(house: House, surface: Surface, [fromM, toM]: Point, room: Decor): void {
  const halfM = Math.min(room.isWet ? 0.4 : 0.7, (toM - fromM) / 2 - 0.45);
  if (halfM < 0.3) return;
  const middleM = [0.5, 0.3, 0.7].map((share) => fromM + halfM + 0.3 + share * (toM - fromM - 2 * halfM - 0.6))
    .find((alongM) => house.tallPieces.clearanceM(...surface.pointAt(alongM), halfM + 0.1) >= halfM + 0.1);
  if (middleM === undefined) return;
  const isOuter = [-halfM, halfM].every((byM) => !roomAt(house, surface.pointAt(middleM + byM, -0.5)));
  if (isOuter) addWindow(surface, middleM, halfM, [room.isWet ? 1.45 : 1.15, 2.1]);
  else if (!room.isWet && house.random() < 0.4) addPicture(surface, middleM, house.random);
}

function addSide(
  house: House,
  owner: number,
  side: Side,
  heights: Point,
  ownColor?: Rgb,
  jambs = [false, false],
): void {
  const surface = new Surface(house.mesh, side);
  const breaks = roomBreaks(house, surface);
  const [bottomM, topM] = heights;
  breaks.slice(1).forEach((toM, i) => {
    const fromM = breaks[i];
    const room = roomAt(house, surface.pointAt((fromM + toM) / 2, 0.08));
    const frameM = Math.min(FRAME_M, toM - fromM);
    paintStretch(house, surface, [fromM, toM], heights, ownColor ?? room?.wallColor ?? OUTSIDE);
    if (room && bottomM <= 0 && topM > 2.2) hangOn(house, surface, [fromM, toM], room);
    if (jambs[0] && fromM === 0) surface.rectangle([0, frameM], [0, DOOR_TOP_M + FRAME_M], TRIM, 1, 1);
    if (jambs[1] && toM === surface.lengthM) {
      surface.rectangle([toM - frameM, toM], [0, DOOR_TOP_M + FRAME_M], TRIM, 1, 1);
    }
    house.mesh.endPart(owner, bottomM <= 0 ? [surface.pointAt(fromM), surface.pointAt(toM)] : undefined);
  });
}

/** Walls the top of a doorway, from one of its jambs, unless that was done from the other or the scene has its own. */
function addLintel(house: House, owner: number, end: Surface, widthM: number, topM: number, done: Set<string>): void {
  const key = end.pointAt(end.lengthM / 2, widthM / 2).map((value) => Math.round(value * 10 + 0.25)).join();
  if (done.has(key)) return;
  done.add(key);
  const [a, b, c, d] = [
    end.pointAt(0),
    end.pointAt(0, widthM),
    end.pointAt(end.lengthM, widthM),
    end.pointAt(end.lengthM),
  ];
  for (const side of [[a, b], [c, d]] as const) {
    new Surface(house.mesh, side).rectangle([0, widthM], [DOOR_TOP_M, DOOR_TOP_M + FRAME_M], TRIM, 1, 1);
    addSide(house, owner, side, [DOOR_TOP_M, topM]);
  }
  house.mesh.polygon([d, c, b, a].map(([x, y]) => [x, y, DOOR_TOP_M]), 0.72, { color: TRIM });
  house.mesh.endPart(owner);
}

/** Gives a function that raises one wall of a home, with its skirting, door frames and windows. */
export function wallBuilder(
  house: House,
): (owner: number, sides: readonly Side[], heights: Point, color?: Rgb) => void {
  const doorways = new Set<string>();
  return (owner, sides, heights, color) => {
    const mayHaveDoors = sides.length === 4 && heights[0] <= 0 && heights[1] > DOOR_TOP_M + FRAME_M;
    const surfaces = sides.map((side) => new Surface(house.mesh, side));
    const widthsM = surfaces.map((surface) => mayHaveDoors ? doorwayWidthM(house, surface) : undefined);
    const isJamb = (i: number): boolean => widthsM.at(i % sides.length) !== undefined;
    sides.forEach((side, i) => {
      if (!isJamb(i)) return addSide(house, owner, side, heights, color, [isJamb(i - 1), isJamb(i + 1)]);
      surfaces[i].rectangle([0, surfaces[i].lengthM], heights, TRIM, 0.84);
      house.mesh.endPart(owner, side);
      addLintel(house, owner, surfaces[i], widthsM[i]!, heights[1], doorways);
    });
  };
}
