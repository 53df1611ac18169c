import {
  boundsOfPoints,
  type Box,
  type Circle,
  CollisionGeometry,
  cornersOf,
  distanceM,
  type Point,
  type Shape,
  toBody,
  toWorld,
} from "../geometry/mod.ts";
import { sidesOf } from "./extrude.ts";
import { KINDS } from "./furniture/mod.ts";

/** The part of an outline that a builder fills. */
export type Plot = Box | Circle;

/** A kind of furniture, and where it stands. */
export interface Fit {
  readonly kind: string;
  readonly plot: Plot;
}

/** A box or a circle stands for a polygon if it has this share of its area. */
const LEAST_FILL = 0.85;
const MOST_CORNERS = 256;
/** The kinds that come in any size. */
const SCALABLE = new Set(
  ["barrel", "basket", "bin", "box", "cabinet", "plant", "shelves", "table lamp", "television", "traffic cone"],
);

/** The largest box about the middle of a polygon, along its longest side, that lies within it and nearly fills it. */
function boxIn(outline: CollisionGeometry, points: readonly Point[]): Box | undefined {
  const [[from, to]] = sidesOf(outline.shapes[0]).sort((a, b) => distanceM(...b) - distanceM(...a));
  const frame = { x: from[0], y: from[1], yawRad: Math.atan2(to[1] - from[1], to[0] - from[0]) };
  const [minX, minY, maxX, maxY] = boundsOfPoints(points.map((point) => toBody(frame, point)));
  const center = toWorld(frame, [(minX + maxX) / 2, (minY + maxY) / 2]);
  for (const scale of [0.999, 0.98, 0.96, 0.94, 0.92]) {
    const size: Point = [scale * (maxX - minX), scale * (maxY - minY)];
    const box: Box = { shape: "box", center, size, yawRad: frame.yawRad };
    const isInside = outline.ownerAt(...cornersOf(box)[0]) >= 0;
    if (isInside && sidesOf(box).every(([a, b]) => outline.isClear(...a, ...b, 1e-6))) return box;
  }
  return undefined;
}

function areaOf(plot: Plot): number {
  return plot.shape === "box" ? plot.size[0] * plot.size[1] : Math.PI * plot.radiusM ** 2;
}

function plotOf(shape: Shape): Plot | undefined {
  if (shape.shape === "box" || shape.shape === "circle") return areaOf(shape) > 0 ? shape : undefined;
  if (shape.shape !== "polygon" || shape.points.length > MOST_CORNERS) return undefined;
  const [minX, minY, maxX, maxY] = boundsOfPoints(shape.points);
  const center: Point = [(minX + maxX) / 2, (minY + maxY) / 2];
  const [x, y] = center;
  const areaM2 = sidesOf(shape).reduce(
    (sum, [a, b]) => sum + ((a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)) / 2,
    0,
  );
  const outline = new CollisionGeometry([shape]);
  if (!(areaM2 > 0) || outline.ownerAt(x, y) < 0) return undefined;
  const circle: Circle = { shape: "circle", center, radiusM: outline.outlineDistanceM(x, y) };
  return [boxIn(outline, shape.points), circle].find((plot) => plot && areaOf(plot) >= LEAST_FILL * areaM2);
}

/** A plot's width and depth, if it faces a way. */
export function sizeFacing(plot: Plot, frontRad: number): Point {
  if (plot.shape === "circle") return [2 * plot.radiusM, 2 * plot.radiusM];
  const isAlongX = Math.abs(Math.cos(frontRad - (plot.yawRad ?? 0))) > Math.SQRT1_2;
  return isAlongX ? [plot.size[1], plot.size[0]] : plot.size;
}

/** How far a size is from a kind's usual one; Infinity if it is absurd. */
function misfitOf(kind: string, plot: Plot, heightM: number | undefined): number {
  const [widthM, depthM, usualHeightM] = KINDS[kind].sizeM;
  const sidesM = sizeFacing(plot, 0);
  const long = Math.max(...sidesM) / Math.max(widthM, depthM);
  // A screen may be as thin as it likes.
  const short = kind === "television" ? long : Math.min(...sidesM) / Math.min(widthM, depthM);
  const tall = heightM === undefined ? Math.min(short, 2) : heightM / usualHeightM;
  const isSane = SCALABLE.has(kind)
    ? Math.min(long, short, tall) > 0.15 && Math.max(short, tall) < 5 && Math.max(short / tall, tall / short) < 4.5 &&
      long < 12 * short
    : long > 0.3 && long < 8 && short > 0.4 && short < 3.5 && tall > 0.4 && tall < (kind === "bed" ? 3 : 2.3);
  return isSane ? Math.abs(Math.log(long)) + Math.abs(Math.log(short)) + 2 * Math.abs(Math.log(tall)) : Infinity;
}

/** Which of some kinds an outline is best built as, if any. The first is kept unless another suits it clearly better. */
export function fit(kinds: readonly string[], shape: Shape, heightM: number | undefined): Fit | undefined {
  const plot = kinds.length > 0 ? plotOf(shape) : undefined;
  if (!plot) return undefined;
  const misfits = kinds.map((kind, i) => misfitOf(kind, plot, heightM) + (i > 0 ? 0.6 : 0));
  const least = Math.min(...misfits);
  return least < Infinity ? { kind: kinds[misfits.indexOf(least)], plot } : undefined;
}
