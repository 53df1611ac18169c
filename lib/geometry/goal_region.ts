import { between, distanceM, type Point } from "./frames.ts";
import { type Bounds, boundsOf, centerOf, grow, type Shape } from "./shapes.ts";
import { Solids } from "./solids.ts";

/** A target's box may poke this far through a wall without counting as reachable from the far side. */
const POKE_M = 0.1;
/** A target flush with a wall is not behind it. */
const FLUSH_M = 1e-6;

/** The positions within a band of a target's edge, with no wall between. */
export class GoalRegion {
  readonly target: Shape;
  readonly center: Point;
  readonly arrivalM: number;
  readonly bounds: Bounds;
  readonly #outline: Solids;
  readonly #walls: Solids;

  constructor(target: Shape, arrivalM: number, walls: Solids) {
    this.target = target;
    this.center = centerOf(target);
    this.arrivalM = arrivalM;
    this.bounds = grow(boundsOf(target), arrivalM);
    this.#outline = new Solids([target]);
    this.#walls = walls;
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
    if (this.target.shape === "polygon" || this.target.shape === "polyline") {
      return rangeM < FLUSH_M || this.#walls.isClear(x, y, ...between([x, y], edge, 1 - FLUSH_M / rangeM), 0);
    }
    const inside = between(edge, this.center, Math.min(0.5, POKE_M / distanceM(edge, this.center)));
    const short = rangeM < FLUSH_M ? edge : between([x, y], edge, 1 - FLUSH_M / rangeM);
    const isPoint = this.target.shape === "circle" && this.target.radiusM === 0;
    return this.#walls.isClear(x, y, ...short, 0) && (isPoint || this.#walls.isClear(...short, ...inside, 0));
  }

  contains(x: number, y: number): boolean {
    return this.rangeM(x, y) < this.arrivalM && this.hasSight(x, y);
  }
}
