import type { Action, Context, Observation } from "../../agent/mod.ts";
import { type ControllerOptions, standStill, strafe, turnRateRadps } from "../../control/mod.ts";
import { type Pose, round, wrapRad } from "../../geometry/mod.ts";
import type { Answers } from "../../model/mod.ts";
import { canStrafe } from "../../scene/mod.ts";
import type { QUESTIONS } from "./questions.ts";

export const TICK_S = 1;

const ALIGNED_RAD = 0.02;

/** The options of `typesafe_policy`. */
export interface CoordinateOptions extends ControllerOptions {
  /** Adds bearing words and the clearance of each step. */
  readonly facts: boolean;
  /** It holds still when the step's confidence is lower. */
  readonly minConfidence: number;
  /** It finishes when `reached` is higher. */
  readonly finishAbove: number;
  /** Tells the model what is moving, and where to. */
  readonly movers: boolean;
}

/**
 * A step of `typesafe_policy` is `0,0`, or one of the world directions `0,1`, `1,0`, `0,-1` and `-1,0` for
 * {@link TICK_S} s at top speed. A robot that cannot move sideways turns first. The robust controller has three
 * safeguards: it finishes only if the step is `0,0` or the last answer said `reached` too, it stops before it asks
 * under latency, and the state has `stood_still_s` while it stands.
 *
 * @reference Bundled agents
 */
export class CoordinateDecoder {
  readonly #context: Context<CoordinateOptions>;
  #turningToRad: number | undefined;
  #isRolling = false;
  #saidReached = false;
  #stillSinceS: number | undefined;

  constructor(context: Context<CoordinateOptions>) {
    this.#context = context;
  }

  /** How long the answers have kept the robot standing; undefined if they have not. */
  stillS(timeS: number): number | undefined {
    return this.#stillSinceS === undefined ? undefined : round(timeS - this.#stillSinceS, 1);
  }

  /** The next part of a step; undefined when it is time to ask. */
  continueStep(pose: Pose): Action | undefined {
    if (this.#turningToRad === undefined) {
      const { latencyS, options } = this.#context;
      // A command runs on until the next answer, so a late one would find the robot elsewhere than it was asked about.
      const stopsToAsk = this.#isRolling && latencyS !== 0 && options.controller === "robust";
      this.#isRolling = false;
      if (!stopsToAsk) return undefined;
      this.#context.note("stops_to_ask");
      return standStill();
    }
    const { robot, stepS } = this.#context;
    const errorRad = wrapRad(this.#turningToRad - pose.yawRad);
    if (Math.abs(errorRad) > ALIGNED_RAD) {
      return { kind: "drive", forwardMps: 0, turnRadps: turnRateRadps(robot, errorRad, stepS) };
    }
    this.#turningToRad = undefined;
    return { kind: "drive", forwardMps: robot.maxSpeedMps, turnRadps: 0, holdS: TICK_S };
  }

  decode({ step, reached }: Answers<typeof QUESTIONS>, { pose, goal, timeS }: Observation<"pose" | "goal">): Action {
    const { robot, options, note } = this.#context;
    const saysReached = !goal.legsAfter && reached.noul > options.finishAbove;
    const isConfirmed = step.choice === "0,0" || this.#saidReached || options.controller === "upstream";
    this.#saidReached = saysReached;
    if (saysReached && isConfirmed) return { kind: "finish" };
    const isGated = step.confidence < options.minConfidence;
    if (isGated) note("gated");
    this.#isRolling = !isGated && step.choice !== "0,0";
    this.#stillSinceS = this.#isRolling ? undefined : this.#stillSinceS ?? timeS;
    if (step.choice === "0,0") note("stop_chosen");
    if (!this.#isRolling) return standStill(TICK_S);
    const [x, y] = step.choice.split(",").map(Number);
    const towardRad = Math.atan2(y, x);
    if (canStrafe(robot)) return strafe(robot, towardRad - pose.yawRad, robot.maxSpeedMps, TICK_S);
    this.#turningToRad = towardRad;
    return this.continueStep(pose)!;
  }
}
