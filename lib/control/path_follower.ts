import {
  advance,
  AT_REST,
  bearingRad,
  type CollisionGeometry,
  distanceM,
  type Path,
  type Point,
  type Pose,
} from "../geometry/mod.ts";
import { canStrafe, canTurn, nextVelocity, type Robot, stoppableRate } from "../scene/mod.ts";
import { standStill, strafe, turnRateRadps } from "./steering.ts";
import type { Drive } from "../agent/mod.ts";

/** Looking further ahead steers more smoothly, but cuts more off corners. */
const LOOK_AHEAD_M = 0.4;
const MIN_LOOK_AHEAD_M = 0.005;
/** The clearance that a shortcut must keep, where the path itself has that much. */
const MIN_CLEARANCE_M = 0.02;
/** The speed falls to zero as the heading error grows to this. */
const ALIGNED_RAD = 0.5;
/** Where the way is clear, a smaller heading error is not worth a turn. */
const STRAIGHT_RAD = 0.1;

/** Follows a path one step at a time, and sweeps each step against the map before it commands it. */
export class PathFollower {
  readonly #robot: Robot;
  /** How long each command runs. */
  readonly #stepS: number;
  readonly #hasLongHold: boolean;
  readonly #solids: CollisionGeometry;
  readonly #path: Path;
  #alongM = 0;
  #last: Drive | undefined;

  constructor(robot: Robot, stepS: number, periodS: number, solids: CollisionGeometry, path: Path) {
    this.#robot = robot;
    this.#stepS = periodS;
    this.#hasLongHold = periodS > 1.5 * stepS;
    this.#solids = solids;
    this.#path = path;
  }

  /** Notes the progress, and returns the distance from the path. */
  track({ x, y }: Pose): number {
    const reachM = LOOK_AHEAD_M + 2 * this.#robot.maxSpeedMps * this.#stepS;
    const { alongM, offsetM } = this.#path.project(x, y, this.#alongM, this.#alongM + reachM);
    this.#alongM = alongM;
    return offsetM;
  }

  steer(pose: Pose): Drive {
    const robot = this.#robot;
    const stepS = this.#stepS;
    const target = this.#lookAheadPoint(pose);
    const errorRad = bearingRad(pose, target);
    const rangeM = distanceM([pose.x, pose.y], target);
    const brakingMps2 = canTurn(robot) ? robot.maxAccelMps2 : this.#weakestBrakingMps2();
    if (canStrafe(robot) && (!canTurn(robot) || this.#weakestBrakingMps2() === undefined)) {
      const speedMps = Math.min(robot.maxSpeedMps, stoppableRate(rangeM, brakingMps2 && brakingMps2 / 2, stepS));
      return {
        ...strafe(robot, errorRad, speedMps),
        turnRadps: this.#hasLongHold ? 0 : turnRateRadps(robot, errorRad, stepS),
      };
    }
    if (this.#hasLongHold) {
      this.#last = this.#stopFirstIfNeeded(this.#turnOrDrive(pose, errorRad, rangeM));
      return this.#last;
    }
    const stepM = robot.maxSpeedMps * stepS;
    const runM = stepM + (brakingMps2 ? robot.maxSpeedMps ** 2 / brakingMps2 : 0);
    const dx = runM * Math.cos(pose.yawRad);
    const dy = runM * Math.sin(pose.yawRad);
    const freeM = runM * (this.#solids.sweep(pose.x, pose.y, dx, dy, this.#sweepRadiusM([pose.x, pose.y]))?.share ?? 1);
    const alignment = Math.max(0, 1 - (errorRad / ALIGNED_RAD) ** 2);
    const remainingM = this.#path.lengthM - this.#alongM;
    const gapM = Math.min(freeM * 0.9, brakingMps2 ? Math.max(remainingM, rangeM) : rangeM);
    const forwardMps = alignment * Math.min(robot.maxSpeedMps, stoppableRate(gapM, brakingMps2, stepS));
    // The step runs on the old heading, so the turn is aimed from where that ends.
    const next = advance(
      pose,
      nextVelocity(robot, { ...AT_REST, forwardMps }, { ...AT_REST, forwardMps }, stepS),
      stepS,
    );
    const turnRad = forwardMps * stepS < rangeM / 2 ? bearingRad(next, target) : errorRad;
    return { kind: "drive", forwardMps, turnRadps: turnRateRadps(robot, turnRad, stepS) };
  }

  /** Over a long hold an arc would leave the line that was checked, so it turns on the spot or drives straight. */
  #turnOrDrive({ x, y, yawRad }: Pose, errorRad: number, rangeM: number): Drive {
    const robot = this.#robot;
    const periodS = this.#stepS;
    const forwardMps = Math.min(robot.maxSpeedMps, stoppableRate(rangeM, robot.maxAccelMps2, periodS));
    const runM = forwardMps * periodS + forwardMps ** 2 / (2 * (robot.maxAccelMps2 ?? Infinity));
    const isClear = this.#solids.isClear(
      x,
      y,
      x + runM * Math.cos(yawRad),
      y + runM * Math.sin(yawRad),
      this.#sweepRadiusM([x, y]),
    );
    if (Math.abs(errorRad) < (isClear ? STRAIGHT_RAD : 1e-6)) return { kind: "drive", forwardMps, turnRadps: 0 };
    return { kind: "drive", forwardMps: 0, turnRadps: turnRateRadps(robot, errorRad, periodS) };
  }

  /** Commands are planned from rest, so a robot with limited acceleration stops before it changes its motion. */
  #stopFirstIfNeeded(next: Drive): Drive {
    const { maxAccelMps2, maxTurnAccelRadps2 } = this.#robot;
    const last = this.#last;
    const isRolling = maxAccelMps2 && last && next.forwardMps < last.forwardMps;
    const isTurning = maxTurnAccelRadps2 && last?.turnRadps && next.forwardMps;
    return isRolling || isTurning ? standStill() : next;
  }

  #weakestBrakingMps2(): number | undefined {
    const weakest = Math.min(this.#robot.maxAccelMps2 ?? Infinity, this.#robot.limits?.leftMps2 ?? Infinity);
    return weakest === Infinity ? undefined : weakest;
  }

  /** The radius for collision checks: the robot's own, plus a quarter of its clearance at this position. */
  #sweepRadiusM([x, y]: Point): number {
    const { radiusM } = this.#robot;
    return radiusM + Math.max(0, this.#solids.outlineDistanceM(x, y, radiusM + MIN_CLEARANCE_M) - radiusM) / 4;
  }

  /** The furthest path point within the look-ahead distance that a straight line reaches with enough clearance. */
  #lookAheadPoint({ x, y }: Pose): Point {
    const { radiusM, maxSpeedMps } = this.#robot;
    const solids = this.#solids;
    const clearanceAtM = (point: Point): number =>
      solids.outlineDistanceM(...point, radiusM + MIN_CLEARANCE_M) - radiusM;
    for (let lookM = Math.max(LOOK_AHEAD_M, 1.5 * maxSpeedMps * this.#stepS);; lookM *= 0.7) {
      const target = this.#path.at(this.#alongM + lookM);
      const middle = this.#path.at(this.#alongM + lookM / 2);
      const clearanceM = Math.max(0, Math.min(clearanceAtM([x, y]), clearanceAtM(middle), clearanceAtM(target)));
      if (lookM < MIN_LOOK_AHEAD_M || solids.isClear(x, y, ...target, radiusM + clearanceM / 2)) return target;
    }
  }
}
