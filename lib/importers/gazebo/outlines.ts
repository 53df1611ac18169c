import { area, EndType, FillRule, inflatePaths, JoinType, type Path64, simplifyPaths, union } from "clipper2-ts";
import { between, insideTest, type Point } from "../../geometry/mod.ts";

/** A closed line. An outer one runs anticlockwise, and a hole clockwise. */
export type Ring = readonly Point[];

/** A connected area. */
export interface Patch {
  readonly outer: Ring;
  readonly holes: readonly Ring[];
}

/** Clipper works in whole numbers. */
const UNITS_PER_M = 10_000;
const SIMPLIFY_M = 0.002;
/** Many overlapping outlines are joined much faster a few at a time. */
const BATCH = 64;
/**
 * A smaller hole in an outline is filled, as it is the inside of a bin or a cupboard, and not floor.
 *
 * @reference Importing Gazebo worlds
 */
const LEAST_HOLE_M2 = 1;

const toPath = (ring: Ring): Path64 =>
  ring.map(([x, y]) => ({ x: Math.round(x * UNITS_PER_M), y: Math.round(y * UNITS_PER_M) }));
const toRing = (path: Path64): Ring => path.map(({ x, y }) => [x / UNITS_PER_M, y / UNITS_PER_M]);

/** Negative for a hole. */
export function areaM2(ring: Ring): number {
  return area(toPath(ring)) / UNITS_PER_M ** 2;
}

export function ringsOf({ outer, holes }: Patch): Ring[] {
  return [outer, ...holes];
}

/** The outline moved outward, or inward by a negative length. */
export function grown(rings: readonly Ring[], byM: number): Ring[] {
  return inflatePaths(rings.map(toPath), byM * UNITS_PER_M, JoinType.Miter, EndType.Polygon).map(toRing);
}

function unionOf(areas: readonly Path64[][]): Path64[] {
  if (areas.length <= BATCH) return union(areas.flat(), FillRule.NonZero);
  const half = areas.length >> 1;
  return union([...unionOf(areas.slice(0, half)), ...unionOf(areas.slice(half))], FillRule.NonZero);
}

function simplified(ring: Ring): Ring {
  const simple = toRing(simplifyPaths([toPath(ring)], SIMPLIFY_M * UNITS_PER_M)[0]);
  // A thin sheet would be simplified away.
  return Math.abs(areaM2(simple) / areaM2(ring) - 1) < 0.05 ? simple : ring;
}

/** The patches that some areas cover, smallest first. Small holes are filled, and so are those that pass `isSolid`. */
export function patchesOf(areas: readonly (readonly Ring[])[], isSolid = (_hole: Ring) => false): Patch[] {
  const rings = unionOf(areas.map((rings) => rings.map(toPath)))
    .map((path) => ({ ring: toRing(path), sizeM2: area(path) / UNITS_PER_M ** 2 }))
    .sort((a, b) => Math.abs(b.sizeM2) - Math.abs(a.sizeM2));
  const patches: Patch[] = [];
  // Each ring so far, innermost first, with the holes of the patch that lies just inside it, if one does.
  const around: { contains: (x: number, y: number) => boolean; holes: Ring[] | undefined }[] = [];
  for (const { ring, sizeM2 } of rings) {
    // Rings may share a corner, but not a side.
    const onSide = between(ring[0], ring[1], 0.5);
    let holes = around.find(({ contains }) => contains(...onSide))?.holes;
    if (sizeM2 > 0 && !holes) {
      holes = [];
      patches.unshift({ outer: ring, holes });
    } else if (sizeM2 <= -LEAST_HOLE_M2 && !isSolid(ring)) {
      holes?.push(ring);
      holes = undefined;
    }
    around.unshift({ contains: insideTest({ shape: "polygon", points: ring }), holes });
  }
  return patches.map(({ outer, holes }) => ({ outer: simplified(outer), holes: holes.map(simplified) }));
}

export function surrounds(points: Ring, [x, y]: Point): boolean {
  return insideTest({ shape: "polygon", points })(x, y);
}

/** A patch as one line, since a polygon has no holes. A cut of no width leads left from each hole. */
export function singleRing({ outer, holes }: Patch): Ring {
  const fromLeftmost = holes.map((hole) => {
    const first = hole.reduce((best, [x], i) => x < hole[best][0] ? i : best, 0);
    return [...hole.slice(first), ...hole.slice(0, first + 1)];
  });
  let ring = outer;
  for (const hole of fromLeftmost.sort((a, b) => a[0][0] - b[0][0])) {
    const [x, y] = hole[0];
    let cut = { after: 0, x: -Infinity };
    for (const [i, [ax, ay]] of ring.entries()) {
      const [bx, by] = ring[(i + 1) % ring.length];
      const crossingX = ax + (bx - ax) * (y - ay) / (by - ay);
      if (ay > y !== by > y && crossingX <= x && crossingX > cut.x) cut = { after: i, x: crossingX };
    }
    ring = [...ring.slice(0, cut.after + 1), [cut.x, y], ...hole, [cut.x, y], ...ring.slice(cut.after + 1)];
  }
  return ring;
}

/** Twice the area of a triangle, positive if it runs anticlockwise. */
export function turnOf(a: readonly number[], b: readonly number[], c: readonly number[]): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

export function convexHull(points: readonly Point[]): Ring {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((side) => {
    const chain: Point[] = [];
    for (const point of side) {
      while (chain.length > 1 && turnOf(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}
