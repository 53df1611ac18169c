import type { Action, Context, Observation } from "../agent/mod.ts";
import { explain, messageOf } from "../input/mod.ts";
import type { Backend } from "../model/backends/mod.ts";
import { randomFromState, randomStateOf } from "../random/mod.ts";
import { actionSchema, type EpisodeKey, instructionAt, type Schedule } from "../recording/mod.ts";
import type { Task } from "../task/mod.ts";
import { misspelling, strayFields, strayFieldWarning } from "./action_fields.ts";
import type { ConfiguredAgent } from "./agent_types.ts";
import { AgentFault, DecisionCancelled, type DecisionResult, lateMessage } from "./decision.ts";
import { type CheckedAction, isThenable, type RunningAgent } from "./hosting.ts";
import { ModelCalls, type Sending } from "./model_calls.ts";
import { AgentLost } from "./remote/protocol.ts";
import { checkEveryMs } from "./time_limit.ts";

export interface SessionSetup {
  readonly task: Task;
  readonly agent: ConfiguredAgent;
  readonly seed: number;
  readonly backend: Backend;
  /** By default the world waits. */
  readonly latencyS?: Context["latencyS"];
  /** The operator's instructions. It is read at each request, since the live page can change them. */
  readonly schedule?: () => Schedule;
  /** Once it aborts, a long episode is left with no score. */
  readonly stopped?: AbortSignal;
  /** Aborts a little after `stopped`, to end the wait for a decision. */
  readonly cancelled?: AbortSignal;
  /** Given for an episode that is being recorded. */
  readonly key?: EpisodeKey;
  /** Is called if the agent's `start` throws or is late. */
  readonly onStartFault?: () => void;
  /** Is told of each request as it leaves. */
  readonly onSend?: (sending: Sending) => void;
  /** For driving a stored episode again that went on past a misspelt field. */
  readonly ignoresStrayFields?: boolean;
}

const MAX_MESSAGE_LENGTH = 2000;

/** Runs one agent through one episode, and keeps whatever it does wrong from reaching the run. */
export class AgentSession {
  readonly #setup: SessionSetup;
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #calls: ModelCalls;
  readonly #agent: RunningAgent;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  /** Ends the wait for the pending decision. */
  #giveUp: ((error: Error) => void) | undefined;
  #events: string[] | undefined;
  #timeS = 0;
  #callFailure: { readonly error: unknown } | undefined;
  #lastHeardMs = 0;
  #isOver = false;
  /** A field of an action that means nothing, in words. */
  warning: string | undefined;

  constructor(setup: SessionSetup) {
    const { task: { scene, testCase }, agent, seed, backend, key, latencyS = 0 } = setup;
    const offTheClock = <T>(pending: Promise<T>): Promise<T> => this.#offTheClock(pending);
    const note = (event: string): void => {
      if (this.#isOver) return;
      this.#events ??= [];
      this.#events.push(String(event).slice(0, 100));
    };
    this.#setup = setup;
    this.#calls = new ModelCalls({
      backend,
      latencyS,
      isOpen: () => !this.#isOver && !this.#callFailure,
      currentInstruction: () => instructionAt(setup.schedule?.() ?? [], this.#timeS),
      note,
      onSend: setup.onSend,
      offTheClock,
    });
    const randomState = randomStateOf(seed, scene.id, testCase.id, "agent");
    const ask = ((request) => this.#calls.ask(request)) as Context["ask"];
    const chat: Context["chat"] = (request) => this.#calls.chat(request);
    const { robot, stepS } = scene;
    const context = { robot, stepS, latencyS, random: randomFromState(randomState), ask, chat, note };
    this.#agent = agent.start({ context, randomState, key, offTheClock });
  }

  get pause(): RunningAgent["pause"] {
    return this.#agent.pause;
  }

  get lastResults(): RunningAgent["lastResults"] {
    return this.#agent.lastResults;
  }

  /** Synchronous where the agent is, since a promise for every step would cost more than the step. */
  decide(observation: Observation): DecisionResult | Promise<DecisionResult> {
    this.#timeS = observation.timeS;
    try {
      const given = this.#agent.decide(observation);
      return isThenable(given) || this.#inFlight.size > 0 ? this.#await(given) : this.#close(given);
    } catch (error) {
      return this.#await(Promise.reject(error));
    }
  }

  /** Has the agent look at its action again, now that it is about to take effect. */
  recheck(decided: DecisionResult, observation: Observation): DecisionResult | Promise<DecisionResult> {
    const merge = ({ action, failure, events }: DecisionResult): DecisionResult => ({
      ...decided,
      action,
      failure,
      events: events ? [...decided.events ?? [], ...events] : decided.events,
    });
    try {
      const given = this.#agent.decide(observation, decided.recheck);
      return isThenable(given) ? this.#await(given).then(merge) : merge(this.#close(given));
    } catch (error) {
      return merge(this.#result(undefined, messageOf(error)));
    }
  }

  /** After this, a stray callback of the agent's can no longer spend. */
  end(): void | Promise<void> {
    this.#isOver = true;
    clearInterval(this.#watchdog);
    return this.#agent.end?.();
  }

  /** Stops the agent's clock until something that is not its doing has settled. */
  #offTheClock<T>(pending: Promise<T>): Promise<T> {
    // A failure is kept here too, so that an agent that catches an outage cannot turn it into a score.
    const keepFailure = (error: unknown): void => {
      this.#callFailure ??= { error };
    };
    const watched = pending.catch(keepFailure).finally(() => {
      this.#inFlight.delete(watched);
      this.#lastHeardMs = performance.now();
    });
    this.#inFlight.add(watched);
    return pending;
  }

  #checkPending(): void {
    if (!this.#giveUp || this.#inFlight.size > 0) return;
    const { agent: { timeoutS }, stopped, cancelled } = this.#setup;
    if (cancelled?.aborted) this.#callFailure ??= { error: new DecisionCancelled(`Stopped: ${stopped?.reason}`) };
    const isLate = performance.now() - this.#lastHeardMs > timeoutS * 1000;
    if (isLate || this.#callFailure) this.#giveUp(new Error(lateMessage(timeoutS)));
  }

  async #await(pending: unknown): Promise<DecisionResult> {
    const stalled = Promise.withResolvers<never>();
    this.#giveUp = stalled.reject;
    this.#lastHeardMs = performance.now();
    this.#watchdog ??= setInterval(() => this.#checkPending(), checkEveryMs(this.#setup.agent.timeoutS));
    const [settled] = await Promise.allSettled([Promise.race([pending, stalled.promise])]);
    this.#giveUp = undefined;
    while (this.#inFlight.size > 0) await Promise.all(this.#inFlight);
    if (settled.status === "rejected" && settled.reason instanceof AgentLost) {
      this.#callFailure ??= { error: settled.reason };
    }
    if (settled.status === "rejected" && this.#agent.isInStart && !this.#callFailure) this.#setup.onStartFault?.();
    return settled.status === "fulfilled"
      ? this.#close(settled.value)
      : this.#result(undefined, messageOf(settled.reason));
  }

  /** Checks what the agent returned. */
  #close(given: unknown): DecisionResult {
    const strays = strayFields(given);
    const isChecked = strays.length > 0 && !this.#setup.ignoresStrayFields;
    const misspelt = isChecked ? misspelling(given as Record<string, unknown>, strays) : undefined;
    if (misspelt) return this.#result(undefined, `Invalid action: ${misspelt}`);
    const { data: action, error } = actionSchema.safeParse(given);
    if (!action) return this.#result(undefined, `Invalid action: ${explain(error, given)}`);
    const { recheck } = given as Action;
    const strayField = strays.at(-1);
    if (strayField !== undefined) this.warning ??= strayFieldWarning(strayField);
    return this.#result({ action, strayField, hasRecheck: recheck ? true : undefined }, undefined, recheck);
  }

  #result(checked: CheckedAction | undefined, fault: string | undefined, recheck?: Action["recheck"]): DecisionResult {
    this.#agent.decided?.(checked);
    const { calls, instruction } = this.#calls.take();
    const events = this.#events;
    this.#events = undefined;
    if (checked && !this.#callFailure) return { action: checked.action, calls, events, instruction, recheck };
    const failure = this.#callFailure ? this.#callFailure.error : new AgentFault(fault?.slice(0, MAX_MESSAGE_LENGTH));
    return { failure, calls, events, instruction };
  }
}
