import type { MovingDisc, Point, Pose, Scan, Shape } from "../geometry/mod.ts";
import type { Obstacle } from "../scene/mod.ts";

/** Where the robot is to go. */
export interface Goal {
  /** What the target is called. */
  readonly label: string;
  /** The straight distance from the robot's centre to the target's edge. */
  readonly rangeM: number;
  /** The turn that would face the target's centre; positive to the left. */
  readonly bearingRad: number;
  /** The robot has arrived when `rangeM` is below this and `wallBetween` is false. */
  readonly arrivalM: number;
  /** Whether a wall stands on the line to the target's nearest point. */
  readonly wallBetween: boolean;
  /** The target's centre, in the world frame. */
  readonly center: Point;
  /** The target's footprint, in the world frame; for a point goal, a circle of radius 0. */
  readonly target: Shape & { readonly id: string };
}

/** Everything that an agent can ask to be told. */
export interface Channels {
  /** The robot's pose. A noisy robot gets its odometry's. */
  readonly pose: Pose;
  /** The target. */
  readonly goal: Goal;
  /** The lidar's sweep. */
  readonly scan: Scan;
  /** The parts of static obstacles that the lidar has hit so far. Each is a polyline with its obstacle's id and label. */
  readonly seen: readonly Obstacle[];
  /** Every mover, with its velocity, in the world frame. */
  readonly movers: readonly MovingDisc[];
  /** Every static obstacle, with solid bounds as one more wall. Tables mark its users as privileged. */
  readonly map: readonly Obstacle[];
}

/** The name of a channel. */
export type Channel = keyof Channels;

/** The channels that an agent needs, and the simulated time. */
export type Observation<Need extends Channel = Channel> = Pick<Channels, Need> & { readonly timeS: number };

/** Every channel. Tables mark an arm that is given a privileged one. */
export const CHANNELS: { readonly [Name in Channel]: { readonly isPrivileged: boolean } } = {
  pose: { isPrivileged: false },
  goal: { isPrivileged: false },
  scan: { isPrivileged: false },
  seen: { isPrivileged: false },
  movers: { isPrivileged: false },
  map: { isPrivileged: true },
};

export const CHANNEL_NAMES = Object.keys(CHANNELS) as readonly Channel[];
