import { setImmediate } from "node:timers";
import { Journal, type UnfinishedEpisode } from "./journal.ts";
import { beforeNextWake, canRunUntilIdle, runUntilIdle } from "../time_limit.ts";

/** Beats count up from zero, and are odd while the time is the agent's. These two values end the count. */
const ABANDONED = -1;
const CUT_OFF = -2;
const BEATS = 2 ** 30;

/** How long decisions follow one another before the thread hears its messages. */
const SLICE_MS = 50;
const SILENCE_IF_CANCELLED_S = 1;

/** What a thread that drives a user's agent shares with its watcher. */
export interface HeartbeatMemory {
  readonly beat: Int32Array;
  readonly journal: SharedArrayBuffer;
}

/** Shows a watcher that this thread is alive, and whether it is waiting for a user's agent. */
export class Heartbeat {
  readonly journal: Journal;
  readonly #shared: Int32Array;
  #beat = 0;
  #sliceEndMs = 0;

  constructor({ beat, journal }: HeartbeatMemory) {
    this.#shared = beat;
    this.journal = new Journal(journal);
  }

  /** Starts the agent's clock. */
  enter(): void {
    this.#advance(this.#isInAgent ? 2 : 1);
  }

  leave(): void {
    this.#advance(this.#isInAgent ? 1 : 2);
  }

  /** A sign of life, which gives an agent no more time. */
  tick(): void {
    if (!this.#isInAgent) this.#advance(2);
  }

  /** Does work that is not the agent's, after which its clock starts afresh. */
  excuse<T>(work: () => T): T {
    const wasInAgent = this.#isInAgent;
    this.leave();
    try {
      return work();
    } finally {
      if (wasInAgent) this.enter();
    }
  }

  /** To be awaited before a decision, so that an endless loop can be cut off. Many decisions share the cost of that. */
  beginSlice(timeoutS: number): Promise<void> | undefined {
    if (performance.now() < this.#sliceEndMs) return undefined;
    return new Promise((resume) => setImmediate(() => this.#runSlice(timeoutS, resume)));
  }

  /** To be awaited after an episode, since what follows may take any time. */
  endSlice(): Promise<void> {
    return new Promise((resume) => setImmediate(resume));
  }

  #runSlice(timeoutS: number, resume = (): void => {}): void {
    this.#sliceEndMs = performance.now() + SLICE_MS;
    if (!runUntilIdle(timeoutS, resume)) Atomics.compareExchange(this.#shared, 0, this.#beat, CUT_OFF);
    else if (this.#isInAgent) beforeNextWake(() => this.#runSlice(timeoutS));
    // Otherwise the slice's work is still to come.
    if (canRunUntilIdle()) this.#sliceEndMs = 0;
  }

  get #isInAgent(): boolean {
    return this.#beat % 2 === 1;
  }

  #advance(by: number): void {
    const last = this.#beat;
    this.#beat = (last + by) % BEATS;
    const seen = Atomics.compareExchange(this.#shared, 0, last, this.#beat);
    // Its work has gone to another thread, so it must write no more.
    if (seen < 0) Atomics.wait(this.#shared, 0, seen);
  }
}

/** A thread that has stopped. With no `late` episode, the cause is not known. */
export interface Stall {
  readonly late?: UnfinishedEpisode;
}

/** The other side of a {@linkcode Heartbeat}. */
export class HeartbeatWatcher {
  readonly memory: HeartbeatMemory = { beat: new Int32Array(new SharedArrayBuffer(4)), journal: new Journal().memory };
  readonly #agentTimeoutS: number;
  readonly #silenceS: number;
  #lastBeat = 0;
  #heardMs = 0;

  /** @param silenceS How long the thread may be silent outside a decision, as it is while it loads an agent. */
  constructor(agentTimeoutS: number, silenceS: number) {
    this.#agentTimeoutS = agentTimeoutS;
    this.#silenceS = silenceS;
  }

  /** To be called often. Once it has reported a stall, the thread does no more. A cancelled run waits for no agent. */
  check(isCancelled: boolean): Stall | undefined {
    const beat = Atomics.load(this.memory.beat, 0);
    if (beat === CUT_OFF) return {};
    if (beat === 0 || beat !== this.#lastBeat) {
      this.#lastBeat = beat;
      this.#heardMs = performance.now();
    }
    const isInAgent = beat % 2 === 1;
    const [agentS, silenceS] = isCancelled ? [0, SILENCE_IF_CANCELLED_S] : [this.#agentTimeoutS, this.#silenceS];
    if (performance.now() - this.#heardMs < 1000 * (isInAgent ? agentS : silenceS)) return undefined;
    if (Atomics.compareExchange(this.memory.beat, 0, beat, ABANDONED) !== beat) return undefined;
    return { late: isInAgent && !isCancelled ? new Journal(this.memory.journal).read() : undefined };
  }
}
