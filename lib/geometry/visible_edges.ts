import type { CollisionGeometry } from "./collision.ts";
import { distanceToEdgeM, EDGE_STRIDE } from "./edges.ts";
import { norm, type Point } from "./frames.ts";

const CELL_M = 0.5;
/** Sorting out a cell's edges takes about as long as this many scans, so a cell that is only passed through is left. */
const SCANS_BEFORE_SORTING = 12;
const MAX_CELLS = 20_000;
/** Only the edges that fill most of the view are tried as hiding others. */
const MAX_OCCLUDERS = 24;
/** A side is taken as sure only by this margin, in square metres, so that rounding cannot hide what a beam would hit. */
const SURE_M2 = 1e-6;

/** Positive if a point lies to the left of the line from a to b. */
function sideOf(a: Point, b: Point, point: Point): number {
  return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
}

function cornersOf(x: number, y: number, halfM: number): Point[] {
  return [[x - halfM, y - halfM], [x + halfM, y - halfM], [x + halfM, y + halfM], [x - halfM, y + halfM]];
}

/** Whether every line from the eyes to the points crosses a segment, which has the eyes on its left. */
function hides([a, b]: readonly Point[], eyes: readonly Point[], points: readonly Point[]): boolean {
  return points.every((point) => sideOf(a, b, point) < -SURE_M2) &&
    points.every((point) => eyes.every((eye) => sideOf(eye, a, point) > SURE_M2 && sideOf(eye, b, point) < -SURE_M2));
}

/** For each cell of the floor, the edges that a beam from there could hit first: indoors, a few of those in range. */
export class VisibleEdges {
  readonly #solids: CollisionGeometry;
  readonly #rangeM: number;
  readonly #isOneSided: Uint8Array;
  /** A cell's edges, or until they are sorted out, its count of scans. */
  readonly #cells = new Map<number, Int32Array | number>();

  /** @param isOneSided For each shape, whether a beam passes through its far sides. */
  constructor(solids: CollisionGeometry, rangeM: number, isOneSided: Uint8Array) {
    this.#solids = solids;
    this.#rangeM = rangeM;
    this.#isOneSided = isOneSided;
  }

  /** Undefined where the robot has seldom been. */
  from(x: number, y: number): Int32Array | undefined {
    const column = Math.floor(x / CELL_M);
    const row = Math.floor(y / CELL_M);
    const key = column * 2 ** 26 + row;
    const known = this.#cells.get(key) ?? 0;
    if (typeof known !== "number") return known;
    if (this.#cells.size >= MAX_CELLS) this.#cells.clear();
    const isDue = known >= SCANS_BEFORE_SORTING;
    this.#cells.set(key, isDue ? this.#sortOut((column + 0.5) * CELL_M, (row + 0.5) * CELL_M) : known + 1);
    return undefined;
  }

  #sortOut(x: number, y: number): Int32Array {
    const { edges, owners, index } = this.#solids;
    const eyes = cornersOf(x, y, CELL_M / 2);
    const reachM = this.#rangeM + CELL_M;
    const facing: { edge: number; points: Point[] }[] = [];
    const occluders: { ends: Point[]; size: number }[] = [];
    for (const edge of index.found.subarray(0, index.around(x, y, reachM))) {
      const at = edge * EDGE_STRIDE;
      const gapM = distanceToEdgeM(edges, at, x, y);
      if (gapM > reachM) continue;
      const a: Point = [edges[at], edges[at + 1]];
      const b: Point = [edges[at + 2], edges[at + 3]];
      const radiusM = edges[at + 4];
      const isSeenFromLeft = eyes.every((eye) => sideOf(a, b, eye) > SURE_M2);
      if (isSeenFromLeft && this.#isOneSided[owners[edge]]) continue;
      facing.push({ edge, points: radiusM > 0 ? cornersOf(a[0], a[1], radiusM) : [a, b] });
      if (!isSeenFromLeft && !eyes.every((eye) => sideOf(a, b, eye) < -SURE_M2)) continue;
      occluders.push({ ends: isSeenFromLeft ? [a, b] : [b, a], size: norm(b[0] - a[0], b[1] - a[1]) / gapM });
    }
    const largest = occluders.sort((a, b) => b.size - a.size).slice(0, MAX_OCCLUDERS);
    const visible = facing.filter(({ points }) => !largest.some(({ ends }) => hides(ends, eyes, points)));
    return Int32Array.from(visible, ({ edge }) => edge);
  }
}
