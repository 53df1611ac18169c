import { between, distanceM, type Point } from "./frames.ts";
import { type Bounds, boundsOf, centerOf, grow, type Shape } from "./shapes.ts";
import { CollisionGeometry } from "./collision.ts";

/** A target may poke this far through a wall without counting as reachable from the far side. */
const MAX_PROTRUSION_M = 0.1;
/** A target flush with a wall is not behind it. */
const FLUSH_M = 1e-6;

/**
 * The goal region is every free position that is less than `arrivalM` from the target's edge, with no wall on the line
 * to the target's nearest point. A target that pokes up to {@link MAX_PROTRUSION_M} m through a wall is still behind
 * it.
 *
 * @reference Scenes
 */
export class GoalRegion {
  readonly target: Shape;
  readonly center: Point;
  readonly arrivalM: number;
  readonly bounds: Bounds;
  readonly #outline: CollisionGeometry;
  readonly #walls: CollisionGeometry;
  /** False for a target that no wall crosses, and for one set into a wall, which belongs to neither side. */
  readonly #mayProtrude: boolean;
  /** The wall's edge that was last in the way, and so likely is again. */
  #blocker = -1;

  constructor(target: Shape, arrivalM: number, walls: CollisionGeometry) {
    this.target = target;
    this.center = centerOf(target);
    this.arrivalM = arrivalM;
    this.bounds = grow(boundsOf(target), arrivalM);
    this.#outline = new CollisionGeometry([target]);
    this.#walls = walls;
    const isCrossed = walls.hasEdgeNear(grow(boundsOf(target), 2 * FLUSH_M));
    this.#mayProtrude = isCrossed && this.#outline.ownerAt(...this.center) >= 0 && walls.fits(...this.center, FLUSH_M);
  }

  /** The straight distance to the target's edge; 0 on or under it. */
  rangeM(x: number, y: number): number {
    return this.#outline.clearanceM(x, y);
  }

  /** The target's nearest point. */
  nearestPoint(x: number, y: number): Point {
    return this.#outline.ownerAt(x, y) >= 0 ? [x, y] : this.#outline.nearest(x, y)!.point;
  }

  /** Whether no wall lies between a position and the target's nearest point. */
  hasSight(x: number, y: number): boolean {
    const edge = this.nearestPoint(x, y);
    const rangeM = distanceM([x, y], edge);
    const short = rangeM < FLUSH_M ? edge : between([x, y], edge, 1 - FLUSH_M / rangeM);
    this.#blocker = this.#walls.blocker(x, y, short[0], short[1], 0, this.#blocker);
    return this.#blocker < 0 && !(this.#mayProtrude && this.#isProtrusion(short));
  }

  /** Whether a point of the edge is on a sliver that pokes through a wall, with the target's centre beyond it. */
  #isProtrusion([x, y]: Point): boolean {
    // A tiny radius is needed for the sweep to return a normal.
    const dx = this.center[0] - x;
    const dy = this.center[1] - y;
    const touch = this.#walls.sweep(x, y, dx, dy, FLUSH_M / 10);
    return touch !== undefined &&
      touch.share * Math.abs(dx * touch.normal[0] + dy * touch.normal[1]) <= MAX_PROTRUSION_M;
  }

  contains(x: number, y: number): boolean {
    return this.rangeM(x, y) < this.arrivalM && this.hasSight(x, y);
  }
}
