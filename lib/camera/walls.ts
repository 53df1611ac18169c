import { boundsOfPoints, distanceM, grow, type Point, type Shape } from "../geometry/mod.ts";
import type { Doorway } from "./doorways.ts";
import { addPicture, addWindow, CURTAIN_M, TRIM } from "./hangings.ts";
import type { MeshBuilder, Rgb } from "./mesh.ts";
import type { Nearby, Outlines } from "./nearby.ts";
import type { Decor } from "./rooms.ts";
import { type Side, Surface } from "./surface.ts";

/** What a home's walls are dressed from. */
export interface House {
  readonly mesh: MeshBuilder;
  readonly roomAt: (point: Point) => Decor | undefined;
  /** The corners of the rooms' floors. */
  readonly corners: Nearby<Point>;
  /** The walls that run from the floor to above a door. */
  readonly walls: Outlines;
  /** Furniture that a window or a picture should not be behind. */
  readonly tallPieces: Nearby<Shape>;
  readonly random: () => number;
}

export const DOOR_TOP_M = 2.05;
export const DOOR_FRAME_M = 0.07;

const OUTSIDE = 0xece7dc;
const SKIRTING_M = 0.1;
const DADO_M = 1.2;
/** Walls darken toward a corner by this much, over this far. */
const CORNER_DIM = 0.08;
const CORNER_M = 0.6;
/** A wall has room for a window or a picture in each length of this. */
const BAY_M = 3.2;
const MOST_BAYS = 8;
/** A longer side is searched for rooms only this far. */
const LONGEST_M = 400;
/** A room's outline may lie this far from the face of its wall. */
const ROOM_SLACK_M = 0.25;

/** A length of a side that looks into one room, or into none. */
interface Stretch {
  readonly span: [number, number];
  readonly room: Decor | undefined;
}

function stretchesOf({ corners, roomAt }: House, surface: Surface): Stretch[] {
  const { lengthM } = surface;
  const [fromX, fromY] = surface.pointAt(0);
  const [toX, toY] = surface.pointAt(lengthM);
  const breaks = [lengthM];
  for (let startM = 0; startM < Math.min(lengthM, LONGEST_M); startM += 8) {
    const area = boundsOfPoints([surface.pointAt(startM), surface.pointAt(Math.min(lengthM, startM + 8))]);
    for (const [x, y] of corners.within(grow(area, ROOM_SLACK_M))) {
      const alongM = ((x - fromX) * (toX - fromX) + (y - fromY) * (toY - fromY)) / lengthM;
      const isWithin = alongM > 0.11 && alongM < lengthM - 0.11;
      if (isWithin && distanceM(surface.pointAt(alongM), [x, y]) < ROOM_SLACK_M) breaks.push(alongM);
    }
  }
  const stretches: Stretch[] = [];
  for (const toM of breaks.sort((a, b) => a - b)) {
    const last = stretches.at(-1);
    const fromM = last?.span[1] ?? 0;
    const middleM = (fromM + toM) / 2;
    const room = roomAt(surface.pointAt(middleM, 0.02)) ?? roomAt(surface.pointAt(middleM, ROOM_SLACK_M));
    if (last && (last.room === room || toM - fromM < 0.01)) last.span[1] = toM;
    else stretches.push({ span: [fromM, toM], room });
  }
  return stretches;
}

/** Places along a stretch, each with how much lighter the wall is there. Stretches that meet agree on it. */
function shadeStops({ walls }: House, surface: Surface, [fromM, toM]: Point): Point[] {
  const cornerNear = (endM: number, way: number): number => {
    const startM = endM - way * Math.min(CORNER_M, (toM - fromM) / 2);
    const reachM = endM + way * CORNER_M;
    const hit = walls.cast(surface.pointAt(startM, 0.05), surface.pointAt(reachM, 0.05));
    return hit ? startM + hit.share * (reachM - startM) : way * Infinity;
  };
  const firstLitM = cornerNear(fromM, -1) + CORNER_M;
  const lastLitM = cornerNear(toM, 1) - CORNER_M;
  const dimAt = (alongM: number): number =>
    CORNER_DIM * (Math.max(0, firstLitM - alongM) + Math.max(0, alongM - lastLitM)) / CORNER_M;
  const bendsM = [firstLitM, lastLitM].filter((alongM) => alongM > fromM && alongM < toM).sort((a, b) => a - b);
  return [fromM, ...bendsM, toM].map((alongM) => [alongM, -dimAt(alongM)]);
}

function paintBand(surface: Surface, stops: readonly Point[], [lowM, highM]: Point, color: Rgb): void {
  // Light bounces round a room, so its walls differ less than the sides of a box do. A shade over 1 would make a seam.
  const light = 0.38 + 0.56 * surface.light + 0.02 * surface.tone;
  const [low, high] = [lowM, highM].map((heightM) => light + 0.02 * Math.min(heightM, 3));
  stops.slice(1).forEach(([endM, end], i) => {
    const [startM, start] = stops[i];
    surface.rectangle([startM, endM], [lowM, highM], color, [low + start, low + end, high + end, high + start]);
  });
}

/** Puts a window in a bay of a room's outer wall, and now and then a picture on an inner one. */
function hangOn(house: House, surface: Surface, [fromM, toM]: Point, room: Decor): void {
  const marginM = CURTAIN_M + 0.2;
  const halfM = Math.min(room.isWet ? 0.4 : 0.7, (toM - fromM) / 2 - marginM);
  if (halfM < 0.3) return;
  const isFree = (alongM: number): boolean => {
    const reachM = halfM + CURTAIN_M;
    const front = [surface.pointAt(alongM - reachM, 0.01), surface.pointAt(alongM + reachM, 0.35)];
    return house.tallPieces.within(boundsOfPoints(front)).length === 0 && !house.walls.at(front[0]) &&
      !house.walls.cast(front[0], surface.pointAt(alongM + reachM, 0.01));
  };
  const slackM = toM - fromM - 2 * (halfM + marginM);
  const middleM = [0.5, 0.1, 0.9].map((share) => fromM + halfM + marginM + share * slackM).find(isFree);
  if (middleM === undefined) return;
  if ([-halfM, halfM].every((byM) => !house.roomAt(surface.pointAt(middleM + byM, -0.6)))) {
    addWindow(surface, [middleM - halfM, middleM + halfM], [room.isWet ? 1.4 : 1.05, 2.1], room.curtainColor);
  } else if (!room.isWet && house.random() < 0.45) {
    const reachM = Math.min(halfM, 0.22 + 0.2 * house.random());
    addPicture(surface, [middleM - reachM, middleM + reachM], [1.35, 1.85], house.random);
  }
}

function dress(house: House, surface: Surface, { span, room }: Stretch, [bottomM, topM]: Point, ownColor?: Rgb): void {
  const [fromM, toM] = span;
  const stops = shadeStops(house, surface, span);
  let lowM = bottomM;
  if (bottomM <= 0 && topM > SKIRTING_M) {
    lowM = SKIRTING_M;
    surface.rectangle(span, [0, lowM], TRIM, 0.15 + surface.light);
  }
  if (ownColor === undefined && room?.dadoColor !== undefined && lowM < DADO_M && topM > DADO_M) {
    paintBand(surface, stops, [lowM, DADO_M], room.dadoColor);
    lowM = DADO_M;
  }
  paintBand(surface, stops, [lowM, topM], ownColor ?? room?.wallColor ?? OUTSIDE);
  if (!room || bottomM > 0 || topM < 2.25) return;
  const bays = Math.min(MOST_BAYS, Math.max(1, Math.floor((toM - fromM) / BAY_M)));
  const bayM = (toM - fromM) / bays;
  for (let i = 0; i < bays; i++) hangOn(house, surface, [fromM + i * bayM, fromM + (i + 1) * bayM], room);
}

/** Raises one side of a home's wall, with its skirting, windows and pictures. */
export function addWallSide(house: House, owner: number, side: Side, heights: Point, ownColor?: Rgb): void {
  const surface = new Surface(house.mesh, side);
  for (const stretch of stretchesOf(house, surface)) {
    const [fromM, toM] = stretch.span;
    const isBuried = [0.1, 0.5, 0.9].every((share) =>
      house.walls.at(surface.pointAt(fromM + share * (toM - fromM), 0.005))
    );
    if (isBuried) {
      surface.rectangle(stretch.span, heights, ownColor ?? stretch.room?.wallColor ?? OUTSIDE, surface.light);
    } else dress(house, surface, stretch, heights, ownColor);
    house.mesh.endPart(owner, heights[0] <= 0 ? [surface.pointAt(fromM), surface.pointAt(toM)] : undefined);
  }
}

/** Frames a doorway up to `headM`, and walls it from there to `topM`. */
export function addDoorway(house: House, owner: number, doorway: Doorway, [headM, topM]: Point, ownColor?: Rgb): void {
  const { mesh, walls } = house;
  const [a, b, c, d] = doorway.points;
  for (const side of [[a, b], [c, d]] as const) {
    if (topM > headM) addWallSide(house, owner, side, [headM, topM], ownColor);
    const face = new Surface(mesh, side);
    const posts = ([[-DOOR_FRAME_M, 0], [face.lengthM, face.lengthM + DOOR_FRAME_M]] as const)
      .filter((post) => post.every((alongM, end) => walls.at(face.pointAt(alongM + (end ? -0.002 : 0.002), -0.002))));
    for (const post of posts) face.rectangle(post, [0, headM + DOOR_FRAME_M], TRIM, [0.9, 0.9, 1, 1], 1);
    face.rectangle([0, face.lengthM], [headM, headM + DOOR_FRAME_M], TRIM, 1, 1);
  }
  for (const side of [[a, d], [c, b]] as const) {
    const lining = new Surface(mesh, side);
    const isBacked = [0.01, 0.99].every((share) => walls.at(lining.pointAt(share * lining.lengthM, -0.002)));
    if (isBacked) lining.rectangle([0, lining.lengthM], [0, headM], TRIM, 0.82, 1);
  }
  mesh.polygon([d, c, b, a].map(([x, y]) => [x, y, headM - 0.0004]), 0.74, { color: TRIM });
  if (topM > headM) mesh.polygon([a, b, c, d].map(([x, y]) => [x, y, topM]), 1, { color: TRIM });
  mesh.endPart(owner);
}
