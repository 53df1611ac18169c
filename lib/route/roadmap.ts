import {
  between,
  type Bounds,
  clamp,
  CLEARANCE_M,
  type CollisionGeometry,
  gapToBoundsM,
  norm,
  type Point,
  TURN_RAD,
  wrapRad,
} from "../geometry/mod.ts";
import { type Arc, findArcs } from "./arcs.ts";
import { type Fan, Sight } from "./sight.ts";

/** A straight leg between two directed arcs, tangent to both. Offsets are metres from an arc's start. */
export interface Link {
  readonly exitOffsetM: number;
  readonly directedArc: number;
  readonly entryOffsetM: number;
  readonly lengthM: number;
}

/** With this few arcs, trying all of them beats finding those in sight. */
export const FEW_ARCS = 500;
const TOLERANCE_M = 1e-6;
const ANGLE_SLACK_RAD = 1e-6;

/** A directed arc's table row: centre, radius (negative if clockwise), middle direction, cosine of half its span. */
const STRIDE = 6;

/**
 * The tangent graph of a disc among obstacles, in which shortest paths are exact. Arc `i` gives the directed arcs `2i`
 * (anticlockwise) and `2i + 1` (clockwise). Links are found when a search first reaches a directed arc.
 */
export class Roadmap {
  readonly solids: CollisionGeometry;
  /** The disc's radius plus `CLEARANCE_M`. */
  readonly radiusM: number;
  readonly directedArcCount: number;
  readonly #arcs: readonly Arc[];
  readonly #firstArcOfEdge: Int32Array;
  readonly #sight: Sight;
  readonly #table: Float64Array;
  readonly #links: (Link[] | undefined)[];
  readonly #blockers: Int32Array;
  #all: number[] | undefined;
  /** The last tangent's unit normal, to its right. */
  #normalX = 0;
  #normalY = 0;

  constructor(solids: CollisionGeometry, radiusM: number) {
    this.solids = solids;
    this.radiusM = radiusM + CLEARANCE_M;
    ({ arcs: this.#arcs, firstOfEdge: this.#firstArcOfEdge } = findArcs(solids, this.radiusM));
    this.#sight = new Sight(solids, this.radiusM);
    this.directedArcCount = 2 * this.#arcs.length;
    this.#links = new Array(this.directedArcCount);
    this.#blockers = new Int32Array(this.directedArcCount).fill(-1);
    this.#table = Float64Array.from(this.#arcs.flatMap(({ x, y, radiusM, fromRad, spanRad }) => {
      const cos = Math.cos(fromRad + spanRad / 2);
      const sin = Math.sin(fromRad + spanRad / 2);
      const halfRad = spanRad / 2 + ANGLE_SLACK_RAD;
      const minCosine = halfRad >= Math.PI ? -2 : Math.cos(halfRad) - 1e-15;
      return [x, y, radiusM, cos, sin, minCosine, x, y, -radiusM, -cos, -sin, minCosine];
    }));
  }

  isClear(from: Point, to: Point): boolean {
    return this.solids.isClear(from[0], from[1], to[0], to[1], this.radiusM - TOLERANCE_M);
  }

  /** Some edge between two positions, or -1. */
  blocker(from: Point, to: Point, likely: number): number {
    return this.solids.blocker(from[0], from[1], to[0], to[1], this.radiusM - TOLERANCE_M, likely);
  }

  /** Whether the last tangent from a position is clear. Queries follow a robot, so an arc's last blocker is likely. */
  isTangentClear(from: Point, directedArc: number): boolean {
    this.#blockers[directedArc] = this.blocker(from, this.touchPoint(directedArc), this.#blockers[directedArc]);
    return this.#blockers[directedArc] < 0;
  }

  /** The position itself, or one pushed just clear of what it touches. Undefined if there is no room near. */
  nudgeFree(position: Point): Point | undefined {
    for (let push = 0; push < 32; push++) {
      const nearest = this.solids.nearest(position[0], position[1], this.radiusM - TOLERANCE_M / 2);
      if (!nearest) return this.solids.ownerAt(position[0], position[1]) < 0 ? position : undefined;
      if (nearest.distanceM === 0) return undefined;
      // Each push overshoots more, which is what gets out of a sharp wedge.
      const overshootM = (this.radiusM - nearest.distanceM) * push / 4;
      const pushed = between(nearest.point, position, (this.radiusM + overshootM) / nearest.distanceM);
      if (!this.solids.isClear(...position, ...pushed, 0)) return undefined;
      position = pushed;
    }
    return undefined;
  }

  /** The length between two offsets on a directed arc; Infinity if that is against its direction. */
  arcLengthM(directedArc: number, fromM: number, toM: number): number {
    if (toM >= fromM - TOLERANCE_M) return Math.max(0, toM - fromM);
    const { spanRad, radiusM } = this.#arcs[directedArc >> 1];
    return spanRad > TURN_RAD - ANGLE_SLACK_RAD ? toM - fromM + TURN_RAD * radiusM : Infinity;
  }

  pointAt(directedArc: number, arcOffsetM: number): Point {
    const { x, y, radiusM, fromRad, spanRad } = this.#arcs[directedArc >> 1];
    const angleRad = directedArc & 1 ? fromRad + spanRad - arcOffsetM / radiusM : fromRad + arcOffsetM / radiusM;
    return [x + radiusM * Math.cos(angleRad), y + radiusM * Math.sin(angleRad)];
  }

  /** A lower bound on the distance from an arc to a rectangle. */
  gapM(directedArc: number, bounds: Bounds): number {
    const { x, y, radiusM } = this.#arcs[directedArc >> 1];
    return gapToBoundsM(bounds, x, y) - radiusM;
  }

  /** A lower bound on the distance from an arc to a position. */
  gapToPointM(directedArc: number, [x, y]: Point): number {
    const at = directedArc * STRIDE;
    return norm(x - this.#table[at], y - this.#table[at + 1]) - Math.abs(this.#table[at + 2]);
  }

  radiusOfM(directedArc: number): number {
    return this.#arcs[directedArc >> 1].radiusM;
  }

  /**
   * The length of the tangent from a directed arc to a point (`side` 1), or from the point to the arc (`side` -1).
   * Infinity if it misses the arc. {@linkcode arcOffsetM} then says where it touches.
   */
  tangentM(directedArc: number, x: number, y: number, side: 1 | -1): number {
    const table = this.#table;
    const at = directedArc * STRIDE;
    const lengthM = this.#solveTangent(side * (x - table[at]), side * (y - table[at + 1]), side * table[at + 2]);
    return this.#touches(at) ? lengthM : Infinity;
  }

  /** Whether the tangent between an arc's circle and a point is at most `lengthM` long. */
  isWithin(directedArc: number, x: number, y: number, lengthM: number): boolean {
    const table = this.#table;
    const at = directedArc * STRIDE;
    const dx = x - table[at];
    const dy = y - table[at + 1];
    return lengthM >= 0 && dx * dx + dy * dy <= lengthM * lengthM + table[at + 2] * table[at + 2];
  }

  /** Where the last tangent touches an arc. */
  arcOffsetM(directedArc: number): number {
    const { radiusM, fromRad, spanRad } = this.#arcs[directedArc >> 1];
    const direction = directedArc & 1 ? -1 : 1;
    const pastMiddleRad = wrapRad(
      Math.atan2(direction * this.#normalY, direction * this.#normalX) - fromRad - spanRad / 2,
    );
    return clamp(spanRad / 2 + direction * pastMiddleRad, 0, spanRad) * radiusM;
  }

  /** Where the last tangent touches an arc, as a position. */
  touchPoint(directedArc: number): Point {
    const table = this.#table;
    const at = directedArc * STRIDE;
    return [table[at] + table[at + 2] * this.#normalX, table[at + 1] + table[at + 2] * this.#normalY];
  }

  linksFrom(directedArc: number): readonly Link[] {
    this.#links[directedArc] ??= this.#findLinks(directedArc);
    return this.#links[directedArc];
  }

  /** The directed arcs that a straight drive from a position may touch. */
  inSightOf([x, y]: Point): number[] {
    return this.#arcsAlong({ x, y, radiusM: 0, middleRad: 0, halfRad: Math.PI });
  }

  #arcsAlong(fan: Fan): number[] {
    const firsts = this.#firstArcOfEdge;
    const found: number[] = [];
    for (const edge of this.#sight.edgesAlong(fan)) {
      for (let directedArc = 2 * firsts[edge]; directedArc < 2 * firsts[edge + 1]; directedArc++) {
        found.push(directedArc);
      }
    }
    return found;
  }

  #mayFollow(directedArc: number): readonly number[] {
    if (this.directedArcCount <= FEW_ARCS) {
      this.#all ??= Array.from({ length: this.directedArcCount }, (_, i) => i);
      return this.#all;
    }
    const { x, y, radiusM, fromRad, spanRad } = this.#arcs[directedArc >> 1];
    const direction = directedArc & 1 ? -1 : 1;
    const middleRad = fromRad + spanRad / 2 + direction * Math.PI / 2;
    return this.#arcsAlong({
      x,
      y,
      radiusM: direction * radiusM,
      middleRad,
      halfRad: Math.min(Math.PI, spanRad / 2 + 2 * ANGLE_SLACK_RAD),
    });
  }

  #findLinks(directedArc: number): Link[] {
    const table = this.#table;
    const at = directedArc * STRIDE;
    const links: Link[] = [];
    for (const other of this.#mayFollow(directedArc)) {
      const to = other * STRIDE;
      const dx = table[to] - table[at];
      const dy = table[to + 1] - table[at + 1];
      const shiftM = table[at + 2] - table[to + 2];
      if (dx * dx + dy * dy <= shiftM * shiftM) continue;
      const lengthM = this.#solveTangent(dx, dy, shiftM);
      if (!this.#touches(at) || !this.#touches(to)) continue;
      if (!this.isClear(this.touchPoint(directedArc), this.touchPoint(other))) continue;
      links.push({
        exitOffsetM: this.arcOffsetM(directedArc),
        directedArc: other,
        entryOffsetM: this.arcOffsetM(other),
        lengthM,
      });
    }
    return links;
  }

  /** Sets the normal of the tangent between two circles whose signed radii differ by `shiftM`; returns its length. */
  #solveTangent(dx: number, dy: number, shiftM: number): number {
    const squaredM2 = dx * dx + dy * dy;
    // Rounding can leave a point a hair inside the circle that it touches.
    if (squaredM2 < shiftM * shiftM) shiftM = Math.sign(shiftM) * Math.sqrt(squaredM2);
    const lengthM = Math.sqrt(Math.max(0, squaredM2 - shiftM * shiftM));
    this.#normalX = (shiftM * dx + lengthM * dy) / squaredM2;
    this.#normalY = (shiftM * dy - lengthM * dx) / squaredM2;
    return lengthM;
  }

  #touches(at: number): boolean {
    const table = this.#table;
    return this.#normalX * table[at + 3] + this.#normalY * table[at + 4] >= table[at + 5];
  }
}
