import { clamp, norm } from "./frames.ts";

/** Takes a segment with a radius. A filled shape lies on the left of its edges; a circle is one edge of no length. */
export type EdgeSink = (ax: number, ay: number, bx: number, by: number, radiusM: number) => void;

/** Edges lie side by side in one array, each as ax, ay, bx, by and radius. */
export const EDGE_STRIDE = 5;

/** Rounding must not turn a slide along an edge into a push against it. */
const TOLERANCE_M = 1e-12;
const SURELY_CLEAR_M = 1e-6;

/** How far along an edge, from 0 to 1, its nearest point to a position lies. */
export function fractionAlongEdge(edges: Float64Array, at: number, x: number, y: number): number {
  const ex = edges[at + 2] - edges[at];
  const ey = edges[at + 3] - edges[at + 1];
  const squared = ex * ex + ey * ey;
  return squared === 0 ? 0 : clamp(((x - edges[at]) * ex + (y - edges[at + 1]) * ey) / squared, 0, 1);
}

export function distanceToEdgeM(edges: Float64Array, at: number, x: number, y: number): number {
  const share = fractionAlongEdge(edges, at, x, y);
  const dx = edges[at] + (edges[at + 2] - edges[at]) * share - x;
  const dy = edges[at + 1] + (edges[at + 3] - edges[at + 1]) * share - y;
  return norm(dx, dy) - edges[at + 4];
}

/**
 * The share of a move at which a point, starting at (x, y) from a disc's centre, first touches the disc.
 * Infinity if it never does. A point that already touches is free to leave.
 */
export function sweepAgainstDisc(x: number, y: number, dx: number, dy: number, radiusM: number): number {
  const closing = -(x * dx + y * dy);
  if (closing <= TOLERANCE_M * radiusM) return Infinity;
  const excess = x * x + y * y - radiusM * radiusM;
  if (excess <= 0) return 0;
  const miss = x * dy - y * dx;
  const root = (dx * dx + dy * dy) * radiusM * radiusM - miss * miss;
  return root < 0 ? Infinity : excess / (closing + Math.sqrt(root));
}

/** As {@linkcode sweepAgainstDisc}, for a disc that moves from (x, y) against an edge. */
export function sweepAgainstEdge(
  edges: Float64Array,
  at: number,
  x: number,
  y: number,
  dx: number,
  dy: number,
  radiusM: number,
): number {
  const reachM = radiusM + edges[at + 4];
  const px = x - edges[at];
  const py = y - edges[at + 1];
  const ex = edges[at + 2] - edges[at];
  const ey = edges[at + 3] - edges[at + 1];
  // Most edges lie wholly to one side of the move, which needs no root to see.
  const asideA = px * dy - py * dx;
  const asideB = asideA - (ex * dy - ey * dx);
  const nearest = asideA > 0 ? Math.min(asideA, asideB) : -Math.max(asideA, asideB);
  const roomM = reachM + SURELY_CLEAR_M;
  if (nearest > 0 && nearest * nearest > roomM * roomM * (dx * dx + dy * dy)) return Infinity;
  const lengthM = Math.sqrt(ex * ex + ey * ey);
  if (lengthM === 0) return sweepAgainstDisc(px, py, dx, dy, reachM);
  const asideM = (ex * py - ey * px) / lengthM;
  const closingM = (ey * dx - ex * dy) / lengthM * (asideM < 0 ? -1 : 1);
  const gapM = Math.abs(asideM) - reachM;
  if (gapM > Math.max(closingM, 0)) return Infinity;
  const share = gapM > 0 ? gapM / closingM : 0;
  const alongM = ((px + dx * share) * ex + (py + dy * share) * ey) / lengthM;
  if (alongM < -TOLERANCE_M) return sweepAgainstDisc(px, py, dx, dy, reachM);
  if (alongM > lengthM + TOLERANCE_M) return sweepAgainstDisc(px - ex, py - ey, dx, dy, reachM);
  return closingM > TOLERANCE_M ? share : Infinity;
}
