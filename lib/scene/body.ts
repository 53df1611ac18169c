import { clamp, crossedEdges, footprintOf, norm, type Velocity } from "../geometry/mod.ts";
import { quote } from "../input/mod.ts";
import type { Body, Range, Robot } from "./types.ts";

/** The robot of a stored run may be marked with the release whose rules it keeps. */
export interface StoredRobot extends Robot {
  /** Set only in a run that naveval 0.2 or earlier began, where movers, agents and causes keep that release's rules. */
  readonly isLegacy?: true;
  /** Set only in a run that naveval 0.3 or earlier began, where movers and searchers keep that release's rules. */
  readonly isBefore04?: true;
}

export function marksOf(robot: StoredRobot): Omit<StoredRobot, keyof Robot> {
  return robot;
}

export function forwardRangeMps({ limits, maxSpeedMps }: Body): Range {
  return limits?.forwardMps ?? [-maxSpeedMps, maxSpeedMps];
}

export function leftRangeMps({ drive, limits, maxSpeedMps }: Body): Range {
  return drive === "differential" ? [0, 0] : limits?.leftMps ?? [-maxSpeedMps, maxSpeedMps];
}

export function turnRangeRadps({ limits, maxTurnRadps }: Body): Range {
  return limits?.turnRadps ?? [-maxTurnRadps, maxTurnRadps];
}

export function canTurn(body: Body): boolean {
  return turnRangeRadps(body).every((limit) => limit !== 0);
}

/** Whether the body can set off in any direction. */
export function canStrafe(body: Body): boolean {
  return [...leftRangeMps(body), ...forwardRangeMps(body)].every((limit) => limit !== 0);
}

/** Without limits per axis, `maxSpeedMps` holds in every direction, diagonals included. */
function hasAxisSpeeds({ limits }: Body): boolean {
  return limits?.forwardMps !== undefined || limits?.leftMps !== undefined;
}

export function topSpeedMps(body: Body): number {
  if (!hasAxisSpeeds(body)) return body.maxSpeedMps;
  const fastest = ([least, most]: Range): number => Math.max(-least, most);
  return norm(fastest(forwardRangeMps(body)), fastest(leftRangeMps(body)));
}

/** The nearest velocity within the body's speed limits. */
export function limitSpeed(body: Body, wanted: Velocity): Velocity {
  const forward = forwardRangeMps(body);
  const left = leftRangeMps(body);
  const turn = turnRangeRadps(body);
  const isRound = body.drive === "holonomic" && wanted.leftMps !== 0 && !hasAxisSpeeds(body);
  const scale = isRound ? Math.min(1, body.maxSpeedMps / Math.hypot(wanted.forwardMps, wanted.leftMps)) : 1;
  return {
    forwardMps: clamp(wanted.forwardMps * scale, forward[0], forward[1]),
    leftMps: clamp(wanted.leftMps * scale, left[0], left[1]),
    turnRadps: clamp(wanted.turnRadps, turn[0], turn[1]),
  };
}

function toward(wanted: number, present: number, perS: number | undefined, stepS: number): number {
  return perS === undefined ? wanted : clamp(wanted, present - perS * stepS, present + perS * stepS);
}

/** The velocity that a body has one step after it is given a command. */
export function nextVelocity(body: Body, present: Velocity, command: Velocity, stepS: number): Velocity {
  const wanted = limitSpeed(body, command);
  const leftMps2 = body.limits?.leftMps2 ?? body.maxAccelMps2;
  return {
    forwardMps: toward(wanted.forwardMps, present.forwardMps, body.maxAccelMps2, stepS),
    leftMps: toward(wanted.leftMps, present.leftMps, leftMps2, stepS),
    turnRadps: toward(wanted.turnRadps, present.turnRadps, body.maxTurnAccelRadps2, stepS),
  };
}

/** The fastest rate from which steps of braking stop within a gap. It serves for speeds and for turns. */
export function stoppableRate(gap: number, brakingPerS: number | undefined, stepS: number): number {
  if (brakingPerS === undefined) return gap / stepS;
  return Math.sqrt((brakingPerS * stepS) ** 2 + 2 * brakingPerS * gap) - brakingPerS * stepS;
}

/** The radius of the smallest disc about the robot's centre that holds it. */
export function outerRadiusM({ footprint, radiusM }: Robot): number {
  return footprint ? footprintOf(footprint).outerRadiusM : radiusM;
}

const differentials = new WeakMap<Robot, Robot>();

/** The same robot with a differential drive. It is the same object each time, since scenes are cached by their robot. */
export function withoutStrafing(robot: Robot): Robot {
  return differentials.getOrInsertComputed(robot, () => ({ ...robot, drive: "differential" }));
}

/** Why a robot's footprint is no outline, if it is not. Stored scenes and runs may hold one, so the schema allows it. */
export function footprintProblem({ footprint }: Robot): string | undefined {
  const crossed = footprint && crossedEdges(footprint);
  if (!crossed) return undefined;
  const [one, other] = crossed.map(([from, to]) => `from ${quote(from)} to ${quote(to)}`);
  return `must list its points in order round the outline: the edge ${one} crosses the one ${other}`;
}
