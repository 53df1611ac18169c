import type { Point, Pose, Velocity } from "../geometry/mod.ts";
import type { Case, Scene, Target } from "../scene/mod.ts";
import type { Channel } from "../sensors/mod.ts";

/**
 * A step is one moment of an episode, as it really was. The referee gets each in turn, and a measure gets them all. In
 * a recorded drive they are its own poses, at its own rate, with the contacts that they show. A bag or a CSV file has
 * no movers.
 *
 * @reference Tasks
 */
export interface TaskStep {
  /** The simulated time since the start. */
  readonly timeS: number;
  /** Where the robot was, whatever it believed: `x`, `y` and `yawRad`. */
  readonly pose: Pose;
  /**
   * What it was doing, within its limits: `forwardMps`, `leftMps` and `turnRadps`. In a recorded drive with no
   * commands, it is the velocity between the poses.
   */
  readonly command: Velocity;
  /** The id of what it touched, if anything. */
  readonly contact?: string;
  /** Where the scene's movers were, in their order, each as `[x, y]`. */
  readonly movers: readonly Point[];
  /** The leg that it was on, from 0. */
  readonly leg: number;
}

/** Sees every step of one episode in turn, from the start, and says whether success may count at that step. */
export type Referee = (step: TaskStep) => boolean;

/**
 * `prepare`, `check` and each measure are given the case in these fields.
 *
 * @reference Tasks
 */
export interface TaskCase<Goal> {
  /** The case's `goal`, checked. */
  readonly goal: Goal;
  /** Its scene. */
  readonly scene: Scene;
  /** The whole case, with its `start` and `arrivalM`. */
  readonly testCase: Case;
}

/**
 * `prepare` returns the case's plan, which says what it asks. A run stores it. Only `request` and `legs` are required.
 *
 * @reference Tasks
 */
export interface CasePlan {
  /** What the agent is asked, unless the case has a `request` of its own. */
  readonly request: string;
  /** To be reached in order. A leg lists targets, `{ object: ID }` or `{ point: [x, y] }`, of which any one will do. */
  readonly legs: readonly (readonly Target[])[];
  /** What pictures call the goal; by default the labels of the targets. */
  readonly label?: string;
  /** The length of the drive that the default time limit allows for; by default the shortest way. */
  readonly allowedM?: number;
  /** The ids of the items that are looked for. Items' own shapes are then left out of the scene. */
  readonly items?: readonly string[];
  /**
   * With `start`, an agent's `pose` starts at zero, as odometry does, unless it needs `goal`, `map`, `places`, `seen`
   * or `movers`.
   */
  readonly poseFrom?: "start";
}

/**
 * Beside the plan, `prepare` may return a rule.
 *
 * @reference Tasks
 */
export interface PreparedCase extends CasePlan {
  /**
   * Called once for each episode, so keep its memory inside. It returns a function that is given every step in turn,
   * from the start, and says whether success may count at that step.
   */
  readonly referee?: () => Referee;
}

/** A column of the results. Booleans are summed up as a rate, and null leaves an episode out. */
export type Measure<Goal> = {
  measure(episode: TaskCase<Goal> & { readonly steps: readonly TaskStep[] }): number | boolean | null;
}["measure"];

/**
 * `defineTask` takes these fields, of which only `prepare` is required. A task's name is its file's.
 *
 * @reference Tasks
 */
export interface TaskDefinition<Goal = unknown> {
  /** A zod schema of a case's `goal`. */
  readonly goal?: { parse(given: unknown): Goal };
  /**
   * The channels that give its answer away; by default {@link PRIVILEGED_BY_DEFAULT}. An arm that takes one is labelled
   * privileged.
   */
  readonly privileged?: readonly Channel[];
  /** A function of a case that returns its plan, which must be the same every time. */
  prepare(given: TaskCase<Goal>): PreparedCase;
  /**
   * A function of a case and its `request`. It says why an agent that does as the request says could still fail, if it
   * could. A new run refuses such a case.
   */
  check?(given: TaskCase<Goal> & { readonly request: string }): string | undefined;
  /**
   * Its own columns of the results, by name. Each is a function of a case and its `steps`. It returns a number, a
   * boolean, which is summed up as a rate, or `null` to leave the episode out. A name must differ from every other
   * column's by more than letter case.
   */
  readonly measures?: Readonly<Record<string, Measure<Goal>>>;
}

/** A task that does not say what gives its answer away is taken to hide all that it could. */
export const PRIVILEGED_BY_DEFAULT: readonly Channel[] = ["goal", "map", "places", "segments"];

/**
 * Adds types to a task and changes nothing.
 *
 * ```ts
 * export default defineTask({
 *   goal: z.object({ stops: z.array(z.string()) }),
 *   privileged: ["map"],
 *   prepare: ({ goal }) => ({ request: "Do your round.", legs: goal.stops.map((object) => [{ object }]) }),
 * });
 * ```
 */
export function defineTask<Goal>(task: TaskDefinition<Goal>): TaskDefinition<Goal> {
  return task;
}
