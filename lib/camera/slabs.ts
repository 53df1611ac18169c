import type { Point } from "../geometry/mod.ts";

type Edge = readonly [low: Point, high: Point];

function xAt([low, high]: Edge, y: number): number {
  return low[0] + (high[0] - low[0]) * (y - low[1]) / (high[1] - low[1]);
}

/** Cuts whatever some edges enclose into trapezoids with level bases, whose corners run anticlockwise. */
export function slabsOf(outline: readonly (readonly [Point, Point])[]): Point[][] {
  const edges = outline.filter(([a, b]) => a[1] !== b[1]).map(([a, b]): Edge => a[1] < b[1] ? [a, b] : [b, a]);
  const starting = Map.groupBy(edges, ([low]) => low[1]);
  const levels = [...new Set(edges.flat().map(([, y]) => y))].sort((a, b) => a - b);
  const slabs: Point[][] = [];
  /** Each slab that is still growing, by its left edge: its right edge, and where it began. */
  let open = new Map<Edge, { right: Edge; fromY: number }>();
  let crossing: Edge[] = [];
  levels.forEach((y, i) => {
    const middleY = (y + (levels[i + 1] ?? y)) / 2;
    crossing = [...crossing.filter(([, high]) => high[1] > y), ...starting.get(y) ?? []]
      .sort((a, b) => xAt(a, middleY) - xAt(b, middleY));
    const next: typeof open = new Map();
    for (let at = 0; at + 1 < crossing.length; at += 2) {
      const earlier = open.get(crossing[at]);
      next.set(crossing[at], earlier?.right === crossing[at + 1] ? earlier : { right: crossing[at + 1], fromY: y });
    }
    for (const [left, slab] of open) {
      const { right, fromY } = slab;
      if (next.get(left) === slab) continue;
      slabs.push([[xAt(left, fromY), fromY], [xAt(right, fromY), fromY], [xAt(right, y), y], [xAt(left, y), y]]);
    }
    open = next;
  });
  return slabs;
}

/** A rectangle of a table's cells that have one value. */
export interface Block<T> {
  readonly value: T;
  /** As column and row, anticlockwise. */
  readonly corners: [number, number][];
}

/** Joins the cells of a table that have the same value into rectangles. Cells whose value is falsy are left out. */
export function blocksOf<T>(columns: number, rows: number, valueAt: (column: number, row: number) => T): Block<T>[] {
  const blocks: Block<T>[] = [];
  /** The last block that began at each column. */
  const lastAt = new Map<number, Block<T>>();
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns;) {
      const from = column;
      const value = valueAt(from, row);
      do column++; while (column < columns && valueAt(column, row) === value);
      if (!value) continue;
      const below = lastAt.get(from);
      if (below?.value === value && below.corners[2][0] === column && below.corners[2][1] === row) {
        below.corners[2][1]++;
        below.corners[3][1]++;
        continue;
      }
      blocks.push({ value, corners: [[from, row], [column, row], [column, row + 1], [from, row + 1]] });
      lastAt.set(from, blocks.at(-1)!);
    }
  }
  return blocks;
}
