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

/** A piece of furniture, and what the robot has seen on it. */
export interface Place {
  /** Its obstacle's id. */
  readonly id: string;
  /** What it is called. */
  readonly label: string;
  /** The label of the room that holds its centre; null for none. */
  readonly room: string | null;
  /** In the world frame. */
  readonly center: Point;
  /** It is searched once the robot has been this near to its edge, with no wall between. */
  readonly arrivalM: number;
  /** Whether the robot has been that near. */
  readonly isSearched: boolean;
  /** The labels of what lies on it. Empty until it is searched. */
  readonly items: readonly string[];
  /** Whether the request names one of its `items`. Only a searched place has it, and only where a search must be declared. */
  readonly hasNamedItem?: boolean;
}

/** `reach` drives to a known goal, and `search` looks for an item. */
export type TaskName = "reach" | "search";

/** Everything that an agent can ask to be told. */
export interface Channels {
  /** The robot's pose. A noisy robot gets its odometry's. */
  readonly pose: Pose;
  /** The target. In a search, that is the answer: the nearest piece that holds a fitting item. */
  readonly goal: Goal;
  /** The lidar's sweep. */
  readonly scan: Scan;
  /** The parts of static obstacles that the lidar has hit so far. Each is a polyline with its obstacle's id and label. */
  readonly seen: readonly Obstacle[];
  /** Every mover, with its velocity, in the world frame. */
  readonly movers: readonly MovingDisc[];
  /** Every static obstacle, with solid bounds as one more wall. */
  readonly map: readonly Obstacle[];
  /** What the case asks, in words. */
  readonly request: string;
  /** Every piece of furniture, in the scene's order. */
  readonly places: readonly Place[];
}

/** The name of a channel. */
export type Channel = keyof Channels;

/** The channels that a type means when it names none. A new channel must not break code that builds an observation. */
export type ReachChannel = "pose" | "goal" | "scan" | "seen" | "movers" | "map";

/** The channels that an agent needs, and the simulated time. */
export type Observation<Need extends Channel = ReachChannel> = Pick<Channels, Need> & { readonly timeS: number };

export const TASK_NAMES: readonly TaskName[] = ["reach", "search"];

/** Every channel, with the task in which it gives away what an agent is meant to find out. Tables mark its users. */
const CHANNELS: { readonly [Name in Channel]: { readonly privilegedIn?: TaskName } } = {
  pose: {},
  goal: { privilegedIn: "search" },
  scan: {},
  seen: {},
  movers: {},
  map: { privilegedIn: "reach" },
  request: {},
  places: {},
};

export function isPrivilegedIn(task: TaskName, needs: readonly Channel[]): boolean {
  return needs.some((channel) => CHANNELS[channel].privilegedIn === task);
}

export const CHANNEL_NAMES = Object.keys(CHANNELS) as readonly Channel[];
