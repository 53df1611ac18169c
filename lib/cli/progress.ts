import type { EvaluateOptions } from "../evaluate/mod.ts";
import { oneLine } from "../report/tables/table.ts";
import { listenForInterrupt } from "./interrupt.ts";
import { setActivity, tellWatchdog } from "./watchdog.ts";

type Hooks = Pick<EvaluateOptions, "onActivity" | "onProgress" | "onWarning" | "signal">;

const PLAIN_LINES = 4;

export function warn(message: string): void {
  console.error(`Warning: ${oneLine(message)}`);
}

/** Runs work with a bar on a terminal, or a few plain lines elsewhere. Both go to standard error. */
export async function withProgress<T>(
  work: (hooks: Hooks) => Promise<T>,
  { stopsCleanly = true, drivesRobot = false } = {},
): Promise<T> {
  using interrupt = stopsCleanly ? listenForInterrupt(drivesRobot) : undefined;
  const format = "{bar} {value}/{total} episodes, about {eta_formatted} left";
  const bar = Deno.stderr.isTerminal()
    ? new (await import("./progress_bar.ts")).SingleBar({ format, clearOnComplete: true, barsize: 30, linewrap: true })
    : undefined;
  let linesShown = 0;
  const onActivity = (activity: string): void => {
    bar?.stop();
    setActivity(oneLine(activity));
  };
  const onProgress: Hooks["onProgress"] = ({ done, planned }) => {
    const line = `${done}/${planned} episodes`;
    if (done === planned) onActivity("Grading, and writing the report");
    else setActivity(bar ? null : line);
    if (bar) {
      if (bar.isActive) bar.update(done);
      else if (done < planned) bar.start(planned, done);
      return;
    }
    const linesDue = Math.floor(PLAIN_LINES * done / planned);
    if (linesDue === linesShown) return;
    linesShown = linesDue;
    console.error(line);
    tellWatchdog({ hasPrinted: true });
  };
  const onWarning = (message: string): void => {
    bar?.stop();
    warn(message);
  };
  try {
    return await work({ onActivity, onProgress, onWarning, signal: interrupt?.signal });
  } finally {
    bar?.stop();
  }
}
