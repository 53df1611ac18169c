import type { ComponentChildren, VNode } from "preact";
import { count } from "../../report/tables/format.ts";
import { el, outcomeBadge } from "../../report/web/dom.ts";
import type { LiveState } from "./live_types.ts";

/** How the run ended, or that the page has lost it. */
export function notice(
  { ending, runPath = "the run folder" }: LiveState,
  isConnected: boolean,
  reportUrl?: string,
): VNode | undefined {
  if (!ending) {
    const lost =
      `The connection is lost; trying again. If the command has ended, its terminal says why, and the run is in ${runPath}`;
    return isConnected ? undefined : el("p.warning", { role: "alert" }, lost);
  }
  return el(
    ending.isComplete ? "p.notice" : "p.warning",
    { role: "alert" },
    reportUrl &&
      el(
        "div",
        null,
        el("a", { href: reportUrl, target: "_blank" }, "Open the report"),
        el("span.note", null, ` It is saved as report.html in ${runPath}`),
      ),
    ending.text,
    ending.command && el("pre.command", null, ending.command),
  );
}

function pauseText({ controls, waiting }: LiveState): string {
  if (waiting?.failure) return `Paused. On Resume, the model is tried again after: ${waiting.failure}`;
  if (!controls?.isSkipping) return "Paused";
  return waiting ? "Paused. The skip needs the model, so it waits for Resume" : "Skipping to the episode's end";
}

function activity(live: LiveState): ComponentChildren {
  const { controls, waiting, isOver, ended: [last] = [], isWatchingOver, ending } = live;
  if (ending) return undefined;
  if (isWatchingOver) return "Finishing the run, and writing its report";
  if (isOver) return [outcomeBadge(last), controls?.isPaused && " Paused at the episode's end"];
  if (controls?.isPaused) return pauseText(live);
  if (waiting?.failure) return `Trying the model again after: ${waiting.failure}`;
  return waiting ? el("span.slow", null, "Waiting for the model") : undefined;
}

export function status(live: LiveState): VNode {
  const { progress } = live;
  const now = activity(live);
  return el(
    "p.status",
    null,
    progress &&
      [
        el("progress", { value: progress.scored, max: progress.planned }),
        ` ${progress.scored} of ${count(progress.planned, "episode")} scored`,
      ],
    now && el("span", null, " · ", now),
  );
}

/** It stays through the next episode, since an end is on show too briefly to read. */
export function lastFault({ ended: [last] = [], ending }: LiveState): VNode | undefined {
  if (!last?.message) return undefined;
  // An error leaves the run incomplete, and then its ending says why.
  if (ending && last.outcome === "error") return undefined;
  return el(
    "div.warning.fault",
    null,
    el("p", null, outcomeBadge(last), " ", last.title),
    el("p.reason", null, last.message),
  );
}
