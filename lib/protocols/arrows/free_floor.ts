import FlatQueue from "flatqueue";
import type { Frame, Observation } from "../../agent/mod.ts";
import { hitPoints, norm, type Point, type Pose, TURN_RAD, wrapRad } from "../../geometry/mod.ts";
import { DepthPoints } from "../../planning/mod.ts";
import { outerRadiusM, type Robot } from "../../scene/mod.ts";

const BODY: Pose = { x: 0, y: 0, yawRad: 0 };
/**
 * The longest leg that an arrow stands for. A large robot's may be longer.
 *
 * @reference ObjectNav
 */
const LONGEST_LEG_M = 2.5;
/** Nothing further off than this beyond a leg's end matters to it. */
const BEYOND_M = 1;
/** What lies lower is the floor, and the robot passes under what is higher, such as a lintel. */
const FLOOR_M = 0.1;
const OVERHEAD_M = 1.2;
const POINT_SPACING_M = 0.04;
const LEAST_GAP_M = 0.04;
/** Narrower gaps cost extra, so that a way keeps to the middle of a door. */
const ROOMY_GAP_M = 0.2;
const TIGHT_COST = 3;
const SECTORS = 180;
const CELLS_PER_WAYPOINT = 5;
const MOVES = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]] as const;

/** A place that the robot can drive to, and turn at. */
export interface Spot {
  readonly cell: number;
  readonly rangeM: number;
  readonly bearingRad: number;
}

function sectorOf(bearingRad: number): number {
  return (Math.round(bearingRad / TURN_RAD * SECTORS) + SECTORS) % SECTORS;
}

function standingIn(frame: Frame, reachM: number): Point[] {
  const { x, y, z, rangeM } = new DepthPoints(frame, BODY, 100 * reachM);
  const points = new Map<number, Point>();
  for (let at = 0; at < x.length; at++) {
    if (z[at] < FLOOR_M || z[at] > OVERHEAD_M || rangeM[at] > reachM) continue;
    const key = Math.round(x[at] / POINT_SPACING_M) * 2 ** 14 + Math.round(y[at] / POINT_SPACING_M);
    if (!points.has(key)) points.set(key, [x[at], y[at]]);
  }
  return [...points.values()];
}

/** The floor that the depth image and the lidar show to be free just now, and the ways over it, in the body frame. */
export class FreeFloor {
  readonly longestLegM: number;
  /** Points on what the camera sees, which the lidar may miss. */
  readonly depthPoints: readonly Point[];
  /** Those, and the lidar's hits. */
  readonly obstacles: readonly Point[];
  readonly spots: Spot[] = [];
  readonly #cellM: number;
  /** The cells from the robot to the grid's edge. */
  readonly #reach: number;
  readonly #side: number;
  readonly #sightsM = new Float64Array(SECTORS);
  readonly #parents: Int32Array;

  constructor(robot: Robot, { scan, camera }: Observation<"scan" | "camera">) {
    const outerM = outerRadiusM(robot);
    this.longestLegM = Math.max(LONGEST_LEG_M, 5 * outerM);
    this.#cellM = this.longestLegM / 50;
    this.#reach = Math.ceil(this.longestLegM / this.#cellM) + 2;
    this.#side = 2 * this.#reach + 1;
    this.#parents = new Int32Array(this.#side ** 2).fill(-1);
    this.depthPoints = standingIn(camera, this.longestLegM + outerM + BEYOND_M);
    this.obstacles = [...this.depthPoints, ...hitPoints(scan, BODY).filter((hit) => hit !== undefined)];
    const lidarFieldRad = scan.anglesRad.at(-1)! - scan.anglesRad[0];
    for (let sector = 0; sector < SECTORS; sector++) {
      const bearingRad = wrapRad(sector * TURN_RAD / SECTORS);
      const isCovered = Math.abs(bearingRad) <= camera.fieldRad / 2 ||
        Math.abs(wrapRad(bearingRad - scan.mount[2])) <= lidarFieldRad / 2 + TURN_RAD / SECTORS;
      this.#sightsM[sector] = isCovered ? Infinity : outerM;
    }
    for (const [x, y] of this.obstacles) {
      const sector = sectorOf(Math.atan2(y, x));
      this.#sightsM[sector] = Math.min(this.#sightsM[sector], norm(x, y));
    }
    this.#search(robot.radiusM, outerM);
  }

  /** How far off the first thing is along a bearing; Infinity if nothing is near. Neighbours fill the gaps between beams. */
  sightM(bearingRad: number): number {
    const sector = sectorOf(bearingRad);
    const sightsM = this.#sightsM;
    return Math.min(sightsM[(sector + SECTORS - 1) % SECTORS], sightsM[sector], sightsM[(sector + 1) % SECTORS]);
  }

  /** The way from the robot to a spot. */
  wayTo(spot: Spot): Point[] {
    const points: Point[] = [];
    for (let cell = spot.cell, count = 0; this.#parents[cell] >= 0; cell = this.#parents[cell], count++) {
      if (count % CELLS_PER_WAYPOINT === 0) points.unshift(this.#centerOf(cell));
    }
    return [[0, 0], ...points.filter((point) => norm(...point) > 2 * this.#cellM)];
  }

  #centerOf(cell: number): Point {
    return [
      (cell % this.#side - this.#reach) * this.#cellM,
      (Math.floor(cell / this.#side) - this.#reach) * this.#cellM,
    ];
  }

  /** Each cell's distance to the nearest obstacle, up to a most. */
  #clearancesM(mostM: number): Float32Array {
    const side = this.#side;
    const cellM = this.#cellM;
    const squares = new Float32Array(side * side).fill((mostM / cellM) ** 2);
    const span = mostM / cellM;
    for (const point of this.obstacles) {
      const x = point[0] / cellM + this.#reach;
      const y = point[1] / cellM + this.#reach;
      for (let row = Math.max(0, Math.ceil(y - span)); row < Math.min(side, y + span); row++) {
        for (let column = Math.max(0, Math.ceil(x - span)); column < Math.min(side, x + span); column++) {
          const square = (column - x) * (column - x) + (row - y) * (row - y);
          if (square < squares[row * side + column]) squares[row * side + column] = square;
        }
      }
    }
    return squares.map((square) => Math.sqrt(square) * cellM);
  }

  /** Dijkstra's search from the robot, over the floor in sight. */
  #search(innerM: number, outerM: number): void {
    const roomyM = outerM + ROOMY_GAP_M;
    const clearancesM = this.#clearancesM(roomyM);
    const costs = new Float64Array(clearancesM.length).fill(Infinity);
    const start = this.#reach * this.#side + this.#reach;
    const queue = new FlatQueue<number>();
    costs[start] = 0;
    queue.push(start, 0);
    while (queue.length > 0) {
      const cost = queue.peekValue()!;
      const cell = queue.pop()!;
      if (cost > costs[cell]) continue;
      const [x, y] = this.#centerOf(cell);
      const rangeM = norm(x, y);
      const bearingRad = Math.atan2(y, x);
      if (rangeM > this.longestLegM || rangeM > this.sightM(bearingRad)) continue;
      if (clearancesM[cell] >= outerM + LEAST_GAP_M) this.spots.push({ cell, rangeM, bearingRad });
      // A robot that stands too near to something may still move away from it.
      const leastM = Math.min(innerM + LEAST_GAP_M, clearancesM[cell]);
      for (const move of MOVES) {
        const next = cell + move[1] * this.#side + move[0];
        if (clearancesM[next] < leastM) continue;
        const tightness = (roomyM - clearancesM[next]) / (roomyM - innerM);
        const total = cost + norm(move[0], move[1]) * (1 + TIGHT_COST * tightness * tightness);
        if (total >= costs[next]) continue;
        costs[next] = total;
        this.#parents[next] = cell;
        queue.push(next, total);
      }
    }
  }
}
