import { norm, type Pose, toWorld } from "../../geometry/mod.ts";
import { badInput, quote } from "../../input/mod.ts";
import { SCENE_LIMITS } from "../../scene/mod.ts";

/** Where the robot was at one time. */
export interface Sample extends Pose {
  readonly timeS: number;
  /** The file shows that a localizer put the robot here, and that it did not drive. */
  readonly hasJumped?: boolean;
  /** The file gives its position as exactly (0, 0), in whatever frame. */
  readonly isZero?: boolean;
}

export const HEADINGS = ["yaw", "compass", "clockwise"] as const;
export type Heading = typeof HEADINGS[number];

/** Keeps the poses that have a value in a column, or in a field of their messages. */
export interface Where {
  readonly column: string;
  readonly value: string;
}

/** What the user says of a file, to settle what it leaves in doubt. */
export interface ReadOptions {
  /** A topic, or `/tf:FRAME`. */
  readonly topic?: string;
  readonly where?: Where;
  /** The name of the scene's frame. */
  readonly frame?: string;
  readonly heading?: Heading;
}

/** The poses of one recorded drive, in order of time. */
export interface RecordedDrive {
  readonly file: string;
  /** What in the file the poses were taken from, in words. */
  readonly origin: string;
  /** The frame that they are in, if the file names one that is not the map's. */
  readonly otherFrame?: string;
  /** Neither the file nor the user names their frame. */
  readonly isFrameUnnamed?: boolean;
  readonly samples: readonly Sample[];
  /** The time of the file's first pose, which may since have been left out. */
  readonly startS?: number;
  /** How long the file goes on after its last true pose. */
  readonly lostEndS?: number;
  /** How many poses the origin has, if some were since filled in or left out. */
  readonly originCount?: number;
  readonly warnings?: readonly string[];
}

export const MAX_POSES = SCENE_LIMITS.steps;
/** A correction of less than this is a localizer's usual work. */
export const JUMP_M = 0.25;

export function apartM(a: Pose, b: Pose): number {
  return norm(a.x - b.x, a.y - b.y);
}

/** Zero if no time passes. */
export function speedMps(from: Sample, to: Sample): number {
  return apartM(from, to) / (Math.abs(to.timeS - from.timeS) || Infinity);
}

/** Carries a pose out of a frame, given where that frame is. */
export function carried({ x, y, yawRad }: Pose, frame: Pose): Pose {
  const point = toWorld(frame, [x, y]);
  return { x: point[0], y: point[1], yawRad: yawRad + frame.yawRad };
}

/** The frame that carries one pose onto another. */
export function frameBetween(from: Pose, to: Pose): Pose {
  const yawRad = to.yawRad - from.yawRad;
  const [x, y] = toWorld({ ...to, yawRad }, [-from.x, -from.y]);
  return { x, y, yawRad };
}

/** NaN if there are no values. */
export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? NaN;
}

export function placeText({ x, y }: Pose): string {
  return `(${x.toFixed(2)}, ${y.toFixed(2)})`;
}

export function timeText({ samples, startS = samples[0].timeS }: RecordedDrive, { timeS }: Sample): string {
  return `${(timeS - startS).toFixed(1)} s`;
}

export function driveError(file: string, problem: string): Error {
  return badInput(new RangeError(`Cannot import ${quote(file)} as ${problem}`));
}
