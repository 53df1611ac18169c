import {
  type Bounds,
  boundsOfPoints,
  clamp,
  grow,
  isWithin,
  norm,
  type Point,
  type Pose,
  type Scan,
  sensorPose,
  wrapRad,
} from "../../geometry/mod.ts";
import { outerRadiusM, type Robot } from "../../scene/mod.ts";

/** A return is dropped once a beam has gone this far past it. */
const SEEN_THROUGH_M = 0.2;
/** The room left for detours. More finds longer ways round, but takes more memory or coarser cells. */
const SURROUND_M = 20;
const MAX_CELLS_PER_SIDE = 1500;
/** Gaps narrower than this cost extra. */
const PREFERRED_GAP_M = 0.2;
/** How many rings of nearness are counted round each return: blocked, too narrow to turn in, and tight. */
const RINGS = 3;
const RING_COSTS = [Infinity, 8, 2];

/** An occupancy map that is built from lidar returns. What it has not seen counts as free. */
export class LidarMap {
  readonly cellM: number;
  readonly columns: number;
  readonly cellCount: number;
  readonly #bounds: Bounds;
  readonly #inner: Bounds;
  /** The latest return in each occupied cell. */
  readonly #returns = new Map<number, Point>();
  /** For each cell and ring, how many returns lie within that ring of it. Counts let a return be taken out again. */
  readonly #nearCounts: Uint16Array;
  readonly #kernel: number[] = [];
  readonly #penalties = new Map<number, number>();

  /** It covers some points, with room round them for a detour. */
  constructor(robot: Robot, covered: readonly Point[]) {
    this.#bounds = grow(boundsOfPoints(covered), SURROUND_M + 2 * outerRadiusM(robot));
    this.#inner = grow(this.#bounds, -1);
    const [minX, minY, maxX, maxY] = this.#bounds;
    const cellM = Math.max(
      clamp(robot.radiusM / 2, 0.05, 0.1),
      outerRadiusM(robot) / 6,
      Math.max(maxX - minX, maxY - minY) / MAX_CELLS_PER_SIDE,
    );
    this.cellM = cellM;
    this.columns = Math.ceil((maxX - minX) / cellM);
    this.cellCount = this.columns * Math.ceil((maxY - minY) / cellM);
    this.#nearCounts = new Uint16Array(RINGS * this.cellCount);
    const radiiM = [
      Math.max(cellM, robot.radiusM),
      Math.max(outerRadiusM(robot), robot.radiusM + cellM / 2),
      outerRadiusM(robot) + PREFERRED_GAP_M,
    ];
    const reach = Math.ceil(radiiM[2] / cellM);
    for (let up = -reach; up <= reach; up++) {
      for (let across = -reach; across <= reach; across++) {
        const ring = radiiM.findIndex((radiusM) => norm(across, up) * cellM <= radiusM + 1e-9);
        if (ring >= 0) this.#kernel.push(RINGS * (up * this.columns + across) + ring);
      }
    }
  }

  /** The cell of a point, or -1 near the map's edge. */
  cellAt(point: Point): number {
    if (!isWithin(this.#inner, point[0], point[1])) return -1;
    return Math.floor((point[1] - this.#bounds[1]) / this.cellM) * this.columns +
      Math.floor((point[0] - this.#bounds[0]) / this.cellM);
  }

  centerOf(cell: number): Point {
    return [
      this.#bounds[0] + (cell % this.columns + 0.5) * this.cellM,
      this.#bounds[1] + (Math.floor(cell / this.columns) + 0.5) * this.cellM,
    ];
  }

  /** What a metre through a cell costs: 1 in the open, and Infinity where the robot does not fit. */
  costAt(cell: number): number {
    const counts = this.#nearCounts;
    const at = RINGS * cell;
    let cost = 1;
    if (counts[at]) cost = RING_COSTS[0];
    else if (counts[at + 1]) cost = RING_COSTS[1];
    else if (counts[at + 2]) cost = RING_COSTS[2];
    return this.#penalties.size > 0 ? cost + (this.#penalties.get(cell) ?? 0) : cost;
  }

  returnsNear({ x, y }: Pose, reachM: number): Point[] {
    return [...this.#returns.values()].filter((point) =>
      Math.abs(point[0] - x) < reachM && Math.abs(point[1] - y) < reachM
    );
  }

  /** Makes the floor round a point dearer, where the robot could not get by. */
  penalize([x, y]: Point, radiusM: number, cost: number): void {
    for (let dy = -radiusM; dy <= radiusM; dy += this.cellM) {
      for (let dx = -radiusM; dx <= radiusM; dx += this.cellM) {
        const cell = this.cellAt([x + dx, y + dy]);
        this.#penalties.set(cell, (this.#penalties.get(cell) ?? 0) + cost);
      }
    }
  }

  update(scan: Scan, pose: Pose, hits: readonly Point[]): void {
    const { anglesRad, rangesM, maxRangeM } = scan;
    const sensor = sensorPose(pose, scan.mount);
    const beamsPerRad = (anglesRad.length - 1) / (anglesRad.at(-1)! - anglesRad[0]);
    this.#returns.forEach((point, cell) => {
      const dx = point[0] - sensor.x;
      const dy = point[1] - sensor.y;
      const clearM = norm(dx, dy) + SEEN_THROUGH_M;
      if (clearM >= maxRangeM) return;
      const beam = Math.floor(
        (wrapRad(Math.atan2(dy, dx) - sensor.yawRad) - anglesRad[0]) * beamsPerRad,
      );
      // Four beams must agree, so that neither a dropout nor a thin post's shadow clears it.
      if (Math.min(rangesM[beam - 1], rangesM[beam], rangesM[beam + 1], rangesM[beam + 2]) > clearM) {
        this.#count(cell, -1);
      }
    });
    for (const hit of hits) {
      const cell = this.cellAt(hit);
      if (cell >= 0 && !this.#returns.has(cell)) this.#count(cell, 1);
      if (cell >= 0) this.#returns.set(cell, hit);
    }
  }

  #count(cell: number, by: 1 | -1): void {
    if (by < 0) this.#returns.delete(cell);
    for (const offset of this.#kernel) this.#nearCounts[RINGS * cell + offset] += by;
  }
}
