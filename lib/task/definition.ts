import type { Point, Pose, Velocity } from "../geometry/mod.ts";
import type { Case, Scene, Target } from "../scene/mod.ts";
import type { Channel } from "../sensors/mod.ts";

/** One moment of an episode, as it really was. */
export interface TaskStep {
  /** The simulated time since the start. */
  readonly timeS: number;
  /** Where the robot was, whatever it believed. */
  readonly pose: Pose;
  /** What it was doing, within its limits. */
  readonly command: Velocity;
  /** The id of what it touched, if anything. */
  readonly contact?: string;
  /** Where the scene's movers were, in their order. */
  readonly movers: readonly Point[];
  /** The leg that it was on, from 0. */
  readonly leg: number;
}

/** Sees every step of one episode in turn, from the start, and says whether success may count at that step. */
export type Referee = (step: TaskStep) => boolean;

/** A case as its task is given it. */
export interface TaskCase<Goal> {
  /** The case's `goal`, checked. */
  readonly goal: Goal;
  /** Its scene. */
  readonly scene: Scene;
  /** The whole case, with its `start` and `arrivalM`. */
  readonly testCase: Case;
}

/** What a case asks. A run stores it. */
export interface CasePlan {
  /** What the agent is asked, unless the case has a `request` of its own. */
  readonly request: string;
  /** To be reached in order. Any one target of a leg will do. */
  readonly legs: readonly (readonly Target[])[];
  /** What pictures call the goal; by default the labels of the targets. */
  readonly label?: string;
  /** The length of the drive that the default time limit allows for; by default the shortest way. */
  readonly allowedM?: number;
  /** The ids of the items that are looked for. Items' own shapes are then left out of the scene. */
  readonly items?: readonly string[];
  /** With `start`, an agent that is given no other position gets its `pose` from where it started, as odometry has it. */
  readonly poseFrom?: "start";
}

/** A case's plan, and its rule. */
export interface PreparedCase extends CasePlan {
  /** Called once for each episode; memory lives in the closure. */
  readonly referee?: () => Referee;
}

/** A column of the results. Booleans are summed up as a rate, and null leaves an episode out. */
export type Measure<Goal> = {
  measure(episode: TaskCase<Goal> & { readonly steps: readonly TaskStep[] }): number | boolean | null;
}["measure"];

/** What cases can ask. Its name is its file's. */
export interface TaskDefinition<Goal = unknown> {
  /** A zod schema of a case's `goal`. */
  readonly goal?: { parse(given: unknown): Goal };
  /** The channels that give its answer away. By default, all that tell of the goal or of what is out of sight. */
  readonly privileged?: readonly Channel[];
  /** Called once for each case. It must give the same plan every time. */
  prepare(given: TaskCase<Goal>): PreparedCase;
  /** Why an agent that does as a case's request says could still fail, if it could. A new run refuses such a case. */
  check?(given: TaskCase<Goal> & { readonly request: string }): string | undefined;
  /** Its own columns of the results, by name. */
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
