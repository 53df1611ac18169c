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
