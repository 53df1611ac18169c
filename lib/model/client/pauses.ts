import { setTimeout as sleep } from "node:timers/promises";

export interface PauseHooks {
  /** While an operator holds the run, no attempt starts. */
  readonly isHeld?: () => boolean;
  readonly onWarning?: (message: string) => void;
}

const HOLD_POLL_S = 0.02;

/** Holds back every call to one server, while it is busy or an operator holds the run. */
export class Pauses {
  readonly #hooks: PauseHooks;
  readonly #stopped: AbortSignal;
  #resumeAtMs = 0;
  #heldAtMs = -Infinity;
  #isAnnounced = false;

  constructor(hooks: PauseHooks, stopped: AbortSignal) {
    this.#hooks = hooks;
    this.#stopped = stopped;
  }

  /** What a call has to wait for before it may go, if anything. */
  obstacle(): Promise<void> | undefined {
    if (this.#hooks.isHeld?.()) {
      this.#heldAtMs = performance.now();
      return this.wait(HOLD_POLL_S);
    }
    const pauseMs = this.#resumeAtMs - performance.now();
    return pauseMs > 0 ? this.wait(pauseMs / 1000) : undefined;
  }

  wasHeldSince(startMs: number): boolean {
    return this.#hooks.isHeld?.() || this.#heldAtMs >= startMs;
  }

  /** Pauses with no answer between them are announced as one. */
  pause(durationS: number, announcement: string): void {
    if (!this.#isAnnounced) this.#hooks.onWarning?.(announcement);
    this.#isAnnounced = true;
    this.#resumeAtMs = Math.max(this.#resumeAtMs, performance.now() + durationS * 1000);
  }

  noteAnswer(): void {
    if (this.#resumeAtMs <= performance.now()) this.#isAnnounced = false;
  }

  async wait(durationS: number): Promise<void> {
    await sleep(Math.max(0, durationS) * 1000, undefined, { signal: this.#stopped }).catch(() => {});
  }
}
