import type { ColorName } from "../camera/colors.ts";
import type { CameraSpec } from "../camera/spec.ts";
import type { Bounds, Grid, LidarSpec, Point, PoseTuple, Shape } from "../geometry/mod.ts";

/** `[least, most]`. */
export type Range = readonly [number, number];

/**
 * A body's `limits` hold for single axes, and replace its general limits. A `Range` is `[least, most]`. If a speed is
 * given here, each axis is clamped separately.
 *
 * @reference Scene robots
 */
export interface AxisLimits {
  /** The speed ahead. Its least is the fastest reverse, as a negative number. */
  readonly forwardMps?: Range;
  /** Sideways, for a holonomic body. */
  readonly leftMps?: Range;
  /** The rate of turn. `[0, 0]` is a body that cannot turn. */
  readonly turnRadps?: Range;
  /** Sideways acceleration and braking. */
  readonly leftMps2?: number;
}

/**
 * The robot and every mover have these fields of a body that drives. A file may leave out any of them.
 *
 * @reference Scene robots
 */
export interface Body {
  /** The disc's radius; {@link SCENE_DEFAULTS.radiusM} by default. */
  readonly radiusM: number;
  /** Only a `holonomic` body, the default, can move sideways. */
  readonly drive: "differential" | "holonomic";
  /** Its top speed in any direction; {@link SCENE_DEFAULTS.maxSpeedMps} by default. */
  readonly maxSpeedMps: number;
  /** Its top rate of turn; {@link SCENE_DEFAULTS.maxTurnRadps} by default. */
  readonly maxTurnRadps: number;
  /** Acceleration and braking along each axis; unlimited if left out. */
  readonly maxAccelMps2?: number;
  /** The same for turning. */
  readonly maxTurnAccelRadps2?: number;
  /** Limits per axis and direction. */
  readonly limits?: AxisLimits;
}

/**
 * A robot's `noise` says how its senses and wheels err. It is `"typical"`, `"localized"`, or an object of these fields,
 * which default to 0. The draws come from the episode's seed. The typical values are our choice, and are not fitted to
 * a robot.
 *
 * @reference Scene robots: noise
 */
export interface Noise {
  /** The standard deviation of each lidar range; typically {@link TYPICAL_NOISE.rangeM}. */
  readonly rangeM: number;
  /** The share of beams that return nothing; typically {@link TYPICAL_NOISE.dropoutRate}. */
  readonly dropoutRate: number;
  /**
   * The standard deviation of the odometry's error in scale, drawn once for each episode; typically
   * {@link TYPICAL_NOISE.driftShare}.
   */
  readonly driftShare: number;
  /**
   * The same for its error in heading, for each metre driven or radian turned; typically
   * {@link TYPICAL_NOISE.driftRadPerM}.
   */
  readonly driftRadPerM: number;
  /**
   * The standard deviation of the share of each step's travel that the wheels lose, unknown to the odometry; typically
   * {@link TYPICAL_NOISE.slipShare}.
   */
  readonly slipShare: number;
  /**
   * The most that a localizer lets the position be off. `"localized"` is typical noise with {@link LOCALIZED_M} here.
   * Left out, the robot has only odometry, which drifts without bound.
   */
  readonly localizedM?: number;
}

/**
 * A scene's `robot`, or a file for `--robot`, is the body that an agent drives. It also has these optional fields.
 *
 * @reference Scene robots
 */
export interface Robot extends Body {
  /** Its range sensor. */
  readonly lidar: LidarSpec;
  /** Its camera. Left out, it has the default one. */
  readonly camera?: CameraSpec;
  /**
   * Its outline, as 3 to 100 `[ahead, left]` points in order round its centre of rotation, with no edges that cross or
   * touch. Turns are swept for contact too. `radiusM` becomes that of the largest disc about the centre that fits
   * inside.
   */
  readonly footprint?: readonly Point[];
  /** Left out, its senses and wheels are perfect. */
  readonly noise?: Noise;
}

/**
 * Every obstacle has these fields beside those of its shape. Only `id` is required.
 *
 * @reference Scene obstacles
 */
export interface ObstacleFacts {
  /** Unique in its scene. */
  readonly id: string;
  /** `object` by default. Only a wall hides a target. */
  readonly kind: "wall" | "object";
  /** What an agent or a picture calls it. */
  readonly label?: string;
  /**
   * Its `[bottom, top]`. The robot's body reaches from {@link BODY_BOTTOM_M} to {@link BODY_TOP_M} m, and what lies
   * wholly outside that blocks nothing and is hidden from the lidar. Left out, it blocks.
   */
  readonly z?: Range;
  /**
   * For the camera: white, grey, black, beige, brown, red, orange, yellow, green, blue, purple or pink. Left out, it is
   * a colour word in the label, or else one that its kind comes in, drawn by the ids of the scene and the obstacle.
   */
  readonly color?: ColorName;
  /**
   * For the camera: the way that it faces. A box faces the nearest of its four sides. Left out, a seat turns to a table
   * or screen near it, and anything else turns its back to a wall and its front to free floor.
   */
  readonly frontRad?: number;
  /**
   * For the camera: which of its kind's four designs it has, from 0 to 3. Left out, it is drawn by the same ids, so
   * that a scene's chairs match, and so do its kitchen units.
   */
  readonly style?: number;
}

/** Something that stands still. */
export type Obstacle = ObstacleFacts & Shape;

/**
 * Each of a scene's `movers` is a disc that heads for its goals. It has the fields of a body, as a robot does, and
 * these. It needs an `id`, and either `start` or `startWithin`.
 *
 * @reference Scene movers
 */
export interface Mover extends Body {
  /** Unique in its scene. */
  readonly id: string;
  /** Where it starts, as `[x, y, yawRad]`. */
  readonly start?: PoseTuple;
  /** Or the area in which the seed places it, as `[minX, minY, maxX, maxY]`. */
  readonly startWithin?: Bounds;
  /** Points to visit in order. */
  readonly goals: readonly Point[];
  /** Whether it starts over after the last; with one goal it shuttles to and from its start. */
  readonly loop: boolean;
  /** The area in which the seed picks further goals. It also picks a new one when it is held up. */
  readonly wanderWithin?: Bounds;
  /** How near counts as reaching a goal; {@link SCENE_DEFAULTS.moverArrivalM} by default. */
  readonly arrivalM: number;
  /**
   * A differential mover stops turning once its goal is this near to dead ahead; {@link SCENE_DEFAULTS.aimRad} by
   * default.
   */
  readonly aimRad: number;
  /** At an obstacle it slides along it (the default), stops for good, or passes through. */
  readonly contact: "slide" | "stop" | "pass";
  /** With `orca` it steers round the other movers. By default it avoids nothing. */
  readonly avoidance?: "orca";
  /** Whether it also steers round the robot. */
  readonly seesRobot?: boolean;
}

/**
 * Each of a scene's `rooms` is a named part of the floor. A piece of furniture is in the first room that holds its
 * centre.
 *
 * @reference Scene rooms and items
 */
export interface Room {
  /** Unique among its scene's rooms. */
  readonly id: string;
  /** What kind of room it is, such as `kitchen`. */
  readonly label: string;
  /** Its outline. */
  readonly points: readonly Point[];
}

/**
 * Each of its `items` is a small thing to search for, which blocks nothing and is in no map or scan. A scene with no
 * search cases counts as the same scene whatever its rooms and items, so its runs still resume and compare.
 *
 * @reference Scene rooms and items
 */
export interface Item {
  /** Unique among its scene's items. An obstacle with the same id is its shape, and is left out of a search. */
  readonly id: string;
  /** What it is called. */
  readonly label: string;
  /** The id of the obstacle that it lies on or in, which may not be a wall or a grid. */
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

/**
 * Each of a scene's `cases` is one navigation problem. It needs an `id`, a `start` and a `goal`.
 *
 * @reference Scene cases
 */
export interface Case {
  /** Unique in its scene, and safe as the name of a folder. */
  readonly id: string;
  /** `[x, y, yawRad]`. */
  readonly start: PoseTuple;
  /** The name of its task. Left out, it is `reach` for a target and `search` for items. */
  readonly task?: string;
  /** `{"object": ID}`, `{"point": [x, y]}`, `{"items": [ID, …]}` for a search, or what its task asks for. */
  readonly goal: Target | SearchGoal | TaskGoal;
  /** What the agent is asked, in words. By default its task writes a sentence that names the target. */
  readonly request?: string;
  /** How near to the target's edge the robot must come; {@link SCENE_DEFAULTS.arrivalM} by default. */
  readonly arrivalM: number;
  /**
   * With `declared`, the agent must finish inside the goal region. With `entered`, entering it is enough. The default
   * is `declared`, but `entered` in a search.
   */
  readonly arrival: "declared" | "entered";
  /** With `slide`, the default, the robot slides along what it touches. With `end`, a touch ends the episode. */
  readonly contact: "slide" | "end";
  /** By default, 60 + 3 × shortest path / top speed. A search takes a tour of all the furniture as its path. */
  readonly timeLimitS?: number;
  /** The length of the BARN benchmark's reference path, which gives the case a `barnScore`. */
  readonly barnReferenceM?: number;
  /** Words to select it by, with `--tag`. */
  readonly tags: readonly string[];
}

/**
 * A scene needs a `format`, an `id` and `bounds`, and a field that is not listed here is refused. Once it is checked,
 * it has every default filled in, and is frozen.
 *
 * @reference Scene
 */
export interface Scene {
  /** The format and its version. */
  readonly format: "naveval-scene/1";
  /** Names the scene's folders in a run, so it may hold only letters, digits, spaces and `_ . @ + -`. */
  readonly id: string;
  /** What it is. */
  readonly description?: string;
  /** Where it comes from. */
  readonly credit?: string;
  /** Tags that all its cases have. */
  readonly tags: readonly string[];
  /** The floor, as `[minX, minY, maxX, maxY]`. */
  readonly bounds: Bounds;
  /** Whether robots and beams pass the bounds. By default their edge is a solid wall. */
  readonly openBounds: boolean;
  /** Floor that is free to drive but was never mapped, as the blocked cells of a grid. `scene cases` keeps off it. */
  readonly unmapped?: Grid;
  /** The length of the simulator's step; {@link SCENE_DEFAULTS.stepS} by default. */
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
