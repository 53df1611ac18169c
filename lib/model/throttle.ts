import PQueue from "p-queue";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../input/mod.ts";
import { imageTokens, textTokens } from "./images.ts";
import { USD_PER_INPUT_TOKEN } from "./reply.ts";
import type { ModelRequest } from "./types.ts";
import { ModelOutage } from "./verdict.ts";

export interface Caps {
  /** Calls in flight at once. */
  readonly concurrency?: number;
  readonly maxCalls?: number;
  readonly maxCostUsd?: number;
  /** Told of each pause. */
  readonly onWarning?: (message: string) => void;
}

/** A server that asks for a longer wait than this has ended the run for now. */
const MAX_PAUSE_S = 120;
const MAX_OUTAGES_IN_A_ROW = 3;
/** Calls in flight are paid for, so after a stop they get this long to come in. */
const GRACE_MS = 2000;
/** Even a tiny request bills about this. */
const BASE_TOKENS = 300;

/** The tokens that a request is likely to bill. No tokenizer is published, and numbers take more than prose. */
export function likelyTokens(request: ModelRequest): number {
  return Math.round(BASE_TOKENS + 1.3 * textTokens(request) + 3.4 * imageTokens(request));
}

/** What all the calls of one invocation share: the places in flight, the pause, the caps and the decision to stop. */
export class Throttle implements Disposable {
  /** Why the run has stopped, if it has. */
  reason: string | undefined;
  readonly #caps: Caps;
  readonly #inFlight: PQueue;
  readonly #stopped = new AbortController();
  readonly #cancelled = new AbortController();
  #graceTimer: ReturnType<typeof setTimeout> | undefined;
  #resumeAtMs = 0;
  #calls = 0;
  #spentUsd = 0;
  #dearestUsd: number | undefined;
  #firstCall: PromiseWithResolvers<void> | undefined;
  #outages = 0;

  constructor(caps: Caps) {
    this.#caps = caps;
    this.#inFlight = new PQueue({ concurrency: caps.concurrency ?? Infinity });
  }

  /** Cancels the attempts that are still in flight a little after a hasty stop. */
  get signal(): AbortSignal {
    return this.#cancelled.signal;
  }

  /** Aborts as the run stops. */
  get stopped(): AbortSignal {
    return this.#stopped.signal;
  }

  get isCapped(): boolean {
    return (this.#caps.maxCalls ?? this.#caps.maxCostUsd) !== undefined;
  }

  /** No new attempt starts after this. Unless `isHasty`, those in flight run to their end. */
  stop(reason: string, isHasty = false): void {
    this.reason ??= reason;
    this.#stopped.abort();
    if (isHasty) this.#graceTimer ??= setTimeout(() => this.#cancelled.abort(), GRACE_MS);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#graceTimer);
  }

  throwIfStopped(): void {
    if (this.reason !== undefined) throw new ModelOutage(`Stopped: ${this.reason}`);
  }

  /** Makes a call once a place is free. A fatal error, such as a refused key, stops the run before the next call goes. */
  inTurn<T>(call: () => Promise<T>): Promise<T> {
    return this.#inFlight.add(() =>
      call().catch((error) => {
        if (!(error instanceof ModelOutage)) this.stop(messageOf(error), true);
        throw error;
      })
    );
  }

  /** Waits, but no longer than the run goes on. */
  async wait(durationS: number): Promise<void> {
    await sleep(durationS * 1000, undefined, { signal: this.#stopped.signal }).catch(() => {});
  }

  /** Holds back every episode. */
  pause(durationS: number, why: string): void {
    if (durationS > MAX_PAUSE_S) {
      return this.stop(`the server asks for a wait of ${Math.ceil(durationS / 60)} minutes (${why})`, true);
    }
    const nowMs = performance.now();
    if (this.#resumeAtMs <= nowMs) {
      this.#caps.onWarning?.(`Pausing all calls for ${Number(durationS.toFixed(2))} s (${why})`);
    }
    this.#resumeAtMs = Math.max(this.#resumeAtMs, nowMs + durationS * 1000);
  }

  noteCall(failure: string | undefined): void {
    this.#outages = failure === undefined ? 0 : this.#outages + 1;
    if (this.#outages >= MAX_OUTAGES_IN_A_ROW) this.stop(`the server keeps failing (${failure})`, true);
  }

  /**
   * Waits for leave to send, and sets the likely cost aside. The function that it gives settles the bill:
   * with null, the estimate stands.
   */
  async admit(request: ModelRequest): Promise<(costUsd: number | null, isAnswered: boolean) => void> {
    const { maxCalls = Infinity, maxCostUsd } = this.#caps;
    for (
      let pauseMs;
      this.reason === undefined && ((pauseMs = this.#resumeAtMs - performance.now()) > 0 || this.#firstCall);
    ) {
      await (this.#firstCall?.promise ?? this.wait(pauseMs / 1000));
    }
    const estimateUsd = maxCostUsd === undefined ? 0 : this.#dearestUsd ?? likelyTokens(request) * USD_PER_INPUT_TOKEN;
    if (this.#calls >= maxCalls) this.stop(`the cap of ${maxCalls} calls is reached`);
    if (this.#spentUsd + estimateUsd > (maxCostUsd ?? Infinity) * (1 + 1e-9)) {
      this.stop(`the cap of $${maxCostUsd} is reached`);
    }
    this.throwIfStopped();
    this.#calls++;
    this.#spentUsd += estimateUsd;
    // Under a cost cap, calls go one at a time until a bill has shown what one costs.
    if (maxCostUsd !== undefined && this.#dearestUsd === undefined) this.#firstCall = Promise.withResolvers();
    return (costUsd, isAnswered) => {
      this.#spentUsd += (costUsd ?? estimateUsd) - estimateUsd;
      if (isAnswered || costUsd) this.#dearestUsd = Math.max(this.#dearestUsd ?? 0, costUsd ?? estimateUsd);
      this.#firstCall?.resolve();
      this.#firstCall = undefined;
    };
  }
}
