/** A position, `[x, y]`, in metres. */
export type Point = readonly [number, number];

/** A position and a heading: yaw 0 is along +x and grows to the left. */
export interface Pose {
  /** Metres along the world's x axis. */
  readonly x: number;
  /** Metres along the world's y axis. */
  readonly y: number;
  /** The heading, from -pi to pi. */
  readonly yawRad: number;
}

/** A pose as files hold it: `[x, y, yawRad]`. */
export type PoseTuple = readonly [number, number, number];

/** A velocity in the body frame. */
export interface Velocity {
  /** Positive forward. */
  readonly forwardMps: number;
  /** Positive to the left. */
  readonly leftMps: number;
  /** Positive to the left. */
  readonly turnRadps: number;
}

export const AT_REST: Velocity = Object.freeze({ forwardMps: 0, leftMps: 0, turnRadps: 0 });
export const TURN_RAD = 2 * Math.PI;
export const RAD_PER_DEG = Math.PI / 180;

export function clamp(value: number, low: number, high: number): number {
  if (value < low) return low;
  return value > high ? high : value;
}

/** Rounds to a number of decimals. It never returns negative zero. */
export function round(value: number, decimals = 0): number {
  const scale = 10 ** decimals;
  return Math.round(value * scale) / scale + 0;
}

/** `Math.hypot` for two values, without its guard against overflow, which costs ten times the sum. */
export function norm(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function distanceM(from: Point, to: Point): number {
  return norm(to[0] - from[0], to[1] - from[1]);
}

/** The point a `share` of the way from one point to another. */
export function between(from: Point, to: Point, share: number): Point {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** The same direction, from -pi to pi. */
export function wrapRad(angleRad: number): number {
  return Math.abs(angleRad) <= Math.PI ? angleRad : angleRad - TURN_RAD * Math.round(angleRad / TURN_RAD);
}

export function toPose([x, y, yawRad]: PoseTuple): Pose {
  return { x, y, yawRad: wrapRad(yawRad) };
}

export function toTuple({ x, y, yawRad }: Pose): PoseTuple {
  return [x, y, yawRad];
}

/** A world point as `[ahead, left]` of a pose. */
export function toBody(pose: Pose, point: Point): Point {
  const cos = Math.cos(pose.yawRad);
  const sin = Math.sin(pose.yawRad);
  const dx = point[0] - pose.x;
  const dy = point[1] - pose.y;
  return [dx * cos + dy * sin, dy * cos - dx * sin];
}

/** The world point that lies `[ahead, left]` of a pose. */
export function toWorld(pose: Pose, point: Point): Point {
  const cos = Math.cos(pose.yawRad);
  const sin = Math.sin(pose.yawRad);
  return [pose.x + point[0] * cos - point[1] * sin, pose.y + point[0] * sin + point[1] * cos];
}

/** The turn that would face a world point. */
export function bearingRad(pose: Pose, point: Point): number {
  return wrapRad(Math.atan2(point[1] - pose.y, point[0] - pose.x) - pose.yawRad);
}

export function scaleVelocity({ forwardMps, leftMps, turnRadps }: Velocity, scale: number): Velocity {
  return { forwardMps: forwardMps * scale, leftMps: leftMps * scale, turnRadps: turnRadps * scale };
}

/** One forward Euler step: the body moves along its old heading, then turns. */
export function advance(pose: Pose, { forwardMps, leftMps, turnRadps }: Velocity, stepS: number): Pose {
  const cos = Math.cos(pose.yawRad);
  const sin = Math.sin(pose.yawRad);
  return {
    x: pose.x + (forwardMps * cos - leftMps * sin) * stepS,
    y: pose.y + (forwardMps * sin + leftMps * cos) * stepS,
    yawRad: wrapRad(pose.yawRad + turnRadps * stepS),
  };
}

/** How many steps a duration takes: at least one, rounded up. */
export function stepsIn(durationS: number, stepS: number): number {
  return Math.max(1, Math.ceil(durationS / stepS - 1e-9));
}

/** The pose after each step of a velocity held in open space. */
export function rollOut(from: Pose, velocity: Velocity, holdS: number, stepS: number): Pose[] {
  const poses: Pose[] = [];
  let pose = from;
  for (let left = stepsIn(holdS, stepS); left > 0; left--) {
    pose = advance(pose, velocity, stepS);
    poses.push(pose);
  }
  return poses;
}

/** Each point's x and y in turn. */
export function packPoints(points: readonly Point[]): Float64Array {
  const packed = new Float64Array(2 * points.length);
  for (let i = 0; i < points.length; i++) {
    packed[2 * i] = points[i][0];
    packed[2 * i + 1] = points[i][1];
  }
  return packed;
}
