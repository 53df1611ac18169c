import type { EdgeSink } from "./edges.ts";
import { clamp, norm, type Point, toWorld } from "./frames.ts";
import { type Grid, gridCorners, gridEdges, gridTest } from "./occupancy.ts";

/**
 * A box is a rectangle, optionally turned about its centre. A `Point` is `[x, y]`.
 *
 * @reference Scene obstacles
 */
export interface Box {
  /** Names the shape. */
  readonly shape: "box";
  /** Its middle. */
  readonly center: Point;
  /** Its full sides, in metres, before turning. */
  readonly size: Point;
  /** Its turn; 0 if left out. */
  readonly yawRad?: number;
}

/**
 * A circle is a filled disc.
 *
 * @reference Scene obstacles
 */
export interface Circle {
  /** Names the shape. */
  readonly shape: "circle";
  /** Its middle. */
  readonly center: Point;
  /** Its radius. */
  readonly radiusM: number;
}

/**
 * A polygon is filled, and may be concave. A polyline is open, and has no thickness.
 *
 * @reference Scene obstacles
 */
export interface Chain {
  /** Names the shape. */
  readonly shape: "polygon" | "polyline";
  /** Its corners, in order. */
  readonly points: readonly Point[];
}

/** A footprint on the floor, in the world frame. */
export type Shape = Box | Circle | Chain | Grid;

/** `[minX, minY, maxX, maxY]`, in metres. */
export type Bounds = readonly [number, number, number, number];

/** A polygon is cut into bands, so that a point is tested against few sides. More bands take more memory. */
const SIDES_PER_BAND = 16;
const MAX_BANDS = 64;

export function cornersOf(shape: Box | Chain | Grid): readonly Point[] {
  if (shape.shape === "grid") return gridCorners(shape);
  if (shape.shape !== "box") return shape.points;
  const pose = { x: shape.center[0], y: shape.center[1], yawRad: shape.yawRad ?? 0 };
  const x = shape.size[0] / 2;
  const y = shape.size[1] / 2;
  return [toWorld(pose, [-x, -y]), toWorld(pose, [x, -y]), toWorld(pose, [x, y]), toWorld(pose, [-x, y])];
}

export function boundsOfPoints(points: readonly Point[]): Bounds {
  let minX = Infinity;
  let minY = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  for (const [x, y] of points) {
    minX = Math.min(minX, x);
    minY = Math.min(minY, y);
    maxX = Math.max(maxX, x);
    maxY = Math.max(maxY, y);
  }
  return [minX, minY, maxX, maxY];
}

export function boundsOf(shape: Shape): Bounds {
  if (shape.shape !== "circle") return boundsOfPoints(cornersOf(shape));
  return grow([...shape.center, ...shape.center], shape.radiusM);
}

export function boundsOfAll(shapes: readonly Shape[]): Bounds {
  return boundsOfPoints(shapes.map(boundsOf).flatMap(([minX, minY, maxX, maxY]) => [[minX, minY], [maxX, maxY]]));
}

export function grow([minX, minY, maxX, maxY]: Bounds, byM: number): Bounds {
  return [minX - byM, minY - byM, maxX + byM, maxY + byM];
}

export function isWithin(bounds: Bounds, x: number, y: number): boolean {
  // Here and in other hot code, indexing is several times as fast as destructuring.
  return x >= bounds[0] && x <= bounds[2] && y >= bounds[1] && y <= bounds[3];
}

/** The border of some bounds as a closed line. */
export function borderOf([minX, minY, maxX, maxY]: Bounds): Chain {
  return { shape: "polyline", points: [[minX, minY], [maxX, minY], [maxX, maxY], [minX, maxY], [minX, minY]] };
}

export function centerOf(shape: Shape): Point {
  if (shape.shape === "box" || shape.shape === "circle") return shape.center;
  const [minX, minY, maxX, maxY] = boundsOf(shape);
  return [(minX + maxX) / 2, (minY + maxY) / 2];
}

/** Positive when the corners run anticlockwise. */
function signedAreaM2(points: readonly Point[]): number {
  return points.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = points[(i + 1) % points.length];
    return sum + (x * nextY - nextX * y) / 2;
  }, 0);
}

export function forEachEdge(shape: Shape, sink: EdgeSink): void {
  if (shape.shape === "grid") return gridEdges(shape, sink);
  if (shape.shape === "circle") return sink(...shape.center, ...shape.center, shape.radiusM);
  const corners = cornersOf(shape);
  const isOpen = shape.shape === "polyline";
  const points = isOpen || signedAreaM2(corners) >= 0 ? corners : corners.toReversed();
  for (let i = 0; i < points.length - Number(isOpen); i++) {
    const next = points[(i + 1) % points.length];
    sink(points[i][0], points[i][1], next[0], next[1], 0);
  }
}

/** A test for whether a position lies in the shape's filled area. */
export function insideTest(shape: Shape): (x: number, y: number) => boolean {
  if (shape.shape === "polyline") return () => false;
  if (shape.shape === "grid") return gridTest(shape);
  if (shape.shape === "circle") {
    const { center: [centerX, centerY], radiusM } = shape;
    return (x, y) => (x - centerX) ** 2 + (y - centerY) ** 2 < radiusM ** 2;
  }
  return polygonTest(cornersOf(shape));
}

/** The sides are sorted into horizontal bands, so that a test looks at only a few of a long outline's. */
function polygonTest(corners: readonly Point[]): (x: number, y: number) => boolean {
  const [, minY, , maxY] = boundsOfPoints(corners);
  const count = Math.min(MAX_BANDS, Math.ceil(corners.length / SIDES_PER_BAND));
  const bandAt = (y: number): number => clamp(Math.floor(count * (y - minY) / (maxY - minY || 1)), 0, count - 1);
  const bands = Array.from({ length: count }, (): number[] => []);
  corners.forEach(([x, y], i) => {
    const [lastX, lastY] = corners.at(i - 1)!;
    for (let band = bandAt(Math.min(y, lastY)); band <= bandAt(Math.max(y, lastY)); band++) {
      bands[band].push(x, y, lastX, lastY);
    }
  });
  return (x, y) => {
    const sides = bands[count > 1 ? bandAt(y) : 0];
    let isInside = false;
    for (let at = 0; at < sides.length; at += 4) {
      const straddles = sides[at + 1] > y !== sides[at + 3] > y;
      if (
        straddles && x < sides[at] + (sides[at + 2] - sides[at]) * (y - sides[at + 1]) / (sides[at + 3] - sides[at + 1])
      ) isInside = !isInside;
    }
    return isInside;
  };
}

/** The distance from a position to a rectangle; 0 inside it. */
export function gapToBoundsM(bounds: Bounds, x: number, y: number): number {
  return norm(Math.max(bounds[0] - x, 0, x - bounds[2]), Math.max(bounds[1] - y, 0, y - bounds[3]));
}
