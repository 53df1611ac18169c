import { Script } from "node:vm";
import type { Twin } from "../model/mod.ts";

const CALL = new Script("globalThis[Symbol.for('naveval.timed')]()");

/** A user's twin runs on the runner's own thread, where only the engine can end an endless loop. */
export function withTimeLimit(twin: Twin, limitS: number): Twin {
  return (request) => {
    Object.assign(globalThis, { [Symbol.for("naveval.timed")]: () => twin(request) });
    return CALL.runInThisContext({ timeout: Math.ceil(limitS * 1000) });
  };
}
