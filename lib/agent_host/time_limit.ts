import { nextTick } from "node:process";
import v8 from "node:v8";
import { Script } from "node:vm";

const TIMED = Symbol.for("naveval.timed");
const CALL = new Script("globalThis[Symbol.for('naveval.timed')]()");

/** Deno has no public way to run the callbacks of settled promises now, and a later one may lack this. */
function privateCore(): { runMicrotasks?(): void } | undefined {
  return Reflect.get(Deno, Reflect.get(Deno, "internal"))?.core;
}

/** If not, a late agent is still judged and replaced, but its loop keeps a core busy until the command ends. */
export function canRunUntilIdle(): boolean {
  return privateCore()?.runMicrotasks !== undefined;
}

/**
 * An endless loop is cut off this long after its timeout, which gives time to judge it first. One in a callback of the
 * agent's own, such as a timer's, also costs only its episode, but runs until naveval exits.
 *
 * @reference Agents
 */
const MARGIN_S = 2;

/** How often to look whether an agent is late. */
export function checkEveryMs(timeoutS = Infinity): number {
  return Math.min(timeoutS * 250, 250);
}

/** Only the engine can end an endless loop: `terminate` leaves a busy thread running. */
function callWithin<T>(limitS: number, work: () => T): T {
  Reflect.set(globalThis, TIMED, work);
  return CALL.runInThisContext({ timeout: Math.min(Math.ceil(limitS * 1000), 2 ** 31 - 1) });
}

let isLimited = false;

/**
 * Makes synchronous code throw once a call has taken `limitS`. The engine starts a thread to time each call, so wrap a
 * loop of many calls too: those within it cost nothing, and share its limit.
 */
export function withTimeLimit<Args extends unknown[], Result>(
  work: (...args: Args) => Result,
  limitS: number,
): (...args: Args) => Result {
  return (...args) => {
    if (isLimited) return work(...args);
    isLimited = true;
    try {
      return callWithin(limitS, () => work(...args));
    } finally {
      isLimited = false;
    }
  };
}

/**
 * Runs `begin`, and all that follows from it until the thread has to wait for a timer or for input. Work that runs well
 * past an agent's time limit is cut off, so that it does not keep a core busy, and the result is then false.
 * It must be called straight from the event loop, since promises cannot be run from within a promise's callback.
 */
export function runUntilIdle(timeoutS: number, begin: () => void): boolean {
  try {
    callWithin(timeoutS + MARGIN_S, () => {
      begin();
      privateCore()?.runMicrotasks?.();
    });
    return true;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    // Code that is cut off runs no `finally`.
    isLimited = false;
    return false;
  }
}

let onWake: (() => void) | undefined;
/** The hook slows every promise, so a thread gets it only once its agent has waited for something. */
let isHooked = false;

/** Calls `wake` once, when a promise next settles and before what awaits it runs, so that it can time that too. */
export function beforeNextWake(wake: () => void): void {
  onWake = wake;
  if (isHooked) return;
  isHooked = true;
  v8.promiseHooks.onSettled(() => {
    if (onWake) nextTick(onWake);
    onWake = undefined;
  });
}
