import { STOPPING } from "./stopping.ts";
import { tellWatchdog } from "./watchdog.ts";

/** `deno task` and npm each pass a Ctrl-C on, so one press can come several times. */
const ECHO_MS = 500;

/** On Windows too, closing the terminal comes as SIGHUP, with a few seconds in which to stop a robot. */
export function interruptSignals(os: string): Deno.Signal[] {
  return ["SIGINT", "SIGTERM", "SIGHUP", ...os === "windows" ? ["SIGBREAK" as const] : []];
}

/**
 * Aborts on Ctrl-C, a request to end or a closed terminal. A second press, a little later, kills the process as usual.
 * So does the watchdog if this thread is too busy to stop, unless it has a robot to bring to a halt.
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
