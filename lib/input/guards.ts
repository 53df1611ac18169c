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
    throw new Error("An agent may not end the process: return give_up instead");
  };
  Object.assign(Deno, { exit: refuseExit });
  Object.assign(process, { exit: refuseExit });
}

/** Keeps standard output for the JSON alone, whatever an agent logs. */
export function divertLogs(): void {
  console.log =
    console.info =
    console.debug =
    console.table =
    console.dir =
      console.error;
}
