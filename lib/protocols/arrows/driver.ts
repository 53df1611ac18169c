import type { Context, Drive, Observation } from "../../agent/mod.ts";
import { LatencyCompensator, standStill, turnRateRadps } from "../../control/mod.ts";
import { bearingRad, distanceM, hitPoints, Path, type Point, type Pose, toWorld, wrapRad } from "../../geometry/mod.ts";
import { DynamicWindow } from "../../planning/mod.ts";
import { canTurn, type Robot } from "../../scene/mod.ts";
import type { Move } from "./types.ts";

type View = Observation<"pose" | "scan">;

const PERIOD_S = 0.3;
const ARRIVED_M = 0.1;
const FACING_RAD = 0.08;
/** A disc turns on the spot rather than drive an arc, if its way is further to the side than this. */
const ARC_RAD = 0.5;
const LOOK_AHEAD_M = 0.4;
/** A move ends early once it has gained less than this, in metres or radians, for `STALL_S`. */
const LEAST_GAIN = 0.03;
const STALL_S = 4;

/** Drives one move at a time without touching anything, and brings the robot to rest after it. */
export class Driver {
  readonly #robot: Robot;
  readonly #stepS: number;
  readonly #compensator: LatencyCompensator;
  readonly #window: DynamicWindow;
  #leg: { readonly path: Path; readonly obstacles: readonly Point[]; alongM: number } | undefined;
  #turn: { leftRad: number; yawRad: number } | undefined;
  #best = { left: Infinity, timeS: 0 };
  #isStanding = true;

  constructor(context: Context<unknown>) {
    this.#robot = context.robot;
    this.#stepS = context.stepS;
    // Only answers are late, and the robot stands while it waits for one.
    this.#compensator = new LatencyCompensator({ ...context, options: {}, latencyS: 0 }, PERIOD_S);
    this.#window = new DynamicWindow(context.robot, context.stepS);
  }

  /** `seen` holds points that the lidar may miss, in the body frame as the move is. */
  begin(move: Move, pose: Pose, seen: readonly Point[]): void {
    const inWorld = (points: readonly Point[]): Point[] => points.map((point) => toWorld(pose, point));
    this.#best.left = Infinity;
    if ("way" in move) this.#leg = { path: new Path(inWorld(move.way)), obstacles: inWorld(seen), alongM: 0 };
    else this.#turn = { leftRad: move.turnRad, yawRad: pose.yawRad };
  }

  /** The next command; undefined once the move is over and the robot is at rest. */
  drive(view: View): Drive | undefined {
    this.#compensator.predict(view.pose);
    const drive = this.#follow(view) ?? this.#turnOn(view);
    if (drive) {
      this.#isStanding = false;
      return this.#compensator.issueNoting("no_better_move", drive);
    }
    this.#leg = undefined;
    this.#turn = undefined;
    const isAtRest = Object.values(this.#compensator.velocity).every((speed) => speed === 0);
    return this.#isStanding && isAtRest ? undefined : this.stand();
  }

  stand(): Drive {
    this.#isStanding = true;
    return this.#compensator.issueNoting("stops_to_ask", standStill(), this.#stepS);
  }

  #isStalled(left: number, timeS: number): boolean {
    if (left < this.#best.left - LEAST_GAIN) this.#best = { left, timeS };
    return timeS - this.#best.timeS > STALL_S + this.#compensator.periodS;
  }

  #turnBy(angleRad: number): Drive {
    return { ...standStill(), turnRadps: turnRateRadps(this.#robot, angleRad, this.#compensator.periodS) };
  }

  /** It counts the angle down, so that a half turn goes the way that was found to be clear. */
  #turnOn({ pose, timeS }: View): Drive | undefined {
    const turn = this.#turn;
    if (!turn) return undefined;
    turn.leftRad -= wrapRad(pose.yawRad - turn.yawRad);
    turn.yawRad = pose.yawRad;
    const offRad = Math.abs(turn.leftRad);
    if (offRad < FACING_RAD || this.#isStalled(offRad, timeS)) return undefined;
    return this.#turnBy(Math.sign(turn.leftRad) * Math.min(offRad, Math.PI / 2));
  }

  #follow({ pose, scan, timeS }: View): Drive | undefined {
    const leg = this.#leg;
    if (!leg) return undefined;
    const { path } = leg;
    const { alongM } = path.project(pose.x, pose.y, leg.alongM);
    leg.alongM = alongM;
    const leftM = path.lengthM - alongM;
    if (leftM < ARRIVED_M || this.#isStalled(leftM, timeS)) return undefined;
    const ahead = path.at(alongM + LOOK_AHEAD_M);
    const offRad = bearingRad(pose, ahead);
    const isDisc = canTurn(this.#robot) && !this.#robot.footprint;
    const isAside = Math.abs(offRad) > ARC_RAD && distanceM([pose.x, pose.y], ahead) > 2 * ARRIVED_M;
    if (isDisc && isAside) return this.#turnBy(offRad);
    const { velocity, periodS } = this.#compensator;
    const obstacles = [...leg.obstacles, ...hitPoints(scan, pose).filter((hit) => hit !== undefined)];
    return { kind: "drive", ...this.#window.choose({ pose, velocity, periodS, path, alongM, obstacles }) };
  }
}
