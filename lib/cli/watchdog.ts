import type { WatchdogOrder } from "./watchdog_thread.ts";

let isEnabled = false;
let thread: Worker | undefined;

/** Only for a process that ends by exiting, since the thread never stops, and may kill it. */
export function enableWatchdog(): void {
  isEnabled = true;
}

/** Tells a second thread what to show and to watch for, since this one can be deep in a search for seconds. */
export function tellWatchdog(order: WatchdogOrder): void {
  if (!isEnabled) return;
  if (!thread) {
    thread = new Worker(new URL("./watchdog_thread.ts", import.meta.url), { type: "module" });
    thread.onmessage = () => tellWatchdog({ isAlive: true });
  }
  thread.postMessage(order);
}

/** Says what the command is doing. It is shown only if that takes long. */
export function setActivity(activity: string | null): void {
  tellWatchdog({ activity });
}
