import type { Velocity } from "../../geometry/mod.ts";
import { canTurn, forwardRangeMps, type Robot, turnRangeRadps } from "../../scene/mod.ts";

/** One of JevNav's 24 commands. */
export interface Command extends Velocity {
  readonly id: string;
  /** Its nominal direction of travel, positive to the left. */
  readonly directionDeg: number;
}

/** Every 15 degrees anticlockwise, from straight ahead. */
const DIRECTIONS_DEG = Array.from({ length: 24 }, (_, i) => i <= 12 ? 15 * i : 15 * i - 360);

/** JevNav's robot covers this in its usual 1.2 s hold. */
const STRIDE_M = 0.3;
/** The costmap reaches only 2.1 m ahead, which is too short to react at a higher speed. */
const MAX_CRUISE_MPS = 1;
/** Rollouts ignore acceleration, so speeds are capped at what the robot can brake from in this distance. */
const BRAKING_M = 0.05;
const BRAKING_RAD = 0.1;

function cruiseMps(robot: Robot): number {
  const { maxSpeedMps, maxAccelMps2 = Infinity } = robot;
  return Math.min(
    maxSpeedMps,
    forwardRangeMps(robot)[1] || Infinity,
    MAX_CRUISE_MPS,
    Math.sqrt(2 * maxAccelMps2 * BRAKING_M),
  );
}

function idOf(directionDeg: number): string {
  const offDeg = Math.abs(directionDeg);
  const side = directionDeg > 0 ? "L" : "R";
  if (offDeg % 180 === 0) return offDeg === 0 ? "F" : "B";
  if (offDeg === 90) return side;
  return offDeg < 90 ? `F${side}${offDeg}` : `B${side}${180 - offDeg}`;
}

/**
 * `heuristic` and `typesafe_costmap` choose among JevNav's 24 commands, or the 13 that do not go backward if the robot
 * cannot reverse. They run at the robot's own top speeds, up to {@link MAX_CRUISE_MPS} m/s or less if its acceleration
 * is limited, and by default for {@link STRIDE_M} m. For JevNav's robot, these rules give JevNav's values.
 *
 * @reference Bundled agents
 */
export function commandsFor(robot: Robot): Command[] {
  const forwardMps = cruiseMps(robot);
  const reverseMps = Math.max(forwardRangeMps(robot)[0], -forwardMps);
  const [rightRadps, leftRadps] = canTurn(robot) ? turnRangeRadps(robot) : [-Infinity, Infinity];
  const turnRadps = Math.min(
    robot.maxTurnRadps,
    -rightRadps,
    leftRadps,
    Math.sqrt(2 * (robot.maxTurnAccelRadps2 ?? Infinity) * BRAKING_RAD),
  );
  return DIRECTIONS_DEG.filter((directionDeg) => reverseMps < 0 || Math.abs(directionDeg) <= 90).map((directionDeg) => {
    const offDeg = Math.abs(directionDeg);
    const turnDeg = offDeg <= 90 ? directionDeg : directionDeg - 180 * Math.sign(directionDeg);
    const speedMps = offDeg < 90 ? forwardMps : reverseMps;
    return {
      id: idOf(directionDeg),
      directionDeg,
      forwardMps: offDeg === 90 ? 0 : speedMps,
      leftMps: 0,
      turnRadps: turnRadps * turnDeg / 90,
    };
  });
}

/** The hold in which this robot covers the same distance as JevNav's robot does in one command. */
export function nominalHoldS(robot: Robot): number {
  return Math.min(1.2, STRIDE_M / cruiseMps(robot));
}
