import type { Disc, Pose, Scan, Velocity } from "../geometry/mod.ts";

/** The world at one moment. */
export interface WorldState {
  readonly timeS: number;
  readonly pose: Pose;
  /** The command that brought it here, within the robot's limits. */
  readonly velocity: Velocity;
  /** The id of what the robot touched on the way. */
  readonly contact?: string;
  readonly movers: readonly Disc[];
}

/** What an episode is driven in. */
export interface World {
  readonly state: WorldState;
  /** The world's own scan, where it has one; otherwise one is cast from the scene. */
  readonly scan?: Scan;
  /** Lets one step pass under a command. */
  step(command: Velocity): void | Promise<void>;
}
