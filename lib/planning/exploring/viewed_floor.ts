import { between, distanceM, type Point } from "../../geometry/mod.ts";
import type { LidarMap } from "../mapless/lidar_map.ts";
import type { Sighting } from "./sighting.ts";

/** Things at the frame's sides are cut off, so this share of it on each side does not count as viewed. */
const MARGIN_SHARE = 0.12;
/** From close by, a tall thing passes for a wall, so none is looked for this near to it. */
const OWN_M = 0.2;

/** The cells of a map that the camera has looked over, and the walls that it saw. */
export class ViewedFloor {
  readonly rangeM: number;
  readonly #map: LidarMap;
  readonly #isViewed: Uint8Array;
  readonly #isWall: Uint8Array;

  /** Floor that is further from the camera than `rangeM` does not count as viewed. */
  constructor(map: LidarMap, rangeM: number) {
    this.#map = map;
    this.rangeM = rangeM;
    this.#isViewed = new Uint8Array(map.cellCount);
    this.#isWall = new Uint8Array(map.cellCount);
  }

  add({ eye, reaches, walls, uprights }: Sighting): void {
    const margin = Math.floor(MARGIN_SHARE * reaches.length);
    for (const reach of reaches.slice(margin, reaches.length - margin)) {
      const end = between(eye, reach, Math.min(1, this.rangeM / distanceM(eye, reach)));
      for (const cell of this.#cellsOn(eye, end)) this.#isViewed[cell] = 1;
    }
    for (const wall of [...walls, ...uprights]) this.#isWall[this.#map.cellAt(wall)] = 1;
  }

  /** Stops the floor round a point from drawing the robot, such as that on which it stands. */
  dismiss([x, y]: Point, radiusM: number): void {
    for (let dy = -radiusM; dy <= radiusM; dy += this.#map.cellM / 2) {
      for (const cell of this.#cellsOn([x - radiusM, y + dy], [x + radiusM, y + dy])) this.#isViewed[cell] = 1;
    }
  }

  /** Whether it is viewed. What lies off the map counts as viewed, so that the robot stays on it. */
  has(point: Point): boolean {
    return this.#isViewed[this.#map.cellAt(point)] !== 0;
  }

  /** The length of a line that is not viewed. */
  unviewedM(from: Point, to: Point): number {
    return this.#cellsOn(from, to).filter((cell) => this.#isViewed[cell] === 0).length * this.#map.cellM;
  }

  hasWallBetween(from: Point, to: Point): boolean {
    const short = between(from, to, Math.max(0, 1 - OWN_M / distanceM(from, to)));
    return this.#cellsOn(from, short, 0.3).some((cell) => this.#isWall[cell] === 1);
  }

  /** Whether a point lies in a stretch of floor of at least some area, that is unviewed and on which the robot fits. */
  isFrontier(point: Point, leastM2: number): boolean {
    if (this.has(point)) return false;
    const map = this.#map;
    const stretch = new Set([map.cellAt(point)]);
    for (const cell of stretch) {
      if (stretch.size * map.cellM ** 2 >= leastM2) return true;
      for (const next of [cell + 1, cell - 1, cell + map.columns, cell - map.columns]) {
        if (this.#isViewed[next] === 0 && map.costAt(next) < Infinity) stretch.add(next);
      }
    }
    return false;
  }

  #cellsOn(from: Point, to: Point, stepCells = 1): number[] {
    const steps = Math.ceil(distanceM(from, to) / (stepCells * this.#map.cellM)) || 1;
    const cells: number[] = [];
    for (let step = 0; step <= steps; step++) cells.push(this.#map.cellAt(between(from, to, step / steps)));
    return cells;
  }
}
