import { distanceM, type Path, type Point, type Pose, type Scan, sensorPose, toBody } from "../../geometry/mod.ts";

/** JevNav's costmap: its size, its cells, and how far from a hit a cell is near. */
export const SIDE_CELLS = 21;
export const CELL_M = 0.2;
export const NEAR_M = 0.6;
const MIDDLE = (SIDE_CELLS - 1) / 2;
const REACH_M = Math.SQRT2 * (MIDDLE + 0.5) * CELL_M;
/** A quarter of a cell, so that a beam misses few of the cells that it crosses. */
const SAMPLE_M = 0.05;
const ROUTE_SAMPLE_M = 0.1;

/** What is known of a cell, in rising order of danger. */
export const UNSEEN = 0;
export const FREE = 1;
export const NEAR = 2;
export const LETHAL = 3;
export const HIT = 4;

/** The window round a pose, with the robot in the middle cell, facing the top row. */
export interface Costmap {
  /** Row by row from the top. */
  readonly cells: Uint8Array;
  /** The part of the route inside the window, as `[ahead, left]`. */
  readonly route: readonly Point[];
  /** Every lidar hit, in or out of the window, as `[ahead, left]`; undefined for a beam that hit nothing. */
  readonly hits: readonly (Point | undefined)[];
}

export const ROBOT_CELL = MIDDLE * SIDE_CELLS + MIDDLE;

/** The cell that holds a point of the robot's frame, or -1 outside the window. */
export function cellAt(aheadM: number, leftM: number): number {
  // This runs for every sample of every beam, and truncating is much faster than Math.round.
  const row = MIDDLE - aheadM / CELL_M + 0.5;
  const column = MIDDLE - leftM / CELL_M + 0.5;
  return row >= 0 && row < SIDE_CELLS && column >= 0 && column < SIDE_CELLS
    ? (row | 0) * SIDE_CELLS + (column | 0)
    : -1;
}

/** A cell's centre as `[ahead, left]`. */
export function centerOfCell(cell: number): Point {
  return [(MIDDLE - Math.floor(cell / SIDE_CELLS)) * CELL_M, (MIDDLE - cell % SIDE_CELLS) * CELL_M];
}

/** Marks the free cells round each hit, measuring between cell centres. */
export function inflate(cells: Uint8Array, radiusM: number): void {
  const reach = Math.floor(Math.max(NEAR_M, radiusM) / CELL_M + 1e-9);
  const lethal = (radiusM / CELL_M) ** 2 + 1e-9;
  const near = (NEAR_M / CELL_M) ** 2 + 1e-9;
  for (let hit = cells.indexOf(HIT); hit >= 0; hit = cells.indexOf(HIT, hit + 1)) {
    const hitRow = Math.floor(hit / SIDE_CELLS);
    const hitColumn = hit % SIDE_CELLS;
    for (let row = Math.max(0, hitRow - reach); row <= Math.min(SIDE_CELLS - 1, hitRow + reach); row++) {
      for (
        let column = Math.max(0, hitColumn - reach);
        column <= Math.min(SIDE_CELLS - 1, hitColumn + reach);
        column++
      ) {
        const cell = row * SIDE_CELLS + column;
        const squared = (row - hitRow) ** 2 + (column - hitColumn) ** 2;
        if (cells[cell] === UNSEEN) continue;
        if (squared <= lethal) cells[cell] = Math.max(cells[cell], LETHAL);
        else if (squared <= near) cells[cell] = Math.max(cells[cell], NEAR);
      }
    }
  }
}

function visibleRoute(route: Path, fromM: number, center: Pose): Point[] {
  const points: Point[] = [];
  for (let alongM = fromM; alongM < route.lengthM + ROUTE_SAMPLE_M; alongM += ROUTE_SAMPLE_M) {
    const point = toBody(center, route.at(alongM));
    if (cellAt(...point) < 0) break;
    if (points.length === 0 || distanceM(points.at(-1)!, point) > 0) points.push(point);
  }
  return points;
}

/** Fills the window round `center` from a scan that was taken at `scannedAt`. It keeps no memory. */
export function buildCostmap(
  scan: Scan,
  scannedAt: Pose,
  center: Pose,
  radiusM: number,
  route: Path,
  alongM: number,
): Costmap {
  const cells = new Uint8Array(SIDE_CELLS ** 2);
  const sensor = sensorPose(scannedAt, scan.mount);
  const [x, y] = toBody(center, [sensor.x, sensor.y]);
  const reachM = REACH_M + Math.abs(x) + Math.abs(y);
  const hits = scan.rangesM.map((rangeM, beam): Point | undefined => {
    const angleRad = sensor.yawRad - center.yawRad + scan.anglesRad[beam];
    const cos = Math.cos(angleRad);
    const sin = Math.sin(angleRad);
    for (let sampleM = 0, endM = Math.min(rangeM, reachM); sampleM < endM; sampleM += SAMPLE_M) {
      const cell = cellAt(x + sampleM * cos, y + sampleM * sin);
      if (cell >= 0) cells[cell] ||= FREE;
    }
    if (rangeM >= scan.maxRangeM) return undefined;
    const hit: Point = [x + rangeM * cos, y + rangeM * sin];
    const cell = cellAt(hit[0], hit[1]);
    if (cell >= 0) cells[cell] = HIT;
    return hit;
  });
  inflate(cells, radiusM);
  return { cells, route: visibleRoute(route, alongM, center), hits };
}
