import { clamp, type CollisionGeometry, EDGE_STRIDE, norm, TURN_RAD, wrapRad } from "../geometry/mod.ts";

/** Rays that leave a circle along its tangents, or leave a point, whose radius is 0. */
export interface Fan {
  readonly x: number;
  readonly y: number;
  /** Positive if the circle lies to the left of the rays. */
  readonly radiusM: number;
  /** The rays' directions. */
  readonly middleRad: number;
  readonly halfRad: number;
}

/** An edge hides only the rays that it blocks by at least this much. */
const SURE_M = 1e-4;
/** Each ring is this share of its radius deep. Deeper rings are fewer, but fetch more edges that prove hidden. */
const RING_GROWTH = 0.4;
const MAX_CHUNK_RAD = Math.PI / 4;

/**
 * Finds the edges that a disc could pass on some ray of a fan, without looking at those behind others. It works outward
 * in rings, and closes the directions that each ring blocks.
 */
export class Sight {
  readonly #solids: CollisionGeometry;
  readonly #discM: number;
  #fan!: Fan;
  /** The starts and ends of the stretches that are still open, as angles from the fan's middle. */
  #open: number[] = [];

  constructor(solids: CollisionGeometry, discM: number) {
    this.#solids = solids;
    this.#discM = discM;
  }

  /** Every edge that is in sight, and some that are not. */
  edgesAlong(fan: Fan): number[] {
    const { cellM, bounds: [minX, minY, maxX, maxY] } = this.#solids.index;
    const furthestM = norm(Math.max(fan.x - minX, maxX - fan.x), Math.max(fan.y - minY, maxY - fan.y));
    const seen: number[] = [];
    const unfinished: number[] = [];
    this.#fan = fan;
    this.#open = [-fan.halfRad, fan.halfRad];
    this.#solids.index.begin();
    for (let innerM = 0; innerM < furthestM + this.#discM && this.#open.length > 0;) {
      const outerM = innerM + Math.max(cellM, 3 * this.#discM, RING_GROWTH * innerM);
      const known = seen.length;
      this.#collectRing(innerM, outerM, seen);
      for (let i = known; i < seen.length; i++) unfinished.push(seen[i]);
      let kept = 0;
      for (let i = 0; i < unfinished.length && this.#open.length > 0; i++) {
        if (!this.#closeBehind(unfinished[i] * EDGE_STRIDE, outerM)) unfinished[kept++] = unfinished[i];
      }
      unfinished.length = kept;
      innerM = outerM;
    }
    return seen;
  }

  #collectRing(innerM: number, outerM: number, seen: number[]): void {
    const { index } = this.#solids;
    const { x, y, radiusM, middleRad } = this.#fan;
    const open = this.#open;
    for (let at = 0; at < open.length; at += 2) {
      const chunks = Math.ceil((open[at + 1] - open[at]) / Math.min(MAX_CHUNK_RAD, (outerM - innerM) / outerM)) || 1;
      const chunkRad = (open[at + 1] - open[at]) / chunks;
      for (let chunk = 0; chunk < chunks; chunk++) {
        const directionRad = middleRad + open[at] + (chunk + 0.5) * chunkRad;
        const cos = Math.cos(directionRad);
        const sin = Math.sin(directionRad);
        const nearX = x + radiusM * sin + innerM * cos;
        const nearY = y - radiusM * cos + innerM * sin;
        const farX = nearX + (outerM - innerM) * cos;
        const farY = nearY + (outerM - innerM) * sin;
        const padM = this.#discM + SURE_M + (outerM + Math.abs(radiusM)) * chunkRad / 2;
        const count = index.collect(
          Math.min(nearX, farX) - padM,
          Math.min(nearY, farY) - padM,
          Math.max(nearX, farX) + padM,
          Math.max(nearY, farY) + padM,
        );
        for (let i = 0; i < count; i++) seen.push(index.found[i]);
      }
    }
  }

  /** Closes the directions in which an edge blocks the disc within a reach. Says whether none of it lies further out. */
  #closeBehind(at: number, reachM: number): boolean {
    const { edges } = this.#solids;
    const { x, y, radiusM, middleRad } = this.#fan;
    const grownM = this.#discM + edges[at + 4] - SURE_M;
    const ax = edges[at] - x;
    const ay = edges[at + 1] - y;
    const ex = edges[at + 2] - edges[at];
    const ey = edges[at + 3] - edges[at + 1];
    const lengthM2 = ex * ex + ey * ey;
    const foot = lengthM2 === 0 ? 0 : -(ax * ex + ay * ey) / lengthM2;
    const nearest = clamp(foot, 0, 1);
    const nearestM = norm(ax + ex * nearest, ay + ey * nearest);
    if (nearestM >= reachM) return false;
    // What lies deep inside the fan's own circle meets none of its rays.
    if (nearestM <= Math.max(Math.abs(radiusM) - grownM, 0) + SURE_M) return true;
    const half = Math.sqrt((reachM * reachM - (ax + ex * foot) ** 2 - (ay + ey * foot) ** 2) / lengthM2);
    const first = Math.max(0, foot - half);
    const last = Math.min(1, foot + half);
    const x0 = ax + ex * first;
    const y0 = ay + ey * first;
    const x1 = ax + ex * last;
    const y1 = ay + ey * last;
    const firstRad = wrapRad(Math.atan2(y0, x0) - middleRad);
    const lastRad = firstRad + wrapRad(Math.atan2(y1, x1) - middleRad - firstRad);
    const firstM = norm(x0, y0);
    const lastM = norm(x1, y1);
    const fromRad = Math.min(
      firstRad + arcsineAtLeast((radiusM - grownM) / firstM),
      lastRad + arcsineAtLeast((radiusM - grownM) / lastM),
    );
    const toRad = Math.max(
      firstRad - arcsineAtLeast(-(radiusM + grownM) / firstM),
      lastRad - arcsineAtLeast(-(radiusM + grownM) / lastM),
    );
    this.#close(fromRad, toRad);
    if (fromRad < -Math.PI) this.#close(fromRad + TURN_RAD, toRad + TURN_RAD);
    if (toRad > Math.PI) this.#close(fromRad - TURN_RAD, toRad - TURN_RAD);
    return first === 0 && last === 1;
  }

  #close(fromRad: number, toRad: number): void {
    const open = this.#open;
    for (let at = open.length - 2; at >= 0 && open[at + 1] > fromRad; at -= 2) {
      if (open[at] >= toRad) continue;
      const keepsStart = open[at] < fromRad;
      const keepsEnd = open[at + 1] > toRad;
      if (keepsStart && keepsEnd) open.splice(at + 1, 0, fromRad, toRad);
      else if (keepsStart) open[at + 1] = fromRad;
      else if (keepsEnd) open[at] = toRad;
      else open.splice(at, 2);
    }
  }
}

/** An upper bound on the arcsine, which is much faster for all but what is very near. */
function arcsineAtLeast(sine: number): number {
  if (Math.abs(sine) > 0.5) return Math.asin(clamp(sine, -1, 1));
  return sine < 0 ? sine : sine * (1 + sine * sine / 5);
}
