import type { CollisionGeometry } from "./collision.ts";
import { EDGE_STRIDE, fractionAlongEdge } from "./edges.ts";
import { between, distanceM, norm, type Point, type Pose, toBody, toWorld, wrapRad } from "./frames.ts";
import type { Disc } from "./lidar.ts";
import { insideTest } from "./shapes.ts";

/** The gap between a footprint and the nearest outline, with a unit vector from that outline toward the footprint. */
export interface FootprintGap {
  readonly gapM: number;
  readonly owner: number;
  readonly normal: Point;
}

/** Where a moving footprint first touches something: `share` of the move is free. */
export type FootprintTouch = Omit<FootprintGap, "gapM"> & { readonly share: number };

/** Near an outline a sweep advances by this much at a time, so a corner can graze by half of it unnoticed. */
const LEAST_STRIDE_M = 0.002;
/** Looking further allows longer strides in the open, but tests more edges at each. */
const LOOK_M = 0.5;

const footprints = new WeakMap<readonly Point[], Footprint>();

export function footprintOf(points: readonly Point[]): Footprint {
  return footprints.getOrInsertComputed(points, () => new Footprint(points));
}

/** The pose a share of the way from one to another, turning the short way round. */
export function poseBetween(from: Pose, to: Pose, share: number): Pose {
  const [x, y] = between([from.x, from.y], [to.x, to.y], share);
  return { x, y, yawRad: wrapRad(from.yawRad + wrapRad(to.yawRad - from.yawRad) * share) };
}

/** A robot's outline, as `[ahead, left]` points round its centre of rotation. */
export class Footprint {
  /** The radius of the smallest disc about the centre that holds it, and of the largest that it holds. */
  readonly outerRadiusM: number;
  readonly innerRadiusM: number;
  readonly #edges: Float64Array;
  readonly #covers: (x: number, y: number) => boolean;

  constructor(points: readonly Point[]) {
    this.#edges = Float64Array.from(points.flatMap((point, i) => [...point, ...points[(i + 1) % points.length], 0]));
    this.#covers = insideTest({ shape: "polygon", points });
    this.outerRadiusM = Math.max(...points.map((point) => norm(...point)));
    this.innerRadiusM = Math.max(0, -this.distanceM(0, 0));
  }

  /** The distance from the outline to a point of the body frame; negative inside. */
  distanceM(aheadM: number, leftM: number): number {
    const edges = this.#edges;
    let leastM2 = Infinity;
    for (let at = 0; at < edges.length; at += EDGE_STRIDE) {
      const share = fractionAlongEdge(edges, at, aheadM, leftM);
      const dx = edges[at] + (edges[at + 2] - edges[at]) * share - aheadM;
      const dy = edges[at + 1] + (edges[at + 3] - edges[at + 1]) * share - leftM;
      leastM2 = Math.min(leastM2, dx * dx + dy * dy);
    }
    return this.#covers(aheadM, leftM) ? -Math.sqrt(leastM2) : Math.sqrt(leastM2);
  }

  /** The gap to the nearest outline within `maxM`, which is 0 or less where they touch. */
  gapTo({ edges, index, owners }: CollisionGeometry, pose: Pose, maxM = LOOK_M): FootprintGap | undefined {
    const own = this.#edges;
    const other = new Float64Array(EDGE_STRIDE);
    let best = { gapM: maxM, owner: -1, x: 0, y: 0 };
    for (let i = index.around(pose.x, pose.y, this.outerRadiusM + maxM) - 1; i >= 0; i--) {
      const at = index.found[i] * EDGE_STRIDE;
      const owner = owners[index.found[i]];
      other.set(toBody(pose, [edges[at], edges[at + 1]]));
      other.set(toBody(pose, [edges[at + 2], edges[at + 3]]), 2);
      const consider = (line: Float64Array, lineAt: number, x: number, y: number, sign: number): void => {
        const share = fractionAlongEdge(line, lineAt, x, y);
        const dx = sign * (x - line[lineAt] - (line[lineAt + 2] - line[lineAt]) * share);
        const dy = sign * (y - line[lineAt + 1] - (line[lineAt + 3] - line[lineAt + 1]) * share);
        const gapM = norm(dx, dy) - edges[at + 4];
        if (gapM < best.gapM) best = { gapM, owner, x: dx, y: dy };
      };
      let overlaps = this.#covers(other[0], other[1]);
      for (let side = 0; side < own.length; side += EDGE_STRIDE) {
        consider(other, 0, own[side], own[side + 1], 1);
        consider(own, side, other[0], other[1], -1);
        consider(own, side, other[2], other[3], -1);
        overlaps ||= straddles(own, side, other, 0) && straddles(other, 0, own, side);
      }
      if (overlaps) return { gapM: 0, owner, normal: [1, 0] };
    }
    const lengthM = norm(best.x, best.y) || 1;
    const normal = toWorld({ x: 0, y: 0, yawRad: pose.yawRad }, [best.x / lengthM, best.y / lengthM]);
    return best.owner < 0 ? undefined : { gapM: best.gapM, owner: best.owner, normal };
  }

  /** The first touch as it moves and turns evenly from one pose to another. No point of it moves further than the gap. */
  sweep(solids: CollisionGeometry, from: Pose, to: Pose): FootprintTouch | undefined {
    const travelM = norm(to.x - from.x, to.y - from.y) + Math.abs(wrapRad(to.yawRad - from.yawRad)) * this.outerRadiusM;
    if (
      travelM === 0 ||
      solids.outlineDistanceM(from.x, from.y, this.outerRadiusM + travelM) >= this.outerRadiusM + travelM
    ) return undefined;
    const gapAt = (share: number): FootprintGap | undefined => this.gapTo(solids, poseBetween(from, to, share));
    let free = 0;
    let gap = gapAt(0);
    while (free < 1) {
      let next = Math.min(1, free + Math.max(gap?.gapM ?? LOOK_M, LEAST_STRIDE_M) / travelM);
      const nextGap = gapAt(next);
      if (nextGap && nextGap.gapM <= 0) {
        for (let halving = 0; halving < 8; halving++) {
          const middle = (free + next) / 2;
          if ((gapAt(middle)?.gapM ?? 1) > 1e-6) free = middle;
          else next = middle;
        }
        return { ...gapAt(free) ?? nextGap, share: free };
      }
      free = next;
      gap = nextGap;
    }
    return undefined;
  }

  /** The share of a move at which it first touches a disc that moves too; Infinity if it does not. */
  sweepAgainstDisc(from: Pose, to: Pose, disc: Disc, discEnd: Point): number {
    const gapAt = (share: number): number =>
      this.distanceM(...toBody(poseBetween(from, to, share), between([disc.x, disc.y], discEnd, share))) - disc.radiusM;
    const travelM = norm(to.x - from.x - discEnd[0] + disc.x, to.y - from.y - discEnd[1] + disc.y) +
      Math.abs(wrapRad(to.yawRad - from.yawRad)) * this.outerRadiusM;
    for (let free = 0, gapM = gapAt(0); free < 1 && travelM > 0;) {
      const next = Math.min(1, free + Math.max(gapM, LEAST_STRIDE_M) / travelM);
      const nextGapM = gapAt(next);
      if (nextGapM <= 0 && nextGapM < gapM) return free;
      free = next;
      gapM = nextGapM;
    }
    return Infinity;
  }
}

/** Whether the ends of one edge lie on different sides of the line through another. */
function straddles(line: Float64Array, at: number, ends: Float64Array, endsAt: number): boolean {
  const side = (end: number): number =>
    (line[at + 2] - line[at]) * (ends[end + 1] - line[at + 1]) - (line[at + 3] - line[at + 1]) * (ends[end] - line[at]);
  return side(endsAt) * side(endsAt + 2) < 0;
}

/** Two edges of an outline that cross or touch, although they are not neighbours. A point may be given twice running. */
export function crossedEdges(points: readonly Point[]): [Point, Point][] | undefined {
  const sides = points.map((point, i): [Point, Point] => [point, points[(i + 1) % points.length]])
    .filter(([from, to]) => distanceM(from, to) > 0);
  const lines = sides.map(([from, to]) => Float64Array.of(...from, ...to, 0));
  const endsOn = (i: number, j: number): boolean =>
    sides[i].some((end) => distanceM(end, between(...sides[j], fractionAlongEdge(lines[j], 0, ...end))) < 1e-9);
  for (let i = 0; i < sides.length; i++) {
    for (let j = i + 2; j < sides.length - Number(i === 0); j++) {
      const isCrossed = straddles(lines[i], 0, lines[j], 0) && straddles(lines[j], 0, lines[i], 0);
      if (isCrossed || endsOn(i, j) || endsOn(j, i)) return [sides[i], sides[j]];
    }
  }
  return undefined;
}
