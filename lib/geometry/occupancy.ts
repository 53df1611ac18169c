import type { EdgeSink } from "./edges.ts";
import { type Point, type Pose, toBody, toWorld } from "./frames.ts";

/**
 * A grid is an occupancy map.
 *
 * @reference Scene obstacles
 */
export interface Grid {
  /** Names the shape. */
  readonly shape: "grid";
  /** The lower left corner of the last row. */
  readonly origin: Point;
  /** Its turn about the origin; 0 if left out. */
  readonly yawRad?: number;
  /** A cell's width and height, in metres. */
  readonly cellSize: Point;
  /** The top row first: `#` blocks and `.` is free. */
  readonly rows: readonly string[];
}

const BLOCKED = "#".charCodeAt(0);

function frameOf({ origin, yawRad = 0 }: Grid): Pose {
  return { x: origin[0], y: origin[1], yawRad };
}

/** Levels count from the bottom row. Outside the grid nothing blocks. */
function isBlocked({ rows }: Grid, column: number, level: number): boolean {
  if (level < 0 || level >= rows.length || column < 0 || column >= rows[0].length) return false;
  return rows[rows.length - 1 - level].charCodeAt(column) === BLOCKED;
}

function latticePoint(grid: Grid, column: number, level: number): Point {
  return toWorld(frameOf(grid), [column * grid.cellSize[0], level * grid.cellSize[1]]);
}

export function gridCorners(grid: Grid): Point[] {
  const columns = grid.rows[0].length;
  const levels = grid.rows.length;
  return [[0, 0], [columns, 0], [columns, levels], [0, levels]].map(([x, y]) => latticePoint(grid, x, y));
}

export function gridTest(grid: Grid): (x: number, y: number) => boolean {
  const frame = frameOf(grid);
  return (x, y) => {
    const [alongM, upM] = toBody(frame, [x, y]);
    return isBlocked(grid, Math.floor(alongM / grid.cellSize[0]), Math.floor(upM / grid.cellSize[1]));
  };
}

/** Whether the outline turns outward where one of its edges starts. At an inner corner, the cell before the edge blocks. */
export function isOuterCorner(grid: Grid, edges: Float64Array, at: number): boolean {
  const [x, y] = toBody(frameOf(grid), [edges[at], edges[at + 1]]);
  const [endX, endY] = toBody(frameOf(grid), [edges[at + 2], edges[at + 3]]);
  const column = Math.round(x / grid.cellSize[0]);
  const level = Math.round(y / grid.cellSize[1]);
  const across = Math.sign(Math.round(endX / grid.cellSize[0]) - column);
  const up = Math.sign(Math.round(endY / grid.cellSize[1]) - level);
  return !isBlocked(grid, Math.floor(column + (up - across) / 2), Math.floor(level - (across + up) / 2));
}

/** The columns at which a row changes between free and blocked, followed by Infinity. */
function changesIn(row = ""): number[] {
  const changes: number[] = [];
  for (let from = row.indexOf("#"); from >= 0;) {
    const to = row.indexOf(".", from);
    changes.push(from, to < 0 ? row.length : to);
    from = to < 0 ? -1 : row.indexOf("#", to);
  }
  changes.push(Infinity);
  return changes;
}

/** The outline of the blocked cells, with straight runs joined. It looks only where a row or the one below it changes. */
export function gridEdges(grid: Grid, sink: EdgeSink): void {
  const { rows, origin: [x, y], cellSize: [widthM, heightM], yawRad = 0 } = grid;
  const cos = Math.cos(yawRad);
  const sin = Math.sin(yawRad);
  const emit = (column0: number, level0: number, column1: number, level1: number, side: number): void => {
    const ax = (side < 0 ? column1 : column0) * widthM;
    const ay = (side < 0 ? level1 : level0) * heightM;
    const bx = (side < 0 ? column0 : column1) * widthM;
    const by = (side < 0 ? level0 : level1) * heightM;
    sink(x + ax * cos - ay * sin, y + ax * sin + ay * cos, x + bx * cos - by * sin, y + bx * sin + by * cos, 0);
  };
  const upSides = new Int8Array(rows[0].length + 1);
  const upStarts = new Int32Array(rows[0].length + 1);
  let below = changesIn();
  for (let level = 0; level <= rows.length; level++) {
    const own = changesIn(rows[rows.length - 1 - level]);
    let flatSide = 0;
    let flatStart = 0;
    // An odd number of changes so far means a blocked cell.
    let passed = 0;
    let passedBelow = 0;
    while (Math.min(own[passed], below[passedBelow]) < Infinity) {
      const column = Math.min(own[passed], below[passedBelow]);
      const left = passed & 1;
      if (own[passed] === column) passed++;
      if (below[passedBelow] === column) passedBelow++;
      const here = passed & 1;
      const side = here - (passedBelow & 1);
      if (side !== flatSide) {
        if (flatSide) emit(flatStart, level, column, level, flatSide);
        flatSide = side;
        flatStart = column;
      }
      if (left - here !== upSides[column]) {
        if (upSides[column]) emit(column, upStarts[column], column, level, upSides[column]);
        upSides[column] = left - here;
        upStarts[column] = level;
      }
    }
    below = own;
  }
}
