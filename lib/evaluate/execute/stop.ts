/**
 * How long Ctrl-C waits for the calls in flight and any busy agent. The results so far are then written, with a few
 * replays; `report` adds the rest.
 *
 * @reference Runs
 */
const GRACE_MS = 1200;

/** The decision to stop a run early. A stopped run can be resumed. */
export class RunStop implements Disposable {
  readonly #stopped = new AbortController();
  readonly #cancelled = new AbortController();
  #graceTimer: ReturnType<typeof setTimeout> | undefined;

  /** `interrupt` is the user's own signal, such as Ctrl-C. */
  constructor(interrupt?: AbortSignal) {
    const onInterrupt = (): void => this.requestUrgently("interrupted");
    if (interrupt?.aborted) onInterrupt();
    else interrupt?.addEventListener("abort", onInterrupt, { once: true, signal: this.#cancelled.signal });
  }

  /** Why the run has stopped, if it has. */
  get reason(): string | undefined {
    return this.#stopped.signal.reason;
  }

  /** Aborts as the run stops. */
  get stopped(): AbortSignal {
    return this.#stopped.signal;
  }

  /** Aborts a little after an urgent stop, to end the calls that are still in flight. */
  get cancelled(): AbortSignal {
    return this.#cancelled.signal;
  }

  /** No episode or call starts after this. Calls in flight run to their end. */
  request(reason: string): void {
    this.#stopped.abort(reason);
  }

  requestUrgently(reason: string): void {
    this.request(reason);
    this.#graceTimer ??= setTimeout(() => this.#cancelled.abort(), GRACE_MS);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#graceTimer);
    this.#cancelled.abort();
  }
}
