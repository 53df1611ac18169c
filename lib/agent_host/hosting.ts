import type { Action, Context, Observation, Policy, ToolPolicy } from "../agent/mod.ts";
import type { RandomState } from "../random/mod.ts";
import type { EpisodeKey, RecordedAction } from "../recording/mod.ts";

/** What a host is given for an episode. It adds the agent's options. */
export interface HostContext {
  readonly context: Omit<Context, "options">;
  /** Where `context.random` starts. */
  readonly randomState: RandomState;
  /** Given for an episode that is being recorded. */
  readonly key?: EpisodeKey;
  /** Stops the agent's clock until something that is not its doing has settled. */
  readonly offTheClock: <T>(pending: Promise<T>) => Promise<T>;
}

/** An action that has passed its checks. */
export interface CheckedAction {
  readonly action: RecordedAction;
  readonly strayField?: string;
  readonly hasRecheck?: true;
}

/** An agent in one episode, wherever it runs. Its own `start` is part of its first decision. */
export interface RunningAgent {
  readonly isInStart: boolean;
  /** What its policy returns, or else the `recheck` of its last action: unchecked, and perhaps a promise. */
  decide(observation: Observation, recheck?: Action["recheck"]): unknown;
  /** Is told that a decision is over, with its action if it has one. */
  decided?(checked?: CheckedAction): void;
  /** Given by a host that chooses when the thread hears its messages. To be awaited before each decision. */
  readonly pause?: () => Promise<void> | undefined;
  readonly lastResults?: ToolPolicy["lastResults"];
  end?(): void | Promise<void>;
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === "function";
}

/** An agent that is called directly. It is synchronous where the agent is. */
export class InlineAgent implements RunningAgent {
  readonly #start: () => Policy | PromiseLike<Policy>;
  readonly #onStarted: (() => void) | undefined;
  #policy: Policy | undefined;

  constructor(start: () => Policy | PromiseLike<Policy>, onStarted?: () => void) {
    this.#start = start;
    this.#onStarted = onStarted;
  }

  get isInStart(): boolean {
    return !this.#policy;
  }

  get lastResults(): RunningAgent["lastResults"] {
    return (this.#policy as ToolPolicy | undefined)?.lastResults;
  }

  decide(observation: Observation, recheck?: Action["recheck"]): unknown {
    const policy = recheck ?? this.#policy;
    if (policy) return policy(observation);
    const begin = (started: Policy): unknown => {
      if (typeof started !== "function") throw new TypeError(`"start" must return a function: got ${typeof started}`);
      this.#policy = started;
      this.#onStarted?.();
      return started(observation);
    };
    const started = this.#start();
    return isThenable(started) ? started.then(begin) : begin(started);
  }
}
