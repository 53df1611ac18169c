import { EDGE_STRIDE } from "./edges.ts";
import { clamp } from "./frames.ts";
import type { Bounds } from "./shapes.ts";

/** Smaller cells leave fewer edges to test in each, but take more memory and more cells to walk. */
const MAX_CELLS_PER_SIDE = 512;
const MIN_CELL_M = 0.25;

/** A uniform grid over edges. Queries leave their answer in `found`, so that hot loops allocate nothing. */
export class EdgeIndex {
  /** The numbers of the edges that the last query found. */
  readonly found: Int32Array;
  readonly cellM: number;
  /** Round all the edges. */
  readonly bounds: Bounds;
  readonly #minX: number;
  readonly #minY: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #starts: Int32Array;
  readonly #entries: Int32Array;
  readonly #stamps: Float64Array;
  #stamp = 0;

  constructor(edges: Float64Array) {
    const count = edges.length / EDGE_STRIDE;
    let minX = count ? Infinity : 0;
    let minY = minX;
    let maxX = -minX;
    let maxY = -minX;
    for (let at = 0; at < edges.length; at += EDGE_STRIDE) {
      minX = Math.min(minX, Math.min(edges[at], edges[at + 2]) - edges[at + 4]);
      maxX = Math.max(maxX, Math.max(edges[at], edges[at + 2]) + edges[at + 4]);
      minY = Math.min(minY, Math.min(edges[at + 1], edges[at + 3]) - edges[at + 4]);
      maxY = Math.max(maxY, Math.max(edges[at + 1], edges[at + 3]) + edges[at + 4]);
    }
    const widthM = maxX - minX;
    const heightM = maxY - minY;
    const oneEdgeEachM = Math.sqrt(widthM * heightM / Math.max(count, 1));
    this.cellM = Math.max(MIN_CELL_M, oneEdgeEachM, Math.max(widthM, heightM) / MAX_CELLS_PER_SIDE);
    this.bounds = [minX, minY, maxX, maxY];
    this.#minX = minX;
    this.#minY = minY;
    this.#columns = Math.floor(widthM / this.cellM) + 1;
    this.#rows = Math.floor(heightM / this.cellM) + 1;
    this.found = new Int32Array(count);
    this.#stamps = new Float64Array(count);

    const starts = new Int32Array(this.#columns * this.#rows + 1);
    this.#forEachCell(edges, (cell) => {
      starts[cell]++;
    });
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    const entries = new Int32Array(starts[starts.length - 1]);
    this.#forEachCell(edges, (cell, edge) => {
      starts[cell]--;
      entries[starts[cell]] = edge;
    });
    this.#starts = starts;
    this.#entries = entries;
  }

  /** Starts a query. Until the next one, no edge is found twice. */
  begin(): void {
    this.#stamp++;
  }

  /** Finds the edges in the cells under a rectangle, and returns how many. */
  collect(minX: number, minY: number, maxX: number, maxY: number): number {
    const starts = this.#starts;
    const entries = this.#entries;
    const stamps = this.#stamps;
    const stamp = this.#stamp;
    const first = this.#column(minX);
    const last = this.#column(maxX);
    const lastRow = this.#row(maxY);
    let count = 0;
    for (let row = this.#row(minY); row <= lastRow; row++) {
      const end = starts[row * this.#columns + last + 1];
      for (let i = starts[row * this.#columns + first]; i < end; i++) {
        const edge = entries[i];
        if (stamps[edge] === stamp) continue;
        stamps[edge] = stamp;
        this.found[count++] = edge;
      }
    }
    return count;
  }

  collectAll(): number {
    const { found } = this;
    for (let edge = 0; edge < found.length; edge++) found[edge] = edge;
    return found.length;
  }

  /** A whole query for the edges that may lie within `reachM` of a position. */
  around(x: number, y: number, reachM: number): number {
    this.begin();
    return this.collect(x - reachM, y - reachM, x + reachM, y + reachM);
  }

  #column(x: number): number {
    return clamp(Math.floor((x - this.#minX) / this.cellM), 0, this.#columns - 1);
  }

  #row(y: number): number {
    return clamp(Math.floor((y - this.#minY) / this.cellM), 0, this.#rows - 1);
  }

  /** Row by row, so that a long slanting edge claims a stripe of cells rather than its whole bounding box. */
  #forEachCell(edges: Float64Array, visit: (cell: number, edge: number) => void): void {
    for (let edge = 0; edge * EDGE_STRIDE < edges.length; edge++) {
      const at = edge * EDGE_STRIDE;
      const ax = edges[at];
      const ay = edges[at + 1];
      const ex = edges[at + 2] - ax;
      const ey = edges[at + 3] - ay;
      const padM = edges[at + 4] + 1e-9;
      const lastRow = this.#row(Math.max(ay, ay + ey) + padM);
      for (let row = this.#row(Math.min(ay, ay + ey) - padM); row <= lastRow; row++) {
        const lowY = this.#minY + row * this.cellM - padM;
        const highY = lowY + this.cellM + 2 * padM;
        const x0 = ax + ex * (ey ? clamp((lowY - ay) / ey, 0, 1) : 0);
        const x1 = ax + ex * (ey ? clamp((highY - ay) / ey, 0, 1) : 1);
        const last = this.#column(Math.max(x0, x1) + padM);
        for (let column = this.#column(Math.min(x0, x1) - padM); column <= last; column++) {
          visit(row * this.#columns + column, edge);
        }
      }
    }
  }
}
