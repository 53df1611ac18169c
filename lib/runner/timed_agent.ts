import { setImmediate } from "node:timers/promises";
import type { Drive, Observation } from "../agent/mod.ts";
import {
  AgentFault,
  AgentLost,
  type AgentSession,
  DecisionCancelled,
  type DecisionResult,
  type SessionSetup,
} from "../agent_host/mod.ts";
import { standStill } from "../control/mod.ts";
import type { Ending, Environment, Move } from "../environment/mod.ts";
import { stepsIn } from "../geometry/mod.ts";
import { TwinFault } from "../model/backends/mod.ts";
import { ModelOutage } from "../model/mod.ts";
import type { Decision } from "../recording/mod.ts";

/**
 * How long a real robot keeps a command past its hold, before it stands. Longer rides out a slow answer, and drives
 * further blind.
 *
 * @reference External robots
 */
const LATE_AFTER_S = 0.5;

/** What settles how long a decision takes in the world. */
export interface Timing extends Pick<SessionSetup, "task" | "latencyS"> {
  /**
   * For an agent with no model: each decision takes as long as an answer would. One that states its `chances` is late
   * only where it does, since that is where a model would be asked.
   */
  readonly isAlwaysLate?: boolean;
}

function hasChances({ action }: DecisionResult): boolean {
  return action?.kind === "drive" && action.chances !== undefined;
}

/** It throws only what must stop the whole run. */
function endingOf({ action, failure }: DecisionResult): Ending {
  if (action && action.kind !== "drive") return { reason: action.kind };
  if (failure instanceof AgentFault || failure instanceof TwinFault) {
    return { reason: "agent_fault", message: failure.message };
  }
  if (failure instanceof AgentLost) return { reason: "error", message: `The agent was lost: ${failure.message}` };
  if (failure instanceof ModelOutage || failure instanceof DecisionCancelled) {
    return { reason: "error", message: failure.message };
  }
  throw failure;
}

/**
 * An agent on the world's clock: its holds, its latency, and decisions that overlap a running command. While it
 * decides, the world goes on under the command before.
 */
export class TimedAgent {
  readonly decisions: Decision[] = [];
  readonly #session: AgentSession;
  readonly #environment: Environment;
  readonly #timing: Timing;
  readonly #stepS: number;
  readonly #onDecision: () => void;
  #running: Drive = standStill();
  /** The steps of an overlapping command's hold, which pass while the agent decides. */
  #owedSteps = 0;
  #statesChances = false;

  constructor(session: AgentSession, environment: Environment, timing: Timing, onDecision: () => void) {
    this.#session = session;
    this.#environment = environment;
    this.#timing = timing;
    this.#stepS = timing.task.scene.stepS;
    this.#onDecision = onDecision;
  }

  async decide(observation: Observation): Promise<Move> {
    const environment = this.#environment;
    const { isLive } = environment.world;
    const seenStep = this.#step;
    let result = this.#session.decide(observation);
    if (result instanceof Promise) result = await (isLive ? this.#driveOnUntil(result) : result);

    const delayS = this.#delayS(result);
    const lateSteps = delayS > 0 && !isLive ? stepsIn(delayS, this.#stepS) : 0;
    const dueStep = seenStep + Math.max(lateSteps, this.#owedSteps);
    if (result.action && dueStep > this.#step) await environment.advance(this.#running, dueStep - this.#step);
    if (result.recheck && !environment.ending) result = await this.#session.recheck(result, environment.observe());

    this.#statesChances ||= hasChances(result);
    this.#record(result, seenStep);
    return result.action?.kind === "drive" ? this.#hold(result.action) : endingOf(result);
  }

  get #step(): number {
    return this.#environment.steps.length - 1;
  }

  #delayS(result: DecisionResult): number {
    const { latencyS = 0, isAlwaysLate } = this.#timing;
    const inWorldS = (realS: number): number => latencyS === "measured" ? realS : latencyS;
    this.#statesChances ||= hasChances(result);
    if (result.calls) return result.calls.reduce((sum, call) => sum + inWorldS(call.latencyS), 0);
    return isAlwaysLate && (hasChances(result) || !this.#statesChances) ? inWorldS(0) : 0;
  }

  #hold(drive: Drive): Move {
    const holdSteps = stepsIn(drive.holdS ?? 0, this.#stepS);
    this.#running = drive;
    this.#owedSteps = drive.overlaps ? holdSteps : 0;
    return { drive, steps: holdSteps - this.#owedSteps };
  }

  #record({ action, calls, events, instruction }: DecisionResult, seenStep: number): void {
    const passedSteps = this.#step - seenStep;
    const isOverrun = this.#owedSteps > 0 && passedSteps > this.#owedSteps;
    this.decisions.push({
      type: "decision",
      step: seenStep,
      appliedStep: passedSteps > 0 ? this.#step : undefined,
      action,
      calls,
      events: isOverrun ? [...events ?? [], "overrun"] : events,
      instruction,
    });
    this.#onDecision();
  }

  /** A live world does not wait. The robot keeps its command until the answer is late, and then stands. */
  async #driveOnUntil(deciding: Promise<DecisionResult>): Promise<DecisionResult> {
    const environment = this.#environment;
    const keptSteps = this.#owedSteps + stepsIn(LATE_AFTER_S, this.#stepS);
    const settled = deciding.then(() => true, () => true);
    // An answer that needs no server is in before the next turn of the event loop.
    const isDecided = (): Promise<boolean> => Promise.race([settled, setImmediate(false)]);
    for (let steps = 0; !environment.ending && !await isDecided(); steps++) {
      const isLate = steps >= keptSteps;
      if (isLate) environment.excuse(this.#stepS);
      await environment.advance(isLate ? standStill() : this.#running, 1);
    }
    if (environment.ending) environment.world.halt?.();
    return await deciding;
  }
}
