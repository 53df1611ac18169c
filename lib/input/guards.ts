import process from "node:process";
import { messageOf, quote } from "./errors.ts";

/** Keeps an agent's own code from taking the run down, by a stray promise or timer or by exiting. */
export function guardProcess(): void {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    console.error(`Warning: A promise that nothing awaits was rejected: ${quote(messageOf(event.reason))}`);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    console.error(`Warning: A callback threw: ${quote(event.message)}`);
  });
  const refuseExit = (): never => {
    throw new Error("An agent or a task may not end the process: an agent can return give_up");
  };
  Object.assign(Deno, { exit: refuseExit });
  Object.assign(process, { exit: refuseExit });
}

let isDiverted = false;

/** Whether this thread has called `divertLogs`, so that its workers can do the same. */
export function areLogsDiverted(): boolean {
  return isDiverted;
}

/** Keeps standard output for the JSON alone, whatever an agent logs. */
export function divertLogs(): void {
  isDiverted = true;
  for (const method of ["log", "info", "debug", "table", "dir"] as const) console[method] = console.error;
  const { write, writeSync } = Deno.stderr;
  Object.assign(Deno.stdout, { write: write.bind(Deno.stderr), writeSync: writeSync.bind(Deno.stderr) });
  Object.defineProperty(Deno.stdout, "writable", { get: () => Deno.stderr.writable, configurable: true });
  Object.assign(process.stdout, { write: process.stderr.write.bind(process.stderr) });
}
