import { z } from "zod";
import { advance, AT_REST, type Pose, stepsIn, type Velocity } from "../geometry/mod.ts";
import { nextVelocity } from "../scene/mod.ts";
import type { Context, Drive } from "../agent/mod.ts";

/** How long an agent holds its commands. */
export interface HoldOptions {
  /** How long each command runs; with an adaptive hold, its floor. */
  readonly holdS?: number;
  /** `adaptive` holds for 1.2 × the latency. */
  readonly hold: "fixed" | "adaptive";
}

/** JevNav's rule: a hold outlasts the recent latency by a fifth, so that the next answer is seldom late. */
const HOLD_PER_LATENCY = 1.2;
const LATENCIES_KEPT = 5;
/** Over a shorter distance, all rollouts end at nearly the same point and their scores tie. */
const MIN_STRIDE_M = 0.2;
const MIN_HOLD_S = 0.5;

/** The options of every agent that holds its commands. Baselines copy them from the model's arm. */
export const holdOptions: z.ZodObject<
  { holdS: z.ZodOptional<z.ZodNumber>; hold: z.ZodDefault<z.ZodType<"fixed" | "adaptive">> }
> = z.object({
  holdS: z.number().positive().max(30).optional().describe("How long each command runs; with hold=adaptive, its floor"),
  hold: z.enum(["fixed", "adaptive"]).default("fixed").describe("`adaptive` holds for 1.2 × the latency"),
});

/**
 * A hold is how long a command runs. An adaptive hold is {@link HOLD_PER_LATENCY} × the larger of the last latency and
 * the median of the last {@link LATENCIES_KEPT}, and never below `holdS`, or without it {@link MIN_HOLD_S} s and
 * {@link MIN_STRIDE_M} m of travel. Under latency the next decision begins while a command runs, about the pose that is
 * predicted for when it takes effect. An answer that comes after the hold's end is an overrun.
 *
 * @reference Bundled agents
 */
export class LatencyCompensator {
  readonly #context: Context<Partial<HoldOptions>>;
  readonly #defaultHoldS: number;
  #latenciesS: number[];
  #running: Drive | undefined;
  #velocity: Velocity = AT_REST;

  /** `defaultHoldS` applies unless the options set `holdS`. */
  constructor(context: Context<Partial<HoldOptions>>, defaultHoldS: number) {
    this.#context = context;
    this.#defaultHoldS = defaultHoldS;
    this.#latenciesS = context.latencyS === "measured" ? [] : [context.latencyS];
  }

  /** Whether an adaptive hold has yet to learn the latency. */
  get needsWarmUp(): boolean {
    return this.#context.options.hold === "adaptive" && this.#latenciesS.length === 0;
  }

  /** The hold of the next command, in whole steps. */
  get holdS(): number {
    const { options: { hold, holdS }, robot } = this.#context;
    const floorS = holdS ?? Math.max(MIN_HOLD_S, MIN_STRIDE_M / robot.maxSpeedMps);
    const adaptiveS = Math.max(floorS, HOLD_PER_LATENCY * Math.max(this.#latenciesS.at(-1) ?? 0, this.#medianLatencyS));
    return this.#inWholeSteps(hold === "adaptive" ? adaptiveS : holdS ?? this.#defaultHoldS);
  }

  /** How long the next command will really run. */
  get periodS(): number {
    return this.durationS(this.holdS);
  }

  /** How long a command with this hold really runs: it carries on until the answer after it comes. */
  durationS(holdS: number): number {
    return this.#inWholeSteps(Math.max(holdS, this.#medianLatencyS));
  }

  #inWholeSteps(timeS: number): number {
    const { stepS } = this.#context;
    return Number((stepsIn(timeS, stepS) * stepS).toFixed(9));
  }

  get #medianLatencyS(): number {
    const latenciesS = this.#latenciesS;
    return latenciesS.length < 2 ? latenciesS[0] ?? 0 : latenciesS.toSorted((a, b) => a - b)[latenciesS.length >> 1];
  }

  recordLatency(latencyS: number): void {
    this.#latenciesS = [...this.#latenciesS, latencyS].slice(-LATENCIES_KEPT);
  }

  /** The velocity at the pose that was last predicted. */
  get velocity(): Velocity {
    return this.#velocity;
  }

  /** Where the running command will leave the robot, in open space. Call it once for each decision. */
  predict(pose: Pose): Pose {
    const { robot, stepS, latencyS } = this.#context;
    const running = this.#running;
    if (!running) return pose;
    const command = { ...running, leftMps: running.leftMps ?? 0 };
    for (let left = stepsIn(this.durationS(running.holdS!), stepS); left > 0; left--) {
      this.#velocity = nextVelocity(robot, this.#velocity, command, stepS);
      if (latencyS !== 0) pose = advance(pose, this.#velocity, stepS);
    }
    return pose;
  }

  /** Adds the hold to a command, and remembers it for the next prediction. */
  issue(drive: Drive, holdS = this.holdS): Drive {
    this.#running = { ...drive, holdS, overlaps: this.#context.latencyS !== 0 || undefined };
    return this.#running;
  }

  /** The same. If the command is to stand still, as it is by default, the recording notes the reason. */
  issueNoting(reasonToStand: string, drive: Drive = { kind: "drive", ...AT_REST }, holdS = this.holdS): Drive {
    if (!drive.forwardMps && !drive.leftMps && !drive.turnRadps) this.#context.note(reasonToStand);
    return this.issue(drive, holdS);
  }
}
