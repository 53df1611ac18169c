import type { Action, Context } from "../../../agent/mod.ts";
import { LatencyCompensator, turnRateRadps, VirtualHeading } from "../../../control/mod.ts";
import { clamp, distanceM, norm, RAD_PER_DEG, toWorld, type Velocity } from "../../../geometry/mod.ts";
import { stoppableRate } from "../../../scene/mod.ts";
import { type DrivePicks, type RelativeObservation, type RelativeState, Surroundings } from "../state/mod.ts";
import { type Controller, coursesIn, nextTurnRad, type Picks, SIGNS, TICK_S, withSidestep } from "./picks.ts";

/** The longest move on no listed bearing: backward, sideways, or forward past them all. */
const BLIND_STRIDE_M = 0.2;
const BLIND_TURN_RAD = Math.PI / 6;
/** dimos's time. It also waits for several answers, so that a slow model does not give up on one or two. */
const GIVE_UP_AFTER_S = 5;
const GIVE_UP_AFTER_ANSWERS = 6;
/** The shares of its speed that a command is tried at, until one touches nothing. */
const SPEED_SHARES = [1, 0.5, 0.25];
const BRAKE_MARGIN_M = 0.001;
/**
 * The default controller of `typesafe_drive` is for a model that errs and lags.
 *
 * - It asks about the pose that it predicts for when the answer lands.
 * - It halts when `task` is `finished` and `stop` is at least 0.7, and finishes when that holds twice running. It halts
 *   on `stop` alone, backs up or steps sideways only when told twice running.
 * - It turns no further than the next listed bearing on that side, or 30° if there is none.
 * - It drives at up to top speed for at most `range_m`, lining up with the listed bearing that is `ahead`. On no listed
 *   bearing it goes {@link BLIND_STRIDE_M} m.
 * - Before a touch it slows, down to a standstill, and notes `braked`. It never steers round.
 * - It gives up after standing for {@link GIVE_UP_AFTER_S} s and {@link GIVE_UP_AFTER_ANSWERS} answers.
 *
 * @reference Bundled agents
 */
export class RobustController implements Controller {
  readonly #context: Pick<Context, "robot" | "stepS" | "note">;
  readonly #compensator: LatencyCompensator;
  readonly #heading: VirtualHeading;
  #last: Picks | undefined;
  #still: { readonly sinceS: number; answers: number } | undefined;

  constructor(context: Context<object>) {
    this.#context = context;
    this.#compensator = new LatencyCompensator(context, TICK_S);
    this.#heading = new VirtualHeading(context.robot, context.stepS);
  }

  surroundings(observation: RelativeObservation): Surroundings {
    const pose = this.#heading.toVirtualFrame(this.#compensator.predict(observation.pose));
    return new Surroundings(observation, pose, this.#context.robot.radiusM);
  }

  act(picks: Picks, state: RelativeState, around: Surroundings, latencyS: number): Action {
    const last = this.#last;
    const saysArrived = (one: Picks | undefined): boolean => Boolean(one?.isFinished && one.isStop);
    this.#last = picks;
    this.#compensator.recordLatency(latencyS);
    if (saysArrived(picks) && saysArrived(last)) return { kind: "finish" };

    const { x, y, yaw } = picks.drive;
    const confirmed: DrivePicks = {
      x: x === "backward" && last?.drive.x !== x ? "none" : x,
      y: last?.drive.y === y ? y : "none",
      yaw,
    };
    const { timeS } = around.observation;
    const isNone = (drive: DrivePicks): boolean => Object.values(drive).every((pick) => pick === "none");
    if (saysArrived(picks)) return this.#stand(timeS, "unconfirmed");
    if ((picks.isStop && last?.isStop) || isNone(picks.drive)) return this.#stand(timeS, "stop_chosen");
    if (isNone(confirmed)) return this.#stand(timeS, "unconfirmed");
    this.#still = undefined;
    const velocity = this.#brake(this.#velocityFor(confirmed, state, around), around);
    return this.#compensator.issue(this.#heading.drive(velocity, this.#compensator.periodS));
  }

  #stand(timeS: number, reason: string): Action {
    this.#still ??= { sinceS: timeS, answers: 0 };
    const still = this.#still;
    still.answers++;
    const givesUp = still.answers > GIVE_UP_AFTER_ANSWERS && timeS - still.sinceS > GIVE_UP_AFTER_S;
    return givesUp ? { kind: "give_up" } : this.#compensator.issueNoting(reason);
  }

  #velocityFor({ x, y, yaw }: DrivePicks, state: RelativeState, { region, position }: Surroundings): Velocity {
    const { robot } = this.#context;
    const { periodS } = this.#compensator;
    const courses = coursesIn(state);
    const [ahead] = courses.filter(({ bearing }) => bearing === "ahead").sort((a, b) =>
      Math.abs(a.bearing_deg) - Math.abs(b.bearing_deg)
    );
    const course = x === "forward" && yaw === "none" ? ahead : undefined;
    const turnRad = course
      ? course.bearing_deg * RAD_PER_DEG
      : SIGNS[yaw] * (nextTurnRad(courses, SIGNS[yaw]) ?? BLIND_TURN_RAD);
    const strideM = course
      ? course.range_m ?? Math.max(0.05, region.rangeM(...position) - region.arrivalM / 2)
      : BLIND_STRIDE_M;
    const speedMps = Math.min(robot.maxSpeedMps, stoppableRate(strideM, robot.maxAccelMps2, periodS));
    const turnRadps = clamp(turnRateRadps(robot, turnRad, periodS), -robot.maxTurnRadps, robot.maxTurnRadps);
    const velocity = { forwardMps: SIGNS[x] * speedMps, leftMps: SIGNS[y] * speedMps, turnRadps };
    return withSidestep(robot, velocity, Math.min(robot.maxTurnRadps, BLIND_TURN_RAD / periodS));
  }

  /** Slows a command, down to a turn on the spot, until it touches nothing that is known. It never steers. */
  #brake(wanted: Velocity, around: Surroundings): Velocity {
    const { robot, note } = this.#context;
    if (wanted.forwardMps === 0 && wanted.leftMps === 0) return wanted;
    const isFree = (velocity: Velocity): boolean => {
      const stoppingS = norm(velocity.forwardMps, velocity.leftMps) / (2 * (robot.maxAccelMps2 ?? Infinity));
      let from = around.position;
      return this.#heading.rollOut(velocity, this.#compensator.periodS + stoppingS).every(({ x, y }) => {
        const to = toWorld(around.pose, [x, y]);
        const { by } = around.sweep(
          Math.atan2(to[1] - from[1], to[0] - from[0]),
          distanceM(from, to),
          BRAKE_MARGIN_M,
          from,
        );
        from = to;
        return !by;
      });
    };
    const scaled = (share: number): Velocity => ({
      ...wanted,
      forwardMps: wanted.forwardMps * share,
      leftMps: wanted.leftMps * share,
    });
    const share = SPEED_SHARES.find((one) => isFree(scaled(one))) ?? 0;
    if (share < 1) note("braked");
    return scaled(share);
  }
}
