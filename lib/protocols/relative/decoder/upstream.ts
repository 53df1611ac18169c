import type { Action, Context } from "../../../agent/mod.ts";
import { standStill, VirtualHeading } from "../../../control/mod.ts";
import { clamp } from "../../../geometry/mod.ts";
import type { Robot } from "../../../scene/mod.ts";
import { type RelativeObservation, type RelativeState, Surroundings } from "../state/mod.ts";
import { type Controller, coursesIn, nextTurnRad, type Picks, SIGNS, TICK_S, withSidestep } from "./picks.ts";

/** These are all dimos's values. */
const SPEED_MPS = 0.5;
const TURN_RADPS = 0.8;
const RAMP_MPS2 = 0.8;
const RAMP_RADPS2 = 1.6;
const SLOWING_M = 1.5;
const FULL_TURN_RAD = Math.PI / 4;
const GIVE_UP_AFTER_S = 5;

/**
 * With `controller=upstream`, `typesafe_drive` acts as dimos does, on every answer at once, however late. It drives at
 * {@link SPEED_MPS} m/s, slowing within {@link SLOWING_M} m of the named `target`, and turns at {@link TURN_RADPS}
 * rad/s, slowing within 45° of the next bearing, with ramps of {@link RAMP_MPS2} m/s² and {@link RAMP_RADPS2} rad/s².
 * It halts on `stop` or on touching the named `target`, finishes when `task` is `finished`, and gives up after standing
 * for {@link GIVE_UP_AFTER_S} s. Under either controller, a robot that cannot move sideways turns toward that side.
 *
 * @reference Bundled agents
 */
export class UpstreamController implements Controller {
  readonly #robot: Robot;
  readonly #note: Context["note"];
  readonly #heading: VirtualHeading;
  #stillSinceS: number | undefined;

  constructor({ robot, stepS, note }: Pick<Context, "robot" | "stepS" | "note">) {
    this.#note = note;
    this.#robot = robot;
    this.#heading = new VirtualHeading(robot, stepS);
  }

  surroundings(observation: RelativeObservation): Surroundings {
    return new Surroundings(observation, this.#heading.toVirtualFrame(observation.pose), this.#robot.radiusM);
  }

  act(
    { drive, isStop, isFinished, namesTarget }: Picks,
    state: RelativeState,
    { observation: { timeS } }: Surroundings,
    latencyS: number,
  ): Action {
    if (isFinished) return { kind: "finish" };
    const [target] = state.objects;
    const seesTarget = namesTarget && !target.wall_between;
    const isTouching = seesTarget && target.distance === "touching" && target.within_reach;
    const isStopped = isStop || isTouching || Object.values(drive).every((pick) => pick === "none");
    // A tick is counted from question to question, so the time that the answer took comes out of the hold.
    const holdS = Math.max(0, TICK_S - latencyS);
    this.#stillSinceS = isStopped ? this.#stillSinceS ?? timeS : undefined;
    if (isStopped) this.#note(isTouching ? "at_target" : "stop_chosen");
    if (isStopped) return timeS - this.#stillSinceS! > GIVE_UP_AFTER_S ? { kind: "give_up" } : standStill(holdS);

    const robot = this.#robot;
    const speedMps = Math.min(SPEED_MPS, robot.maxSpeedMps) *
      (seesTarget ? clamp(target.distance_m / SLOWING_M, 0.3, 1) : 1);
    const turnRadps = Math.min(TURN_RADPS, robot.maxTurnRadps);
    const turnRad = nextTurnRad(coursesIn(state), SIGNS[drive.yaw]) ?? Math.PI;
    const velocity = {
      forwardMps: SIGNS[drive.x] * speedMps,
      leftMps: SIGNS[drive.y] * speedMps,
      turnRadps: SIGNS[drive.yaw] * turnRadps * clamp(turnRad / FULL_TURN_RAD, 0.25, 1),
    };
    return {
      ...this.#heading.drive(withSidestep(robot, velocity, turnRadps), TICK_S),
      holdS,
      rampMps2: RAMP_MPS2,
      rampRadps2: RAMP_RADPS2,
    };
  }
}
