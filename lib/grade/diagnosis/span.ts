import { AT_REST, boundsOfPoints, norm, type Point, type Velocity, wrapRad } from "../../geometry/mod.ts";
import { appliedStepOf } from "../../recording/mod.ts";
import { limitSpeed } from "../../scene/mod.ts";
import type { Cause } from "../outcome.ts";
import type { Trajectory } from "../trajectory.ts";

/** A stretch of an episode: the moves that lead from step `from` to step `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A cause of failure, and the first step that shows it. */
export interface Symptom {
  readonly cause: Cause;
  readonly step: number;
}

export function secondHalf({ from, to }: Span): Span {
  return { from: (from + to) >> 1, to };
}

/** The steps that end each of a span's moves. */
export function movesIn({ from, to }: Span): number[] {
  return Array.from({ length: to - from }, (_, i) => from + 1 + i);
}

/** At most `most` evenly spaced items, always including the last. */
export function sampleEvenly<T>(items: readonly T[], most: number): T[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, i) => items[Math.ceil((i + 1) * items.length / length) - 1]);
}

export function durationS({ steps }: Trajectory, { from, to }: Span): number {
  return steps[to].timeS - steps[from].timeS;
}

export function drivenM({ trail }: Trajectory, { from, to }: Span): number {
  return trail.marksM[to] - trail.marksM[from];
}

/** The commanded velocity at each move of a span. Acceleration limits may make the real one lag. */
export function commandsIn({ decisions, scene }: Trajectory, span: Span): Velocity[] {
  let next = 0;
  let command = AT_REST;
  return movesIn(span).map((step) => {
    while (next < decisions.length && appliedStepOf(decisions[next]) < step) {
      const { action } = decisions[next++];
      if (action?.kind === "drive") command = limitSpeed(scene.robot, { ...action, leftMps: action.leftMps ?? 0 });
    }
    return command;
  });
}

export function turnRad({ steps }: Trajectory, step: number): number {
  return wrapRad(steps[step].pose[2] - steps[step - 1].pose[2]);
}

export function displacementM({ trail: { points } }: Trajectory, step: number): Point {
  return [points[step][0] - points[step - 1][0], points[step][1] - points[step - 1][1]];
}

/** The diagonal of a span's bounding box, and the step since which the robot has stayed inside that box. */
export function dwellBox(
  { trail: { points }, scene: { robot } }: Trajectory,
  { from, to }: Span,
): { sizeM: number; since: number } {
  const [left, bottom, right, top] = boundsOfPoints(points.slice(from, to + 1));
  const coastM = Math.min(0.5, robot.maxSpeedMps ** 2 / (2 * (robot.maxAccelMps2 ?? Infinity)));
  const sizeM = norm(right - left, top - bottom);
  const slackM = 0.05 + sizeM / 10 + coastM;
  const isInside = ([x, y]: Point): boolean => Math.max(left - x, x - right, bottom - y, y - top) <= slackM;
  let since = from;
  while (since > 0 && isInside(points[since - 1])) since--;
  return { sizeM, since };
}
