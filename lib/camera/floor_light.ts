import { type Bounds, CollisionGeometry, grow, type Shape } from "../geometry/mod.ts";

const LEAST_CELL_M = 0.1;
const MARGIN_M = 0.5;
const MAX_CELLS_A_SIDE = 2048;
/** Whatever stands on the floor darkens it this far round. */
const REACH_M = 0.45;
/** The light under a piece, and at its edge. */
const UNDER = 0.5;
const BESIDE = 0.62;

/** How well each point of the floor is lit. It is worked out on a grid, and only where it is looked at. */
export class FloorLight {
  readonly cellM: number;
  readonly #cellsPerM: number;
  readonly #minX: number;
  readonly #minY: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #solids: CollisionGeometry;
  /** From 1 to 255, or 0 if not yet known. */
  readonly #levels: Uint8Array;

  constructor(bounds: Bounds, standing: readonly Shape[]) {
    // A row of floor that ends at the bounds is lit from a point just past them.
    const [minX, minY, maxX, maxY] = grow(bounds, MARGIN_M);
    this.cellM = Math.max(LEAST_CELL_M, Math.max(maxX - minX, maxY - minY) / MAX_CELLS_A_SIDE);
    this.#cellsPerM = 1 / this.cellM;
    this.#minX = minX;
    this.#minY = minY;
    this.#columns = Math.ceil((maxX - minX) / this.cellM) + 2 | 0;
    this.#rows = Math.ceil((maxY - minY) / this.cellM) + 2 | 0;
    this.#solids = new CollisionGeometry(standing);
    this.#levels = new Uint8Array(this.#columns * this.#rows);
  }

  /** From 0 to 65,280, as a whole number. */
  at(x: number, y: number): number {
    const across = (x - this.#minX) * this.#cellsPerM;
    const up = (y - this.#minY) * this.#cellsPerM;
    const columns = this.#columns | 0;
    if (!(across >= 0 && up >= 0 && across < columns - 1 && up < this.#rows - 1)) return 255 << 8;
    const column = across | 0;
    const row = up | 0;
    const cell = (Math.imul(row, columns) + column) | 0;
    const levels = this.#levels;
    const lowLeft = levels[cell] || this.#measure(cell);
    const lowRight = levels[cell + 1] || this.#measure(cell + 1);
    const highLeft = levels[cell + columns] || this.#measure(cell + columns);
    const highRight = levels[cell + columns + 1] || this.#measure(cell + columns + 1);
    const low = lowLeft + (lowRight - lowLeft) * (across - column);
    const high = highLeft + (highRight - highLeft) * (across - column);
    return (256 * (low + (high - low) * (up - row))) | 0;
  }

  #measure(cell: number): number {
    const x = this.#minX + cell % this.#columns * this.cellM;
    const y = this.#minY + Math.floor(cell / this.#columns) * this.cellM;
    const share = Math.min(1, this.#solids.clearanceM(x, y, REACH_M) / REACH_M);
    this.#levels[cell] = 255 * (share === 0 ? UNDER : 1 - (1 - BESIDE) * (1 - share) ** 2);
    return this.#levels[cell];
  }
}
