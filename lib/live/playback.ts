import { setTimeout as sleep } from "node:timers/promises";
import type { ControlChanges, LiveState } from "./web/live_types.ts";

const POLL_MS = 20;
/** The simulation may fall this far behind its pace and still catch up. */
const SLACK_MS = 30;
/** An episode's end stays on show for this long at real speed. */
const LINGER_MS = 1000;

/** The pace of the simulation: its speed, the pause, and skipping to an episode's end. */
export class Playback {
  controls: NonNullable<LiveState["controls"]>;
  readonly #signal: AbortSignal | undefined;
  #lastS = 0;
  #dueMs = 0;
  #sleptMs = 0;

  constructor(speed: number, signal?: AbortSignal) {
    this.controls = { isPaused: false, isSkipping: false, speed };
    this.#signal = signal;
  }

  /** Whether the world stands. A skip moves it on until the episode's end, and an interrupt does for good. */
  get isHolding(): boolean {
    return this.controls.isPaused && !this.#isRushing;
  }

  get #isRushing(): boolean {
    return this.controls.isSkipping || Boolean(this.#signal?.aborted);
  }

  change({ skips, isPaused, speed = this.controls.speed }: ControlChanges): void {
    const isSkipping = skips ?? (this.controls.isSkipping && !isPaused);
    this.controls = { isPaused: isPaused ?? this.controls.isPaused, isSkipping, speed };
  }

  rewind(): void {
    this.endSkip();
    this.#lastS = 0;
  }

  /** Waits until a step is due. Time spent waiting for a model is not made up by rushing afterwards. */
  async pace(timeS: number): Promise<void> {
    this.#dueMs = Math.max(this.#dueMs, performance.now() - SLACK_MS) +
      1000 * (timeS - this.#lastS) / this.controls.speed;
    this.#lastS = timeS;
    while (!this.#isRushing && this.#dueMs > performance.now()) {
      await this.#sleep(Math.min(POLL_MS, this.#dueMs - performance.now()));
    }
    if (this.#isRushing) this.#dueMs = 0;
    // Even at full speed, the page's messages must get in and out.
    if (performance.now() - this.#sleptMs > POLL_MS) await this.#sleep(1);
  }

  /** A skip has got where it was going. */
  endSkip(): void {
    this.controls = { ...this.controls, isSkipping: false };
  }

  /** Keeps an episode's end on show for a moment, and for as long as a pause lasts. Another skip goes on from it. */
  async linger(): Promise<void> {
    const untilMs = performance.now() + LINGER_MS / Math.sqrt(Math.max(1, this.controls.speed));
    while (!this.#isRushing && (this.controls.isPaused || performance.now() < untilMs)) await this.#sleep(POLL_MS);
  }

  async #sleep(durationMs: number): Promise<void> {
    await sleep(Math.max(0, durationMs));
    this.#sleptMs = performance.now();
  }
}
