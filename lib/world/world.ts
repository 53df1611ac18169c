import type { MovingDisc, Pose, Scan, Velocity } from "../geometry/mod.ts";

/** The world at one moment. */
export interface WorldState {
  readonly timeS: number;
  readonly pose: Pose;
  /** Where a noisy robot's odometry puts it. */
  readonly sensedPose?: Pose;
  /** The command that brought it here, within the robot's limits. */
  readonly velocity: Velocity;
  /** The id of what the robot touched on the way. */
  readonly contact?: string;
  readonly movers: readonly MovingDisc[];
}

/** The world can no longer be driven. The episode is missing data, never a score. */
export class WorldLost extends Error {}

/** What an episode is driven in. */
export interface World {
  readonly state: WorldState;
  /** The world's own scan, where it has one; otherwise one is cast from the scene. */
  readonly scan?: Scan;
  /** Whether it runs on the wall clock, and so does not wait for the agent. */
  readonly isLive?: boolean;
  /** How long the robot has been stopped because its odometry was stale. */
  readonly lostS?: number;
  /** Why the episode so far must not be scored, if it must not. */
  readonly doubt?: string;
  /** In a recorded world, whether the task's referee vetoed success at this step. */
  readonly isVetoed?: boolean;
  /** Stops the robot at once. */
  halt?(): void;
  /** Lets one step pass under a command. */
  step(command: Velocity): void | Promise<void>;
}
