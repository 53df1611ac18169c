import { isDeepStrictEqual } from "node:util";
import type { Action } from "../agent/mod.ts";
import { Arrival, type LatencyCompensator } from "../control/mod.ts";
import type { GoalRegion, Pose, Shape } from "../geometry/mod.ts";
import { distanceField } from "../route/mod.ts";
import type { Layout, Robot } from "../scene/mod.ts";

/** Where to drive. The `goal` channel is one. */
export interface NavigationGoal {
  /** An obstacle of the map, or any shape; for a point, a circle of radius 0. */
  readonly target: Shape;
  /** How near to its edge to come, with no wall between. */
  readonly arrivalM: number;
  /** While this is above 0 the robot does not finish, but comes nearer until it is given the next goal. */
  readonly legsAfter?: number;
}

/** Getting deeper into a band is not worth a longer way than this. */
const MAX_DETOUR_M = 2;
/** A robot that has its pose wrong may believe that it is near enough when it is not, and then comes this much nearer. */
export const CLOSER_SHARE = 0.7;
const MIN_BAND_M = 0.05;

/** A goal region on the full map, and the part of it that a robot heads for. */
export class Destination {
  readonly region: GoalRegion;
  /** A noisy robot's lies well inside the region, if it can get there. */
  aim: GoalRegion;
  readonly #legsAfter: number;
  readonly #layout: Layout;
  readonly #radiusM: number;
  readonly #arrival: Arrival;

  constructor(robot: Robot, layout: Layout, goal: NavigationGoal, pose: Pose) {
    const { arrivalM, legsAfter = 0 } = goal;
    this.#legsAfter = legsAfter;
    this.#layout = layout;
    this.#radiusM = robot.radiusM;
    this.#arrival = new Arrival(robot, arrivalM);
    const { aimM } = this.#arrival;
    // A wall does not hide itself, and the layout knows its walls by identity.
    const target = layout.walls.shapes.find((wall) => isDeepStrictEqual(wall, goal.target)) ?? goal.target;
    this.region = layout.regionAround(target, arrivalM);
    const inner = aimM < arrivalM ? [aimM, (aimM + arrivalM) / 2] : [];
    this.aim = inner.map((bandM) => layout.regionAround(target, bandM))
      .find((one) => this.#walkM(one, pose) < this.#walkM(this.region, pose) + MAX_DETOUR_M) ?? this.region;
  }

  /** A target counts by its value, since an agent may be sent a copy, or build one, at each decision. */
  isFor(layout: Layout, { target, arrivalM, legsAfter = 0 }: NavigationGoal): boolean {
    const { region } = this;
    return layout === this.#layout && legsAfter === this.#legsAfter && arrivalM === region.arrivalM &&
      isDeepStrictEqual(target, region.target);
  }

  /** Whether the robot may finish here. */
  isFinalAt({ x, y }: Pose): boolean {
    return this.#legsAfter === 0 && this.region.contains(x, y);
  }

  /**
   * What to do in place of driving on, if anything. It may move `aim`.
   *
   * @param next Where the running command will leave the robot.
   */
  arrive(now: Pose, next: Pose, timeS: number, compensator: LatencyCompensator): Action | undefined {
    const wait = (): Action => compensator.issueNoting("arriving");
    if (this.#legsAfter > 0) {
      // The next leg would have begun if the robot were where it believes.
      while (this.aim.contains(now.x, now.y)) {
        const nearer = this.#layout.regionAround(this.region.target, this.aim.arrivalM * CLOSER_SHARE);
        if (nearer.arrivalM < MIN_BAND_M || this.#walkM(nearer, now) === Infinity) return { kind: "give_up" };
        this.aim = nearer;
      }
      return this.aim.contains(next.x, next.y) ? wait() : undefined;
    }
    const { x, y } = next;
    if (!this.region.contains(x, y)) return undefined;
    if (!this.aim.contains(x, y) && !this.#arrival.isDeepEnough(this.region.rangeM(x, y), timeS)) return undefined;
    // It finishes only if the real pose confirms the prediction.
    return { kind: "finish", recheck: ({ pose }) => this.isFinalAt(pose) ? { kind: "finish" } : wait() };
  }

  #walkM(to: GoalRegion, { x, y }: Pose): number {
    return distanceField(this.#layout.solids, this.#radiusM, to).distanceM(x, y);
  }
}
