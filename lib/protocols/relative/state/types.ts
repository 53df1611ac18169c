/** A side of the robot, or of the straight line to the target. */
export type Side = "left" | "right";
/** A bearing in words. `ahead` covers 15° to each side. */
export type BearingWord = "ahead" | `ahead_${Side}` | Side | `behind_${Side}`;
/** Under 0.5 m, under 1.5 m, under 4 m, or more. */
export type DistanceWord = "touching" | "near" | "mid" | "far";
/** Under 0.5 m, under 1 m, or more. */
export type ClearanceWord = "blocked" | "tight" | "clear";

/** The three answers that move the robot. */
export interface DrivePicks {
  /** The answer to `drive.x`. */
  readonly x: "forward" | "none" | "backward";
  /** The answer to `drive.y`. */
  readonly y: "left" | "none" | "right";
  /** The answer to `drive.yaw`. */
  readonly yaw: "turn_left" | "none" | "turn_right";
}

/** A direction from the robot's heading. */
export interface Bearing {
  /** In words. */
  readonly bearing: BearingWord;
  /** Positive to the left. */
  readonly bearing_deg: number;
}

/** A piece of furniture. */
export interface NearbyObject {
  /** What it is called. */
  readonly label: string;
  /** The direction of its centre. */
  readonly bearing: BearingWord;
  /** To its edge. */
  readonly distance_m: number;
}

/** Something that moves, such as a person. */
export interface MovingObject {
  /** Where it is. */
  readonly bearing: BearingWord;
  /** To its edge. */
  readonly distance_m: number;
  /** How fast it goes. */
  readonly speed_mps: number;
  /** Where it is going, as the robot sees it. */
  readonly going: "nowhere" | "toward_robot" | "away" | "to_the_left" | "to_the_right";
}

/**
 * The first of the `objects` is the target, with its `label`, `bearing`, `bearing_deg` and `distance_m`.
 *
 * @reference State of typesafe_drive
 */
export interface TargetObject extends NearbyObject, Bearing {
  /** Marks it. */
  readonly target: true;
  /** `distance_m` in a word. */
  readonly distance: DistanceWord;
  /** Whether the robot is within the arrival band. */
  readonly within_reach: boolean;
  /**
   * Whether a wall hides it. With `sight=seen`, furniture that may hide a wall counts too, unless it stands right
   * beside the target or the target is raised; a wall that the lidar has never hit does not.
   */
  readonly wall_between: boolean;
}

/**
 * Each of the `open_sides` is a place where floor that has not been in view begins, or from which the target is within
 * reach (`at_target`). Its `bearing` and `bearing_deg` give the direction to set off in.
 *
 * @reference State of typesafe_drive
 */
export interface OpenSide extends Bearing {
  /** Its side of the straight line to the target. */
  readonly side: Side;
  /** `passed` is out of view, and its bearing leads back along the robot's own trail. */
  readonly kind: "doorway" | "corner" | "open" | "passed" | "at_target";
  /** How far the robot can drive on that bearing before it has to look again. */
  readonly range_m: number;
  /** The drive to it, plus the straight line from it to the target. */
  readonly via_m: number;
}

/** The straight line to the target. */
export type WayToTarget =
  | { readonly state: "clear" }
  | { readonly state: "blocked"; readonly blocked_by: string; readonly open_sides: readonly OpenSide[] };

/**
 * `robot.recent` says how the robot has been getting on.
 *
 * @reference State of typesafe_drive
 */
export interface RecentMotion {
  /** `stuck` means that it has been told to drive forward for a while, and has not moved. */
  readonly pattern: "moving" | "still" | "stuck";
  /** How long it has been at this spot. */
  readonly still_s?: number;
}

/** The room in one of eight directions. */
export type Sector = { readonly clear_m: number; readonly state: ClearanceWord } | { readonly state: "unseen" };

/**
 * What `typesafe_drive` tells the model. It holds no world coordinate.
 *
 * @reference State of typesafe_drive
 */
export interface RelativeState {
  /** A fixed explanation of the fields, with the steering rule. */
  readonly task: string;
  /** The target, in a sentence. */
  readonly goal: string;
  /** The last answers, and what came of them. */
  readonly robot: { readonly last_drive?: DrivePicks; readonly recent: RecentMotion };
  /** The target, and then up to 3 things within 4 m that stand on the floor. */
  readonly objects: readonly [TargetObject, ...NearbyObject[]];
  /** The nearest movers within the lidar's range, if there are any. */
  readonly moving?: readonly MovingObject[];
  /**
   * Its `state` is `clear` if a straight drive at the target arrives, or else `blocked`, with `blocked_by` and
   * `open_sides`. Absent with `state=bearing`.
   */
  readonly way_to_target?: WayToTarget;
  /** Only for `typesafe_drive_oracle`: the bearing of a point 0.6 m along the true route. */
  readonly route_ahead?: Bearing;
  /** Only with `state=bearing`: the lidar's least range in eight sectors. */
  readonly free_space?: Readonly<Record<BearingWord | "behind", Sector>>;
}
