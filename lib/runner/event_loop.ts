import { setTimeout as sleep } from "node:timers/promises";

/** Each yield costs a millisecond or two; yielding less often would keep Ctrl-C waiting. */
const YIELD_EVERY_MS = 50;

let lastYieldMs = 0;

/** Lets signals and messages in during long work. It takes a timer: Deno can hold a signal over many `setImmediate`s. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastYieldMs < YIELD_EVERY_MS) return;
  await sleep(1);
  lastYieldMs = performance.now();
}
