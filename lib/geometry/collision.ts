import { EdgeIndex } from "./edge_index.ts";
import { distanceToEdgeM, EDGE_STRIDE, fractionAlongEdge, sweepAgainstEdge } from "./edges.ts";
import { between, norm, type Point } from "./frames.ts";
import { type Bounds, boundsOf, forEachEdge, insideTest, isWithin, type Shape } from "./shapes.ts";

/** The point of an outline that is nearest to some position. */
export interface Nearest {
  readonly point: Point;
  readonly distanceM: number;
  /** The shape's index in `CollisionGeometry.shapes`. */
  readonly owner: number;
}

/** Where a moving disc first touches something. */
export interface SweepHit {
  /** The share of the move that was free. */
  readonly share: number;
  /** A unit vector from the touched point toward the disc. */
  readonly normal: Point;
  readonly owner: number;
}

/** With this few edges, looking at all of them beats the index. */
const FEW_EDGES = 16;

function indexOfBounds(all: readonly Bounds[]): EdgeIndex {
  return new EdgeIndex(Float64Array.from(all.flatMap(([minX, minY, maxX, maxY]) => {
    const middle = between([minX, minY], [maxX, maxY], 0.5);
    return [...middle, ...middle, Math.max(maxX - minX, maxY - minY) / 2];
  })));
}

/** Static shapes behind a spatial index, for distances, rays and swept discs. */
export class CollisionGeometry {
  readonly shapes: readonly Shape[];
  readonly edges: Float64Array;
  readonly owners: Int32Array;
  readonly index: EdgeIndex;
  readonly #bounds: readonly Bounds[];
  /** Holds each shape as a square round its bounds. */
  #shapeIndex: EdgeIndex | undefined;
  readonly #insideTests: ((x: number, y: number) => boolean)[];
  /** The edge that the last distance query or sweep found. */
  #edge = -1;
  #lastBlocker = -1;

  constructor(shapes: readonly Shape[]) {
    const edges: number[] = [];
    const owners: number[] = [];
    shapes.forEach((shape, owner) =>
      forEachEdge(shape, (ax, ay, bx, by, radiusM) => {
        edges.push(ax, ay, bx, by, radiusM);
        owners.push(owner);
      })
    );
    this.shapes = shapes;
    this.edges = new Float64Array(edges);
    this.owners = new Int32Array(owners);
    this.index = new EdgeIndex(this.edges);
    this.#bounds = shapes.map(boundsOf);
    this.#insideTests = shapes.map(insideTest);
  }

  /** The first shape that covers a position, or -1. */
  ownerAt(x: number, y: number): number {
    if (this.shapes.length === 1) return isWithin(this.#bounds[0], x, y) && this.#insideTests[0](x, y) ? 0 : -1;
    this.#shapeIndex ??= indexOfBounds(this.#bounds);
    const index = this.#shapeIndex;
    let first = -1;
    for (let i = index.around(x, y, 0) - 1; i >= 0; i--) {
      const owner = index.found[i];
      if ((first >= 0 && owner > first) || !isWithin(this.#bounds[owner], x, y)) continue;
      if (this.#insideTests[owner](x, y)) first = owner;
    }
    return first;
  }

  /** The distance to the nearest outline, at most `maxM`. Enough for a position known to be outside every shape. */
  outlineDistanceM(x: number, y: number, maxM = Infinity): number {
    const { edges, index } = this;
    let bestM = maxM;
    this.#edge = -1;
    index.begin();
    const isFew = this.owners.length <= FEW_EDGES;
    for (let reachM = isFew ? Infinity : index.cellM / 2;; reachM *= 2) {
      const lookM = Math.min(reachM, bestM);
      const count = isFew ? index.collectAll() : index.collect(x - lookM, y - lookM, x + lookM, y + lookM);
      for (let i = 0; i < count; i++) {
        const distanceM = distanceToEdgeM(edges, index.found[i] * EDGE_STRIDE, x, y);
        if (distanceM >= bestM) continue;
        bestM = distanceM;
        this.#edge = index.found[i];
      }
      if (bestM <= reachM) return Math.max(bestM, 0);
    }
  }

  /** Whether an outline is nearer than `withinM`. It is quickest for points that follow one another along an outline. */
  isNearOutline(x: number, y: number, withinM: number): boolean {
    if (this.#edge >= 0 && distanceToEdgeM(this.edges, this.#edge * EDGE_STRIDE, x, y) < withinM) return true;
    return this.outlineDistanceM(x, y, withinM) < withinM;
  }

  /** The distance to the nearest shape, at most `maxM`, and 0 inside one. */
  clearanceM(x: number, y: number, maxM = Infinity): number {
    return this.ownerAt(x, y) >= 0 ? 0 : this.outlineDistanceM(x, y, maxM);
  }

  /** Whether the bounds of any edge meet these. */
  hasEdgeNear([minX, minY, maxX, maxY]: Bounds): boolean {
    const { edges, index } = this;
    const meets = (at: number, low: number, high: number, radiusM: number): boolean =>
      Math.min(edges[at], edges[at + 2]) - radiusM <= high && Math.max(edges[at], edges[at + 2]) + radiusM >= low;
    index.begin();
    return index.found.subarray(0, index.collect(minX, minY, maxX, maxY)).some((edge) => {
      const at = edge * EDGE_STRIDE;
      return meets(at, minX, maxX, edges[at + 4]) && meets(at + 1, minY, maxY, edges[at + 4]);
    });
  }

  /** Whether a disc overlaps nothing. */
  fits(x: number, y: number, radiusM: number): boolean {
    return this.outlineDistanceM(x, y, radiusM) >= radiusM && this.ownerAt(x, y) < 0;
  }

  /** The nearest point of any outline within `maxM`. */
  nearest(x: number, y: number, maxM = Infinity): Nearest | undefined {
    const distanceM = this.outlineDistanceM(x, y, maxM);
    if (this.#edge < 0) return undefined;
    const [awayX, awayY] = this.#awayFromEdge(x, y);
    return { point: [x - awayX * distanceM, y - awayY * distanceM], distanceM, owner: this.owners[this.#edge] };
  }

  /** The first touch of a disc that moves by (dx, dy), however long the move. With radius 0 it is a ray. */
  sweep(x: number, y: number, dx: number, dy: number, radiusM: number): SweepHit | undefined {
    const share = this.#firstHitFraction(x, y, dx, dy, radiusM, false);
    if (share > 1) return undefined;
    return { share, normal: this.#awayFromEdge(x + dx * share, y + dy * share), owner: this.owners[this.#edge] };
  }

  /** Whether a disc can move in a straight line between two positions. */
  isClear(fromX: number, fromY: number, toX: number, toY: number, radiusM: number): boolean {
    return this.blocker(fromX, fromY, toX, toY, radiusM, -1) < 0;
  }

  /** Some edge that stops a disc between two positions, or -1. The `likely` edge, if it is one, is tested first. */
  blocker(fromX: number, fromY: number, toX: number, toY: number, radiusM: number, likely: number): number {
    const dx = toX - fromX;
    const dy = toY - fromY;
    if (likely >= 0 && sweepAgainstEdge(this.edges, likely * EDGE_STRIDE, fromX, fromY, dx, dy, radiusM) <= 1) {
      return likely;
    }
    // Consecutive queries are often blocked by the same edge.
    const last = this.#lastBlocker;
    if (last >= 0 && sweepAgainstEdge(this.edges, last * EDGE_STRIDE, fromX, fromY, dx, dy, radiusM) <= 1) return last;
    return this.#firstHitFraction(fromX, fromY, dx, dy, radiusM, true) > 1 ? -1 : this.#lastBlocker;
  }

  #firstHitFraction(x: number, y: number, dx: number, dy: number, radiusM: number, stopAtFirstHit: boolean): number {
    const { edges, index } = this;
    const pieces = Math.min(Math.ceil(Math.max(Math.abs(dx), Math.abs(dy), 1e-9) / index.cellM), 1024);
    let best = Infinity;
    index.begin();
    for (let piece = 0; piece < pieces && best > piece / pieces; piece++) {
      const x0 = x + dx * piece / pieces;
      const y0 = y + dy * piece / pieces;
      const x1 = x0 + dx / pieces;
      const y1 = y0 + dy / pieces;
      const count = index.collect(
        Math.min(x0, x1) - radiusM,
        Math.min(y0, y1) - radiusM,
        Math.max(x0, x1) + radiusM,
        Math.max(y0, y1) + radiusM,
      );
      for (let i = 0; i < count; i++) {
        const share = sweepAgainstEdge(edges, index.found[i] * EDGE_STRIDE, x, y, dx, dy, radiusM);
        if (share > 1 || share >= best) continue;
        if (stopAtFirstHit) {
          this.#lastBlocker = index.found[i];
          return share;
        }
        best = share;
        this.#edge = index.found[i];
      }
    }
    return best;
  }

  #awayFromEdge(x: number, y: number): Point {
    const { edges } = this;
    const at = this.#edge * EDGE_STRIDE;
    const share = fractionAlongEdge(edges, at, x, y);
    const dx = x - edges[at] - (edges[at + 2] - edges[at]) * share;
    const dy = y - edges[at + 1] - (edges[at + 3] - edges[at + 1]) * share;
    const lengthM = norm(dx, dy);
    return lengthM === 0 ? [1, 0] : [dx / lengthM, dy / lengthM];
  }
}
