import type { Frame } from "../../agent/mod.ts";
import { between, type Point, type Pose } from "../../geometry/mod.ts";
import { DepthPoints } from "./depth_points.ts";

/**
 * Things are proposed within this range. Further away, they have too few pixels to tell what they are.
 *
 * @reference ObjectNav
 */
export const SIGHT_M = 7;
export const PATCH_M = 0.1;
/**
 * The explorer takes what rises higher than this, as no wardrobe does, for a wall.
 *
 * @reference ObjectNav
 */
const WALL_M = 2.08;
/** What lies lower than this is the floor. */
const FLOOR_M = 0.08;
/** Patches are kept in a square about the camera, with a rim so that each has all its neighbours. */
const REACH = Math.ceil(SIGHT_M / PATCH_M) + 3;
export const SIDE = 2 * REACH + 1;

/** What stands on one small square of the floor. */
export interface Patch {
  /** Its place in a square grid of `SIDE` columns. */
  readonly cell: number;
  /** A point of its surface. */
  readonly point: Point;
  /** Its pixels, as places in the frame. */
  readonly pixels: number[];
  /** The area that they show. */
  areaM2: number;
  /** Whether it reaches the frame's left or right edge. */
  isCut: boolean;
}

/** What one depth image shows. */
export interface Sighting {
  readonly eye: Point;
  /** How far the view reaches along each column. */
  readonly reaches: readonly Point[];
  /** Points of walls, and of whatever is too near to show its top. */
  readonly uprights: readonly Point[];
  /** Points of all that is low enough to be in the robot's way. */
  readonly obstacles: readonly Point[];
  /** Points that are high enough to be surely of walls. */
  readonly walls: readonly Point[];
  /** What stands out from the walls and the floor. */
  readonly patches: readonly Patch[];
}

function cellsOf({ x, y, rangeM, eye }: DepthPoints): Int32Array {
  const cells = new Int32Array(x.length);
  for (let at = 0; at < cells.length; at++) {
    const across = Math.floor((x[at] - eye[0]) / PATCH_M) + REACH;
    const along = Math.floor((y[at] - eye[1]) / PATCH_M) + REACH;
    cells[at] = rangeM[at] > SIGHT_M ? -1 : along * SIDE + across;
  }
  return cells;
}

function reachesOf({ columns, x, y, z, rangeM, eye }: DepthPoints): Point[] {
  return Array.from({ length: columns }, (_, column) => {
    let furthest = x.length - columns + column;
    for (let at = column; at < x.length; at += columns) {
      if (z[at] < WALL_M && rangeM[at] > rangeM[furthest]) furthest = at;
    }
    return between(eye, [x[furthest], y[furthest]], Math.min(1, SIGHT_M / rangeM[furthest]));
  });
}

/**
 * Reads a frame's depth, and nothing else of it.
 *
 * @param tooNear What to make of something whose top is out of the frame: a near wall looks like a near wardrobe.
 */
export function sightingOf(frame: Frame, pose: Pose, tooNear: "wall" | "thing" = "wall"): Sighting {
  const points = new DepthPoints(frame, pose, 10 * SIGHT_M);
  const { columns, stridePx, x, y, z, rangeM } = points;
  const cells = cellsOf(points);
  const isByWall = new Uint8Array(SIDE * SIDE);
  const uprights = new Map<number, Point>();
  const walls = new Map<number, Point>();
  for (let at = 0; at < cells.length - columns; at++) {
    const cell = cells[at];
    if (cell < 0 || (z[at] < WALL_M && (at >= columns || tooNear === "thing"))) continue;
    const isUpright = Math.abs(rangeM[at] - rangeM[at + columns]) < (z[at] - z[at + columns]) / 2;
    if (!isUpright) continue;
    if (z[at] >= WALL_M && !walls.has(cell)) walls.set(cell, [x[at], y[at]]);
    // Skirting, frames and pictures stand a little proud of their wall.
    for (let row = cell - SIDE; row <= cell + SIDE; row += SIDE) isByWall.fill(1, row - 1, row + 2);
  }
  const patches = new Map<number, Patch>();
  const obstacles = new Map<number, Point>();
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    if (cell < 0 || z[at] < FLOOR_M || z[at] >= WALL_M) continue;
    // The robot passes under what is high up, such as a lintel.
    const isLow = z[at] < WALL_M / 2;
    if (isLow && !obstacles.has(cell)) obstacles.set(cell, [x[at], y[at]]);
    if (isByWall[cell]) {
      if (isLow && !uprights.has(cell)) uprights.set(cell, [x[at], y[at]]);
      continue;
    }
    let patch = patches.get(cell);
    if (!patch) patches.set(cell, patch = { cell, point: [x[at], y[at]], pixels: [], areaM2: 0, isCut: false });
    const column = at % columns;
    patch.pixels.push(((at - column) / columns * frame.width + column) * stridePx);
    patch.areaM2 += (stridePx * rangeM[at] / points.focalPx) ** 2;
    patch.isCut ||= column === 0 || column === columns - 1;
  }
  return {
    eye: points.eye,
    reaches: reachesOf(points),
    uprights: [...uprights.values()],
    obstacles: [...obstacles.values()],
    walls: [...walls.values()],
    patches: [...patches.values()],
  };
}
