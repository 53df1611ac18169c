import type { Action, Context, Observation, Policy } from "../agent/mod.ts";
import { explain, messageOf } from "../input/mod.ts";
import type { Backend } from "../model/backends/mod.ts";
import { randomFromState, randomStateOf } from "../random/mod.ts";
import { actionSchema, instructionAt, type RecordedAction, type Schedule } from "../recording/mod.ts";
import type { Task } from "../task/mod.ts";
import { misspelling, strayFields, strayFieldWarning } from "./action_fields.ts";
import { checkPolicy, type ConfiguredAgent } from "./agent_types.ts";
import { ownOptions, withOwnParts } from "./copies.ts";
import { AgentFault, DecisionCancelled, type DecisionResult } from "./decision.ts";
import type { Heartbeat } from "./heartbeat.ts";
import { ModelCalls } from "./model_calls.ts";
import { lateMessage } from "./reenact.ts";
import { AgentLost } from "./remote/protocol.ts";
import { RemoteEpisode } from "./remote/remote_episode.ts";
import { checkEveryMs } from "./time_limit.ts";

export interface SessionSetup {
  readonly task: Task;
  readonly agent: ConfiguredAgent;
  readonly seed: number;
  readonly backend: Backend;
  /** By default the world waits. */
  readonly latencyS?: Context["latencyS"];
  /**
   * For an agent with no model: each decision takes as long as an answer would. A searcher that states its `chances`
   * is late only where it does, since that is where a model would be asked.
   */
  readonly isAlwaysLate?: boolean;
  /** The operator's instructions. It is read at each request, since the live page can change them. */
  readonly schedule?: () => Schedule;
  /** Once it aborts, a long episode is left with no score. */
  readonly stopped?: AbortSignal;
  /** Aborts a little after `stopped`, to end the wait for a decision. */
  readonly cancelled?: AbortSignal;
  /** Marks what an agent in another process prints. */
  readonly label?: string;
  /** Is called if the agent's `start` throws or is late. */
  readonly onStartFault?: () => void;
  /** For driving a stored episode again that went on past a misspelt field. */
  readonly ignoresStrayFields?: boolean;
}

const MAX_MESSAGE_LENGTH = 2000;

function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === "function";
}

/** Runs one agent through one episode, and keeps whatever it does wrong from reaching the run. */
export class AgentSession {
  readonly #setup: SessionSetup;
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #calls: ModelCalls;
  readonly #heartbeat: Heartbeat | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  /** Ends the wait for the pending decision. */
  #giveUp: ((error: Error) => void) | undefined;
  #policy: Policy | undefined;
  #events: string[] | undefined;
  #timeS = 0;
  #callFailure: { readonly error: unknown } | undefined;
  #lastHeardMs = 0;
  #isOver = false;
  #statesChances = false;
  #remote: RemoteEpisode | undefined;
  /** A field of an action that means nothing, in words. */
  warning: string | undefined;

  constructor(setup: SessionSetup) {
    this.#setup = setup;
    this.#heartbeat = setup.agent.heartbeat;
    this.#calls = new ModelCalls({
      backend: setup.backend,
      latencyS: setup.latencyS ?? 0,
      heartbeat: this.#heartbeat,
      isOpen: () => !this.#isOver && !this.#callFailure,
      currentInstruction: () => instructionAt(setup.schedule?.() ?? [], this.#timeS),
      note: (event) => this.#note(event),
      offTheClock: (pending) => this.#offTheClock(pending),
    });
  }

  /** Synchronous where the agent is, since a promise for every step would cost more than the step. */
  decide(observation: Observation): DecisionResult | Promise<DecisionResult> {
    this.#timeS = observation.timeS;
    try {
      const own = this.#handOver(observation);
      const given = this.#policy ? this.#policy(own) : this.#start(own);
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
      const given = decided.recheck!(this.#handOver(observation));
      return isThenable(given) ? this.#await(given).then(merge) : merge(this.#close(given));
    } catch (error) {
      return merge(this.#result(undefined, messageOf(error)));
    }
  }

  /** After this, a stray callback of the agent's can no longer spend. */
  end(): void {
    this.#isOver = true;
    clearInterval(this.#watchdog);
    this.#remote?.end();
  }

  /** Starts the clock of an agent that another thread watches. */
  #handOver(observation: Observation): Observation {
    this.#heartbeat?.enter();
    return this.#heartbeat ? withOwnParts(observation) : observation;
  }

  #start(observation: Observation): unknown {
    const { agent: { definition, setOptions, links }, task, seed, label, latencyS = 0 } = this.#setup;
    const options = this.#heartbeat ? ownOptions(definition, setOptions) : this.#setup.agent.options;
    const { robot, stepS } = task.scene;
    const randomState = randomStateOf(seed, task.scene.id, task.testCase.id, "agent");
    const note = (event: string): void => {
      if (this.#isOver) return;
      this.#note(event);
      this.#heartbeat?.journal.add({ note: this.#events!.at(-1)! });
    };
    const ask = ((request) => this.#calls.ask(request)) as Context["ask"];
    const chat: Context["chat"] = (request) => this.#calls.chat(request);
    const context = { robot, stepS, latencyS, random: randomFromState(randomState), options, ask, chat, note };
    const begin = (policy: Policy): unknown => {
      this.#policy = checkPolicy(policy);
      this.#heartbeat?.journal.add({ hasStarted: true });
      return policy(observation);
    };
    if (!links) {
      const started = definition.start!(context);
      return isThenable(started) ? started.then(begin) : begin(started);
    }
    // Loading has a time limit of its own.
    return this.#offTheClock(links.take()).then((link) => {
      const start = { options: definition.start ? setOptions : options, randomState };
      link.label = label;
      const remote = new RemoteEpisode(links, link, context, start);
      this.#remote = remote;
      return begin((next) => remote.decide(next));
    });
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

  #note(event: string): void {
    this.#events ??= [];
    this.#events.push(String(event).slice(0, 100));
  }

  #checkPending(): void {
    if (!this.#giveUp || this.#inFlight.size > 0) return;
    const { agent: { timeoutS }, stopped, cancelled } = this.#setup;
    if (cancelled?.aborted) this.#callFailure ??= { error: new DecisionCancelled(`Stopped: ${stopped?.reason}`) };
    // On a watched thread, the watcher judges this, and replaces the agent's copy.
    const isLate = !this.#heartbeat && performance.now() - this.#lastHeardMs > timeoutS * 1000;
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
    const isInStart = !this.#policy || this.#remote?.isInStart;
    if (settled.status === "rejected" && isInStart && !this.#callFailure) this.#setup.onStartFault?.();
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
    this.#heartbeat?.journal.add({ action, strayField, hasRecheck: recheck ? true : undefined });
    return this.#result(action, undefined, recheck);
  }

  #result(action: RecordedAction | undefined, fault: string | undefined, recheck?: Action["recheck"]): DecisionResult {
    this.#heartbeat?.leave();
    const { calls, instruction } = this.#calls.take();
    const events = this.#events;
    this.#events = undefined;
    if (this.#callFailure || !action) {
      const failure = this.#callFailure ? this.#callFailure.error : new AgentFault(fault?.slice(0, MAX_MESSAGE_LENGTH));
      return { failure, calls, events, instruction, delayS: 0 };
    }
    const hasChances = action.kind === "drive" && action.chances !== undefined;
    this.#statesChances ||= hasChances;
    const isLate = this.#setup.isAlwaysLate && (hasChances || !this.#statesChances);
    const answeringS = calls?.reduce((sum, { latencyS }) => sum + this.#calls.simulatedS(latencyS), 0);
    return {
      action,
      calls,
      events,
      instruction,
      recheck,
      delayS: answeringS ?? (isLate ? this.#calls.simulatedS(0) : 0),
    };
  }
}
