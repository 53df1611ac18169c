import { between, distanceM, type GoalRegion, Path, type Point } from "../geometry/mod.ts";
import { type DistanceField, distanceField, onwardField } from "../route/mod.ts";
import { layoutOf, type Obstacle, type Scene } from "../scene/mod.ts";

/** More samples would notice a thinner slice of the band, and slow every step near the goal. */
const SAMPLES_PER_BAND = 8;
const MAX_SAMPLES = 10_000;

/** One leg of a task, and through `next` all that follow it. */
export class Leg {
  /** Arriving at any one of these completes it. */
  readonly targets: readonly Obstacle[];
  readonly next: Leg | undefined;
  readonly #scene: Scene;
  readonly #arrivalM: number;
  #regions: readonly GoalRegion[] | undefined;
  #fields: readonly DistanceField[] | undefined;

  constructor(scene: Scene, targets: readonly Obstacle[], arrivalM: number, next?: Leg) {
    this.#scene = scene;
    this.#arrivalM = arrivalM;
    this.targets = targets;
    this.next = next;
  }

  /** The goal region of each target. */
  get regions(): readonly GoalRegion[] {
    this.#regions ??= this.targets.map((target) => layoutOf(this.#scene).regionAround(target, this.#arrivalM));
    return this.#regions;
  }

  contains(x: number, y: number): boolean {
    return this.regions.some((region) => region.contains(x, y));
  }

  /** A point of a straight move that lies in a region: its end, or else where it went in on its way right through. */
  entryOn(from: Point, to: Point): Point | undefined {
    const lengthM = distanceM(from, to);
    if (this.regions.every((region) => region.rangeM(...to) > this.#arrivalM + lengthM)) return undefined;
    if (this.contains(...to)) return to;
    const samples = Math.min(Math.ceil(lengthM / this.#arrivalM * SAMPLES_PER_BAND), MAX_SAMPLES);
    for (let sample = 1; sample < samples; sample++) {
      const point = between(from, to, sample / samples);
      if (this.contains(...point)) return point;
    }
    return undefined;
  }

  /** The shortest way from a position through this leg and the rest; Infinity with none within `maxM`. */
  shortestM(x: number, y: number, maxM = Infinity): number {
    let leastM = Infinity;
    for (const field of this.#distanceFields) leastM = Math.min(leastM, field.distanceM(x, y, Math.min(leastM, maxM)));
    return leastM;
  }

  shortestPath(x: number, y: number): Path | undefined {
    const path = this.#distanceFields[this.#nearestIndex(x, y)].pathFrom(x, y);
    if (!path || !this.next) return path;
    const onward = this.next.shortestPath(...path.points.at(-1)!);
    return onward && new Path([...path.points, ...onward.points.slice(1)]);
  }

  /** The region that the shortest way from a position leads to. */
  nearestRegion(x: number, y: number): GoalRegion {
    return this.regions[this.#nearestIndex(x, y)];
  }

  get #distanceFields(): readonly DistanceField[] {
    if (this.#fields) return this.#fields;
    const { solids } = layoutOf(this.#scene);
    const { radiusM } = this.#scene.robot;
    const { next } = this;
    this.#fields = this.regions.map((region) =>
      next
        ? onwardField(solids, radiusM, region, (x, y) => next.shortestM(x, y))
        : distanceField(solids, radiusM, region)
    );
    return this.#fields;
  }

  #nearestIndex(x: number, y: number): number {
    if (this.targets.length === 1) return 0;
    const distancesM = this.#distanceFields.map((field) => field.distanceM(x, y));
    return distancesM.indexOf(Math.min(...distancesM));
  }
}

/** Legs in their order, each joined to the next. */
export function joinLegs(scene: Scene, targets: readonly (readonly Obstacle[])[], arrivalM: number): Leg[] {
  return targets.reduceRight((later: Leg[], own) => [new Leg(scene, own, arrivalM, later[0]), ...later], []);
}
