import type { GoalRegion, Path, PoseTuple } from "../geometry/mod.ts";
import { type DistanceField, distanceField } from "../route/mod.ts";
import { type Case, layoutOf, type Obstacle, type Scene, SCENE_LIMITS } from "../scene/mod.ts";
import type { TaskName } from "./channels.ts";

/** JevNav's rule for the time limit: this much to spare, and the route at a third of top speed. */
const SPARE_S = 60;
const SLOWDOWN = 3;

/**
 * What a case asks: what the agent may be told, when the episode ends, whether it succeeded, and the shortest way.
 * The environment, the grader, the case checks and the pictures all ask it, so that they cannot disagree.
 */
export abstract class Task {
  abstract readonly name: TaskName;
  readonly scene: Scene;
  readonly testCase: Case;
  /** Arriving at any one of these completes the task. */
  readonly targets: readonly Obstacle[];
  #regions: readonly GoalRegion[] | undefined;
  #fields: readonly DistanceField[] | undefined;

  constructor(scene: Scene, testCase: Case, targets: readonly Obstacle[]) {
    this.scene = scene;
    this.testCase = testCase;
    this.targets = targets;
  }

  /** What pictures and tables call the goal. */
  abstract get label(): string;

  /** What the agent is asked, where the case has no words of its own. */
  protected abstract get defaultRequest(): string;

  /** The length of the drive that the time limit allows for, where the case sets no limit of its own. */
  protected abstract allowedM(start: PoseTuple): number;

  get request(): string {
    return this.testCase.request ?? this.defaultRequest;
  }

  /** Why an agent that does as the request says could still fail, if it could. */
  get requestProblem(): string | undefined {
    return undefined;
  }

  /** The labels of the items that the request names, where an agent must declare that it has found one. */
  get labelsToDeclare(): ReadonlySet<string> | undefined {
    return undefined;
  }

  /** The goal region of each target. */
  get regions(): readonly GoalRegion[] {
    this.#regions ??= this.targets.map((target) => layoutOf(this.scene).regionAround(target, this.testCase.arrivalM));
    return this.#regions;
  }

  /** Whether an episode that finishes here is a success. */
  isAtGoal(x: number, y: number): boolean {
    return this.regions.some((region) => region.contains(x, y));
  }

  /** The rule that ends the episode at a step, if one does. Arriving outranks a touch in the same step. */
  endingAt({ pose, contact }: { pose: PoseTuple; contact?: string }): "entered" | "contact" | undefined {
    if (this.testCase.arrival === "entered" && this.isAtGoal(pose[0], pose[1])) return "entered";
    return this.testCase.contact === "end" && contact !== undefined ? "contact" : undefined;
  }

  timeLimitS(start: PoseTuple = this.testCase.start): number {
    const { testCase, scene: { robot } } = this;
    return testCase.timeLimitS ??
      Math.min(SPARE_S + SLOWDOWN * this.allowedM(start) / robot.maxSpeedMps, SCENE_LIMITS.timeLimitS);
  }

  /** The walkable distance to the nearest goal region: 0 inside one, and Infinity with no way within `maxM`. */
  shortestM(x: number, y: number, maxM = Infinity): number {
    let leastM = Infinity;
    for (const field of this.#distanceFields) leastM = Math.min(leastM, field.distanceM(x, y, Math.min(leastM, maxM)));
    return leastM;
  }

  shortestPath(x: number, y: number): Path | undefined {
    return this.#distanceFields[this.#nearestIndex(x, y)].pathFrom(x, y);
  }

  /** The goal region that the shortest path from a position leads to. */
  nearestRegion(x: number, y: number): GoalRegion {
    return this.regions[this.#nearestIndex(x, y)];
  }

  get #distanceFields(): readonly DistanceField[] {
    const { scene } = this;
    this.#fields ??= this.regions.map((region) => distanceField(layoutOf(scene).solids, scene.robot.radiusM, region));
    return this.#fields;
  }

  #nearestIndex(x: number, y: number): number {
    if (this.targets.length === 1) return 0;
    const distancesM = this.#distanceFields.map((field) => field.distanceM(x, y));
    return distancesM.indexOf(Math.min(...distancesM));
  }
}
