import type { GoalRegion, MovingDisc, Pose, Scan } from "../geometry/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";

/** What a sensor may know of an episode's task. */
export interface SensedTask {
  readonly scene: Scene;
  readonly testCase: Case;
  readonly request: string;
  readonly plan: { readonly items?: readonly string[]; readonly poseFrom?: "start" };
  readonly legCount: number;
  /** The labels of the items that the request names, where an agent must declare that it has found one. */
  readonly labelsToDeclare: ReadonlySet<string> | undefined;
  /** The region of a leg that the shortest way from a position leads to. */
  nearestRegion(x: number, y: number, leg: number): GoalRegion;
}

/** The same object for all the sensors of an episode. */
export interface SensorSetup {
  readonly task: SensedTask;
  readonly seed: number;
  /** The channels that are read, for sensors that share their work. */
  readonly needs: readonly string[];
}

/** The world as an agent observes it. */
export interface Moment {
  readonly timeS: number;
  /** Where the robot really is. */
  readonly pose: Pose;
  /** Where it believes that it is. */
  readonly believedPose: Pose;
  readonly movers: readonly MovingDisc[];
  /** An external robot's own scan. */
  readonly ownScan: Scan | undefined;
}

/** A sensor in one episode. */
export interface SensorReader<Value> {
  /** Is told where the robot really is and which leg it is on, at the start and after every step. */
  visit?(x: number, y: number, leg: number): void;
  /** What the agent gets. Whatever is not made afresh must be frozen, so that no agent can change the world. */
  read(moment: Moment): Value;
}

/** Fills one channel. It is started for each episode of an agent that needs the channel, and for no other. */
export type Sensor<Value> = (setup: SensorSetup) => SensorReader<Value>;
