import { type Bounds, grow, type Point } from "../../geometry/mod.ts";
import { extentOf, type Room } from "./floor_plan.ts";
import { boundsAroundSegment, facesOf } from "./walls.ts";
import { GRID_CM, HALF_WALL_CM } from "./measure.ts";

/** Half the narrowest passage. */
export const CLEARANCE_CM = 35;

/** The grid points of one room that are at least `CLEARANCE_CM` from every wall and item. */
export class FreeSpaceGrid {
  readonly #extent: Bounds;
  readonly #columns: number;
  #open: Uint8Array;

  constructor(room: Room) {
    this.#extent = extentOf([room]);
    const [minX, minY, maxX, maxY] = this.#extent;
    this.#columns = (maxX - minX) / GRID_CM + 1;
    this.#open = new Uint8Array(this.#columns * ((maxY - minY) / GRID_CM + 1));
    for (const part of room.parts) this.#fill(this.#open, part, 1, 1);
    for (const face of facesOf(room)) {
      this.#fill(this.#open, grow(boundsAroundSegment(face, 0), HALF_WALL_CM), CLEARANCE_CM, 0);
    }
  }

  /** Blocks some areas, unless that would split the floor, close an entrance, or put one of `wanted` out of reach. */
  tryBlock(areas: readonly Bounds[], entrances: readonly Point[], wanted: readonly Bounds[]): boolean {
    const open = this.#open.slice();
    for (const area of areas) this.#fill(open, area, CLEARANCE_CM, 0);
    const starts = entrances.map(([x, y]) => this.#index(x, y));
    if (starts.some((at) => !open[at])) return false;
    const unreached = open.slice();
    const pending = [starts[0]];
    while (pending.length > 0) {
      const at = pending.pop()!;
      if (!unreached[at]) continue;
      unreached[at] = 0;
      pending.push(at - 1, at + 1, at - this.#columns, at + this.#columns);
    }
    const isInReach = (area: Bounds): boolean => {
      let isOpen = false;
      this.#within(area, 2 * CLEARANCE_CM, (at) => {
        if (open[at]) isOpen = true;
      });
      return isOpen;
    };
    if (unreached.includes(1) || !wanted.every(isInReach)) return false;
    this.#open = open;
    return true;
  }

  #fill(cells: Uint8Array, area: Bounds, reachCm: number, value: 0 | 1): void {
    this.#within(area, reachCm, (at) => {
      cells[at] = value;
    });
  }

  #index(x: number, y: number): number {
    return (y - this.#extent[1]) / GRID_CM * this.#columns + (x - this.#extent[0]) / GRID_CM;
  }

  /** Visits the grid points nearer than `reachCm` to an area. */
  #within([minX, minY, maxX, maxY]: Bounds, reachCm: number, visit: (at: number) => void): void {
    const [left, bottom, right, top] = this.#extent;
    const first = (least: number, from: number): number =>
      Math.max(least, Math.ceil((from - reachCm) / GRID_CM) * GRID_CM);
    for (let y = first(bottom, minY); y <= Math.min(top, maxY + reachCm); y += GRID_CM) {
      for (let x = first(left, minX); x <= Math.min(right, maxX + reachCm); x += GRID_CM) {
        const dx = Math.max(minX - x, 0, x - maxX);
        const dy = Math.max(minY - y, 0, y - maxY);
        if (dx * dx + dy * dy < reachCm * reachCm) visit(this.#index(x, y));
      }
    }
  }
}
