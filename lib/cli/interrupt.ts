import { STOPPING } from "./stopping.ts";
import { tellWatchdog } from "./watchdog.ts";

/** `deno task` and npm each pass a Ctrl-C on, so one press can come several times. */
const ECHO_MS = 500;

/** On Windows too, closing the terminal comes as SIGHUP, with a few seconds in which to stop a robot. */
export function interruptSignals(os: string): Deno.Signal[] {
  return ["SIGINT", "SIGTERM", "SIGHUP", ...os === "windows" ? ["SIGBREAK" as const] : []];
}

/**
 * Ctrl-C, a request to end or a closed terminal stops a run resumably. A second press kills the process at once. So
 * does the first, within 2 s, if naveval is too deep in a search to stop and has no external robot to halt.
 *
 * @reference Runs
 */
export function listenForInterrupt(drivesRobot: boolean): { readonly signal: AbortSignal } & Disposable {
  const controller = new AbortController();
  const signals: Deno.Signal[] = interruptSignals(Deno.build.os);
  const release = (): void => {
    for (const name of signals.splice(0)) Deno.removeSignalListener(name, interrupt);
    tellWatchdog({ signals });
  };
  const interrupt = (): void => {
    // Otherwise the watchdog says it, however busy this thread is.
    if (drivesRobot && !controller.signal.aborted) console.error(STOPPING);
    controller.abort();
    setTimeout(release, ECHO_MS);
  };
  for (const name of signals) Deno.addSignalListener(name, interrupt);
  if (!drivesRobot) tellWatchdog({ signals });
  // After an interrupt the timer releases them, so that its echo does not cut the report short.
  return { signal: controller.signal, [Symbol.dispose]: () => controller.signal.aborted || release() };
}
