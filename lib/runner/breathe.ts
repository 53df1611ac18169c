import { setTimeout as sleep } from "node:timers/promises";

const BETWEEN_BREATHS_MS = 50;

let lastBreathMs = 0;

/** Lets signals and messages in during long work. It takes a timer: Deno can hold a signal over many `setImmediate`s. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreathMs < BETWEEN_BREATHS_MS) return;
  await sleep(1);
  lastBreathMs = performance.now();
}
