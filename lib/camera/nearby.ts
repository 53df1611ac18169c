import { type Bounds, boundsOf, boundsOfPoints, insideTest, type Point, type Shape } from "../geometry/mod.ts";
import { sidesOf } from "./extrude.ts";
import type { Side } from "./surface.ts";

const LEAST_CELL_M = 2;
/** Each level's cells are this many times as wide as the last one's. */
const GROWTH = 4;
/** Things heaped deeper than this in one cell are overlooked, so that no scene makes a query slow. */
const MOST_IN_CELL = 128;

interface Entry<T> {
  readonly item: T;
  readonly bounds: Bounds;
}

/** Cells that are very far apart may share a key, which costs only time. */
function keyOf(column: number, row: number): number {
  return (column & 0x7fff) << 15 | row & 0x7fff;
}

/**
 * A hierarchical spatial hash, for choices of decor. Unlike `CollisionGeometry` it may overlook things, and in return its
 * cost does not depend on how far a scene reaches or how its things crowd.
 */
export class Nearby<T> {
  readonly #levels = new Map<number, Map<number, Entry<T>[]>>();

  constructor(items: Iterable<T>, boundsOfItem: (item: T) => Bounds) {
    for (const item of items) {
      const bounds = boundsOfItem(item);
      const entry = { item, bounds };
      let cellM = LEAST_CELL_M;
      while (GROWTH * cellM < Math.max(bounds[2] - bounds[0], bounds[3] - bounds[1])) cellM *= GROWTH;
      const cells = this.#levels.get(cellM) ?? new Map<number, Entry<T>[]>();
      this.#levels.set(cellM, cells);
      for (let row = Math.floor(bounds[1] / cellM); row * cellM <= bounds[3]; row++) {
        for (let column = Math.floor(bounds[0] / cellM); column * cellM <= bounds[2]; column++) {
          const entries = cells.get(keyOf(column, row));
          if (!entries) cells.set(keyOf(column, row), [entry]);
          else if (entries.length < MOST_IN_CELL) entries.push(entry);
        }
      }
    }
  }

  /** The things whose bounds meet some small bounds. One may be listed more than once. */
  within(area: Bounds): T[] {
    const found: T[] = [];
    this.#levels.forEach((cells, cellM) => {
      for (let row = Math.floor(area[1] / cellM); row * cellM <= area[3]; row++) {
        for (let column = Math.floor(area[0] / cellM); column * cellM <= area[2]; column++) {
          for (const { item, bounds } of cells.get(keyOf(column, row)) ?? []) {
            const meets = bounds[0] <= area[2] && bounds[2] >= area[0] && bounds[1] <= area[3] && bounds[3] >= area[1];
            if (meets) found.push(item);
          }
        }
      }
    });
    return found;
  }
}

/** Tells which of some shapes covers a point. */
export function coverTest<T extends Shape>(shapes: readonly T[]): (point: Point) => T | undefined {
  const areas = new Nearby(shapes.map((shape) => ({ shape, has: insideTest(shape) })), ({ shape }) => boundsOf(shape));
  return ([x, y]) => areas.within([x, y, x, y]).find(({ has }) => has(x, y))?.shape;
}

/** Where a ray meets an outline. */
export interface Hit {
  /** The share of the ray that was free. */
  readonly share: number;
  readonly side: Side;
}

/** Some shapes, to probe with points and short rays. */
export class Outlines {
  readonly at: (point: Point) => Shape | undefined;
  readonly #sides: Nearby<Side>;

  constructor(shapes: readonly Shape[]) {
    this.at = coverTest(shapes);
    this.#sides = new Nearby(shapes.flatMap((shape) => sidesOf(shape)), boundsOfPoints);
  }

  /** The first side between two points. */
  cast(from: Point, to: Point): Hit | undefined {
    const dx = to[0] - from[0];
    const dy = to[1] - from[1];
    let first: Hit | undefined;
    for (const side of this.#sides.within(boundsOfPoints([from, to]))) {
      const startX = side[0][0] - from[0];
      const startY = side[0][1] - from[1];
      const runX = side[1][0] - side[0][0];
      const runY = side[1][1] - side[0][1];
      const cross = dx * runY - dy * runX;
      const share = (startX * runY - startY * runX) / cross;
      const along = (startX * dy - startY * dx) / cross;
      if (share >= 0 && share <= (first?.share ?? 1) && Math.abs(along - 0.5) <= 0.5 + 1e-9) first = { share, side };
    }
    return first;
  }
}
