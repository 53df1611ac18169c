import type { Context, Drive } from "../agent/mod.ts";
import { AT_REST, type MovingDisc, norm, type Pose, wrapRad } from "../geometry/mod.ts";
import {
  canStrafe,
  canTurn,
  forwardRangeMps,
  leftRangeMps,
  outerRadiusM,
  type Robot,
  stoppableRate,
} from "../scene/mod.ts";

/** A robot that must turn first sets off once it is aimed this well. */
const ALIGNED_RAD = Math.PI / 8;

export function standStill(holdS?: number): Drive {
  return { kind: "drive", ...AT_REST, holdS };
}

/** The turn rate that closes an angle within a hold without swinging past it. */
export function turnRateRadps(robot: Robot, angleRad: number, holdS: number): number {
  return Math.sign(angleRad) * stoppableRate(Math.abs(angleRad), robot.maxTurnAccelRadps2, holdS);
}

/** Strafes along a bearing, slowing both axes alike where one has a lower limit, so that the direction holds. */
export function strafe(robot: Robot, bearingRad: number, speedMps: number, holdS?: number): Drive {
  const forwardMps = speedMps * Math.cos(bearingRad);
  const leftMps = speedMps * Math.sin(bearingRad);
  const scaleToFit = (wanted: number, [least, most]: readonly number[]): number => {
    if (wanted > most) return most / wanted;
    return wanted < least ? least / wanted : 1;
  };
  const scale = Math.min(scaleToFit(forwardMps, forwardRangeMps(robot)), scaleToFit(leftMps, leftRangeMps(robot)));
  return { kind: "drive", forwardMps: forwardMps * scale, leftMps: leftMps * scale, turnRadps: 0, holdS };
}

/**
 * Faces a bearing and drives at top speed once it does. A robot that cannot turn strafes there instead.
 *
 * @param bearingRad From the robot's heading, positive to the left.
 */
export function headAlong(robot: Robot, bearingRad: number, holdS: number): Drive {
  if (!canTurn(robot)) return strafe(robot, bearingRad, robot.maxSpeedMps, holdS);
  const errorRad = wrapRad(bearingRad);
  const forwardMps = Math.abs(errorRad) < ALIGNED_RAD ? robot.maxSpeedMps : 0;
  return { kind: "drive", forwardMps, turnRadps: turnRateRadps(robot, errorRad, holdS), holdS };
}

/**
 * Moves along a bearing at top speed. A robot that cannot strafe turns first.
 *
 * @param bearingRad From the robot's heading, positive to the left.
 */
export function moveAlong(robot: Robot, bearingRad: number, holdS: number): Drive {
  return canStrafe(robot) ? strafe(robot, bearingRad, robot.maxSpeedMps, holdS) : headAlong(robot, bearingRad, holdS);
}

/** The context for an agent that plans for a disc: a robot with a footprint becomes the disc that holds it. */
export function asDisc<Options>(context: Context<Options>): Context<Options> {
  const { robot } = context;
  return robot.footprint
    ? { ...context, robot: { ...robot, radiusM: outerRadiusM(robot), footprint: undefined } }
    : context;
}

/** The movers within the lidar's range, the nearest first. */
export function moversInRange(
  movers: readonly MovingDisc[],
  { x, y }: Pose,
  rangeM: number,
  most: number,
): MovingDisc[] {
  const gapM = (mover: MovingDisc): number => norm(mover.x - x, mover.y - y) - mover.radiusM;
  return movers.filter((mover) => gapM(mover) <= rangeM).sort((a, b) => gapM(a) - gapM(b)).slice(0, most);
}
