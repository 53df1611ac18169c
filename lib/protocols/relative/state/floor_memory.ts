import { type Bounds, boundsOf, boundsOfPoints, distanceM, grow, isWithin, type Point } from "../../../geometry/mod.ts";
import type { Surroundings } from "./surroundings.ts";
import { RAY_COS, RAY_SIN, RAYS, type View } from "./view.ts";

/** A cell at which floor that has been in view meets floor that has not, or from which the target is within reach. */
export interface Spot {
  readonly cell: number;
  /** A point of the cell that the body can reach straight from the mark. */
  readonly point: Point;
  readonly mark: number;
  /** The straight distance from it to the goal region, and the room round the body there. */
  readonly leftM: number;
  readonly gapM: number;
}

/** What is known of a cell. The floor of a nook is closed, and is not looked for again. */
const UNKNOWN = 0;
const BLOCKED = 1;
const HIDDEN = 2;
const IN_VIEW = 3;
const CLOSED = 4;

/** The memory covers the start and the target, with this much round them. */
const SURROUND_M = 25;
/** Bounds the memory that a large scene takes, at the price of coarser cells. */
const MAX_CELLS_PER_SIDE = 2500;
/** A cell counts as floor if the body nearly fits at its centre, so that a narrow gap between centres is not lost. */
const SLACK_CELLS = 0.3;
const MAX_GAP_M = 0.3;
/**
 * `typesafe_drive` lists no opening into a closed space of up to this size without the target, such as that behind a
 * sofa.
 *
 * @reference Bundled agents
 */
const MAX_NOOK_M2 = 6;

/** The floor that has been in view, on a raster, and the edge beyond which it has not. */
export class FloorMemory {
  readonly cellM: number;
  readonly #bounds: Bounds;
  readonly #columns: number;
  /** From a cell to its four neighbours. */
  readonly #steps: readonly number[];
  readonly #cells: Uint8Array;
  /** For a cell in view: the latest mark that saw it, and where in the cell. */
  readonly #marks: Int32Array;
  readonly #points: Float32Array;
  /** The number of the latest search that came to each cell. */
  readonly #visits: Int32Array;
  readonly #spots = new Map<number, Spot>();
  #edge: number[] = [];
  #search = 0;
  #firstSearchOfView = 0;
  #seenParts = 0;
  #around: Surroundings;

  constructor(around: Surroundings, cellM: number) {
    this.#around = around;
    this.#bounds = grow(boundsOfPoints([around.position, around.region.center]), SURROUND_M);
    const [minX, minY, maxX, maxY] = this.#bounds;
    this.cellM = Math.max(cellM, Math.max(maxX - minX, maxY - minY) / MAX_CELLS_PER_SIDE);
    this.#columns = Math.ceil((maxX - minX) / this.cellM);
    this.#steps = [1, -1, this.#columns, -this.#columns];
    const count = this.#columns * Math.ceil((maxY - minY) / this.cellM);
    this.#cells = new Uint8Array(count);
    this.#marks = new Int32Array(count);
    this.#points = new Float32Array(2 * count);
    this.#visits = new Int32Array(count);
  }

  /** Whether a whole view from a position would lie within the raster. */
  covers([x, y]: Point): boolean {
    return isWithin(grow(this.#bounds, -SURROUND_M / 3), x, y);
  }

  /** Adds the floor that is in view from a mark of the trail. */
  addView(around: Surroundings, { from, reachM }: View, mark: number): void {
    this.#around = around;
    this.#firstSearchOfView = this.#search + 1;
    this.#forgetNearNewParts();
    const { cellM } = this;
    const cells = this.#cells;
    const marks = this.#marks;
    const points = this.#points;
    const columns = this.#columns;
    const x = (from[0] - this.#bounds[0]) / cellM;
    const y = (from[1] - this.#bounds[1]) / cellM;
    for (let ray = 0; ray < RAYS; ray++) {
      for (let along = reachM[ray] / cellM; along >= 0; along -= 0.7) {
        const column = x + along * RAY_COS[ray];
        const row = y + along * RAY_SIN[ray];
        const cell = (row | 0) * columns + (column | 0);
        if (cells[cell] !== IN_VIEW) this.#edge.push(cell);
        cells[cell] = IN_VIEW;
        marks[cell] = mark;
        points[2 * cell] = column;
        points[2 * cell + 1] = row;
      }
    }
  }

  /** Gives up the spots near a position, as standing there showed nothing new. */
  dropSpotsNear(position: Point, reachM: number): void {
    this.#edge = this.#edge.filter((cell) => distanceM(this.#pointIn(cell), position) > reachM);
  }

  /** The spots, in unbroken stretches. */
  stretches(): Spot[][] {
    const columns = this.#columns;
    const spots = new Map<number, Spot>();
    for (const cell of this.#edge) {
      const spot = (this.#steps.some((step) => this.#isHidden(cell + step)) || this.#isAtTarget(this.#pointIn(cell))) &&
        this.#spotAt(cell);
      if (spot) spots.set(cell, spot);
    }
    this.#edge = [...spots.keys()];
    const stretches: Spot[][] = [];
    for (const first of spots.values()) {
      const stretch = [first];
      spots.delete(first.cell);
      for (const { cell } of stretch) {
        for (const step of [1, columns + 1, columns, columns - 1, -1, -columns - 1, -columns, 1 - columns]) {
          const next = spots.get(cell + step);
          if (next && spots.delete(next.cell)) stretch.push(next);
        }
      }
      stretches.push(stretch);
    }
    return stretches;
  }

  /** Closes the hidden floor behind a spot if it is only a nook without the target, and says whether it was. */
  closeIfNook({ cell }: Spot): boolean {
    const { region } = this.#around;
    const near = grow(region.bounds, this.cellM);
    const visits = this.#visits;
    this.#search++;
    const search = this.#search;
    const filled = this.#hiddenBeside(cell);
    for (const at of filled) visits[at] = search;
    for (const at of filled) {
      if (filled.length * this.cellM ** 2 > MAX_NOOK_M2) return false;
      const x = this.#centerX(at);
      const y = this.#centerY(at);
      if (isWithin(near, x, y) && region.rangeM(x, y) < region.arrivalM + this.cellM && region.hasSight(x, y)) {
        return false;
      }
      for (const step of this.#steps) {
        const next = at + step;
        if (visits[next] === search || !this.#isHidden(next)) continue;
        // An earlier search from this view came here and was not closed, so it leads on.
        if (visits[next] >= this.#firstSearchOfView) return false;
        visits[next] = search;
        filled.push(next);
      }
    }
    for (const at of filled) this.#cells[at] = CLOSED;
    return true;
  }

  #isAtTarget(point: Point): boolean {
    const { region } = this.#around;
    return isWithin(region.bounds, point[0], point[1]) && region.contains(point[0], point[1]);
  }

  #centerX(cell: number): number {
    return this.#bounds[0] + (cell % this.#columns + 0.5) * this.cellM;
  }

  #centerY(cell: number): number {
    return this.#bounds[1] + (Math.floor(cell / this.#columns) + 0.5) * this.cellM;
  }

  #pointIn(cell: number): Point {
    return [
      this.#bounds[0] + this.#points[2 * cell] * this.cellM,
      this.#bounds[1] + this.#points[2 * cell + 1] * this.cellM,
    ];
  }

  #spotAt(cell: number): Spot | undefined {
    const { layout, region, radiusM } = this.#around;
    const mark = this.#marks[cell];
    const known = this.#spots.get(cell);
    if (known?.mark === mark) return known;
    const point = this.#pointIn(cell);
    const gapM = layout.solids.outlineDistanceM(point[0], point[1], radiusM + MAX_GAP_M) - radiusM;
    const spot = { cell, point, mark, gapM, leftM: region.rangeM(point[0], point[1]) - region.arrivalM };
    this.#spots.set(cell, spot);
    return gapM >= 0 ? spot : undefined;
  }

  #hiddenBeside(cell: number): number[] {
    return this.#steps.map((step) => cell + step).filter((next) => this.#isHidden(next));
  }

  #isHidden(cell: number): boolean {
    if (this.#cells[cell] === UNKNOWN) {
      const roomM = this.#around.radiusM - Math.min(SLACK_CELLS * this.cellM, this.#around.radiusM / 3);
      this.#cells[cell] =
        this.#around.layout.solids.outlineDistanceM(this.#centerX(cell), this.#centerY(cell), roomM) >= roomM
          ? HIDDEN
          : BLOCKED;
    }
    return this.#cells[cell] === HIDDEN;
  }

  /** Without the map, hidden floor is only presumed, and has to be judged again as more walls are seen. */
  #forgetNearNewParts(): void {
    const { observation: { seen = [] }, radiusM } = this.#around;
    for (const part of seen.slice(this.#seenParts)) {
      const [left, bottom, right, top] = grow(boundsOf(part), radiusM).map((edgeM, i) =>
        Math.floor((edgeM - this.#bounds[i % 2]) / this.cellM)
      );
      for (let row = bottom; row <= top; row++) {
        for (let cell = row * this.#columns + left; cell <= row * this.#columns + right; cell++) {
          if (this.#cells[cell] === HIDDEN) this.#cells[cell] = UNKNOWN;
          this.#spots.delete(cell);
        }
      }
    }
    this.#seenParts = seen.length;
  }
}
