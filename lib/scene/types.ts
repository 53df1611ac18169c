import type { ColorName } from "../camera/colors.ts";
import type { CameraSpec } from "../camera/spec.ts";
import type { Bounds, Grid, LidarSpec, Point, PoseTuple, Shape } from "../geometry/mod.ts";

/** `[least, most]`. */
export type Range = readonly [number, number];

/** Limits for single axes and directions. Each replaces the body's general limit. */
export interface AxisLimits {
  /** Its least is the fastest reverse, as a negative number. */
  readonly forwardMps?: Range;
  /** Sideways, for a holonomic body. */
  readonly leftMps?: Range;
  /** `[0, 0]` is a body that cannot turn. */
  readonly turnRadps?: Range;
  /** Sideways acceleration and braking. */
  readonly leftMps2?: number;
}

/** A disc that drives. */
export interface Body {
  /** The disc's radius. */
  readonly radiusM: number;
  /** Only a holonomic body can move sideways. */
  readonly drive: "differential" | "holonomic";
  /** Its top speed. */
  readonly maxSpeedMps: number;
  /** Its top rate of turn. */
  readonly maxTurnRadps: number;
  /** Acceleration and braking along each axis; unlimited if left out. */
  readonly maxAccelMps2?: number;
  /** The same for turning. */
  readonly maxTurnAccelRadps2?: number;
  /** Limits per axis and direction. */
  readonly limits?: AxisLimits;
}

/** How a robot's senses and wheels err. Each figure is a standard deviation, but for the dropout rate and `localizedM`. */
export interface Noise {
  /** Of each lidar range. */
  readonly rangeM: number;
  /** The share of beams that return nothing. */
  readonly dropoutRate: number;
  /** Of the odometry's error in distance, as a share of it. It is drawn once for each episode. */
  readonly driftShare: number;
  /** Of its error in heading for each metre driven or radian turned. It too is drawn once. */
  readonly driftRadPerM: number;
  /** Of the share of each step's motion that the wheels lose, unknown to the odometry. */
  readonly slipShare: number;
  /** The most that a localizer lets its position be off. Left out, it has only odometry, which drifts without bound. */
  readonly localizedM?: number;
}

/** The body that an agent drives. */
export interface Robot extends Body {
  /** Its range sensor. */
  readonly lidar: LidarSpec;
  /** Left out, it has 640 × 480 pixels over 79°, and looks level from 0.88 m above the robot's centre. */
  readonly camera?: CameraSpec;
  /** Its outline, as `[ahead, left]` points. `radiusM` is then that of a disc inside it. */
  readonly footprint?: readonly Point[];
  /** Left out, its senses and wheels are perfect. */
  readonly noise?: Noise;
}

/** What an obstacle is, apart from its shape. */
export interface ObstacleFacts {
  /** Unique in its scene. */
  readonly id: string;
  /** Only a wall hides a target. */
  readonly kind: "wall" | "object";
  /** What an agent or a picture calls it. */
  readonly label?: string;
  /** Its bottom and top, in metres. Left out, it stands in the robot's way. */
  readonly z?: Range;
  /** The colour that the camera shows. Left out, it is drawn by the scene's id. */
  readonly color?: ColorName;
  /** The way that it faces. Left out, it is worked out from what stands round it. */
  readonly frontRad?: number;
  /** Which of its kind's four designs the camera shows, from 0 to 3. Left out, it is drawn by the scene's id. */
  readonly style?: number;
}

/** Something that stands still. */
export type Obstacle = ObstacleFacts & Shape;

/** A disc that heads for its goals. */
export interface Mover extends Body {
  /** Unique in its scene. */
  readonly id: string;
  /** Where it starts. */
  readonly start?: PoseTuple;
  /** Or the area in which the seed places it. */
  readonly startWithin?: Bounds;
  /** Points to visit in order. */
  readonly goals: readonly Point[];
  /** Whether it starts over after the last; with one goal it shuttles to and from its start. */
  readonly loop: boolean;
  /** The area in which the seed picks further goals. */
  readonly wanderWithin?: Bounds;
  /** How near counts as reaching a goal. */
  readonly arrivalM: number;
  /** A differential mover stops turning once its goal is this near to dead ahead. */
  readonly aimRad: number;
  /** What it does at an obstacle. */
  readonly contact: "slide" | "stop" | "pass";
  /** With `orca` it steers round the other movers. */
  readonly avoidance?: "orca";
  /** Whether it also steers round the robot. */
  readonly seesRobot?: boolean;
}

/** A named part of the floor. */
export interface Room {
  /** Unique among its scene's rooms. */
  readonly id: string;
  /** What kind of room it is, such as `kitchen`. */
  readonly label: string;
  /** Its outline. */
  readonly points: readonly Point[];
}

/** A small thing to search for. It blocks nothing, and is in no map or scan. */
export interface Item {
  /** Unique among its scene's items. An obstacle with the same id is its shape, and is left out of a search. */
  readonly id: string;
  /** What it is called. */
  readonly label: string;
  /** The id of the obstacle that it lies on or in. */
  readonly on: string;
}

/** The goal of a search. */
export interface SearchGoal {
  /** The ids of the items, of which any one will do. */
  readonly items: readonly string[];
}

/** An obstacle by its id, or a point. */
export type Target = { readonly object: string } | { readonly point: Point };

/** The goal of a case that names its task, in the form that the task asks for. */
export interface TaskGoal {
  /** Any JSON. */
  readonly [field: string]: unknown;
}

/** One navigation problem in a scene: a start and a goal. */
export interface Case {
  /** Unique in its scene. */
  readonly id: string;
  /** `[x, y, yawRad]`. */
  readonly start: PoseTuple;
  /** The name of its task. Left out, it is `reach` for a target and `search` for items. */
  readonly task?: string;
  /** An obstacle's id, a point, the items to search for, or what its task asks for. */
  readonly goal: Target | SearchGoal | TaskGoal;
  /** What the agent is asked, in words. */
  readonly request?: string;
  /** The width of the band round the target's edge. */
  readonly arrivalM: number;
  /** Whether the agent must finish, or entering the goal region is enough. */
  readonly arrival: "declared" | "entered";
  /** Whether a touch ends the episode. */
  readonly contact: "slide" | "end";
  /** By default, 60 + 3 × shortest path / top speed. A search takes a tour of all the furniture as its path. */
  readonly timeLimitS?: number;
  /** The length of the BARN benchmark's reference path, which gives the case a `barnScore`. */
  readonly barnReferenceM?: number;
  /** Words to select it by. */
  readonly tags: readonly string[];
}

/** A checked scene with every default filled in. It is frozen. */
export interface Scene {
  /** The format and its version. */
  readonly format: "naveval-scene/1";
  /** Names the scene's folders in a run. */
  readonly id: string;
  /** What it is. */
  readonly description?: string;
  /** Where it comes from. */
  readonly credit?: string;
  /** Tags that all its cases have. */
  readonly tags: readonly string[];
  /** The floor. */
  readonly bounds: Bounds;
  /** Whether robots and beams pass the bounds. */
  readonly openBounds: boolean;
  /** Floor that is free to drive but was never mapped, as the blocked cells of a grid. `scene cases` keeps off it. */
  readonly unmapped?: Grid;
  /** The simulator's step. */
  readonly stepS: number;
  /** The robot of every case. */
  readonly robot: Robot;
  /** What stands still. */
  readonly obstacles: readonly Obstacle[];
  /** What moves. */
  readonly movers: readonly Mover[];
  /** Its rooms. */
  readonly rooms?: readonly Room[];
  /** What a search can ask for. */
  readonly items?: readonly Item[];
  /** Its cases. */
  readonly cases: readonly Case[];
}
