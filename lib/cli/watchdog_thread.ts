import { STOPPING } from "./stopping.ts";

export interface WatchdogOrder {
  /** Null while something else shows the progress. */
  readonly activity?: string | null;
  /** A line of progress has just been printed. */
  readonly hasPrinted?: true;
  /** The signals on which to end the process if its main thread does not respond. */
  readonly signals?: readonly Deno.Signal[];
  /** The answer to this thread's message. */
  readonly isAlive?: true;
}

const TICK_MS = 100;
const FIRST_LINE_MS = 2000;
const LINE_EVERY_MS = 10_000;
/** The time that an interrupted command gets to end. After it, only an unresponsive one is killed. */
const KILL_AFTER_MS = 1700;
const UNRESPONSIVE_MS = 1000;
/** One that has answered since the interrupt is grading what it has, which is worth a longer wait. */
const UNRESPONSIVE_IF_STOPPING_MS = 5000;

let activity: string | null = null;
let lineDueMs = FIRST_LINE_MS - 2 * TICK_MS;
let signals: readonly Deno.Signal[] = [];
let interruptedMs: number | undefined;
let aliveMs = 0;

function onSignal(): void {
  if (interruptedMs !== undefined) return;
  console.error(STOPPING);
  interruptedMs = performance.now();
  aliveMs = interruptedMs;
}

addEventListener("message", (event) => {
  const order: WatchdogOrder = (event as MessageEvent).data;
  if (order.activity !== undefined) activity = order.activity;
  if (order.hasPrinted) lineDueMs = performance.now() + LINE_EVERY_MS;
  if (order.isAlive) aliveMs = performance.now();
  if (order.signals) {
    for (const name of signals) Deno.removeSignalListener(name, onSignal);
    signals = order.signals;
    for (const name of signals) Deno.addSignalListener(name, onSignal);
  }
});

setInterval(() => {
  const nowMs = performance.now();
  if (activity && interruptedMs === undefined && nowMs >= lineDueMs) {
    console.error(`${activity}… ${Math.round(nowMs / 1000)} s`);
    lineDueMs = nowMs + LINE_EVERY_MS;
  }
  if (interruptedMs === undefined) return;
  (globalThis as unknown as Worker).postMessage(null);
  const patienceMs = aliveMs > interruptedMs ? UNRESPONSIVE_IF_STOPPING_MS : UNRESPONSIVE_MS;
  if (nowMs - interruptedMs < KILL_AFTER_MS || nowMs - aliveMs < patienceMs) return;
  console.error("Interrupted. If the run had begun, its folder has every finished episode: carry it on with --resume");
  Deno.kill(Deno.pid, "SIGKILL");
}, TICK_MS);
