import type { Cause, Estimate } from "../../grade/mod.ts";

export const NO_VALUE = "-";

const CAUSE_TEXTS: Readonly<Record<Cause, string>> = {
  blocked_on_straight_line: "blocked on the straight line",
  dithering: "dithering",
  spinning: "spinning",
  shuttling_through_doorway: "shuttling through a doorway",
  stuck_in_contact: "stuck in contact",
  finished_behind_wall: "finished behind a wall",
  finished_early: "finished early",
  finished_late: "finished late",
  never_declared: "never declared",
  pose_drift: "pose drift",
  struck_by_mover: "struck by a mover",
  never_called_a_tool: "never called a tool",
  only_bad_calls: "made only bad calls",
  out_of_turns: "ran out of turns",
  client_left: "left the episode",
  skipped_a_leg: "finished with a leg left",
  vetoed: "arrived against the task's rule",
  slow_replies: "ran out of time waiting for replies",
  searched_elsewhere: "searched elsewhere until time ran out",
  stopped_searching: "stopped searching new places",
  finished_at_wrong_place: "finished at the wrong place",
  never_saw_it: "never saw it",
  passed_it_by: "saw it and passed it by",
  stopped_at_wrong_thing: "stopped at the wrong thing",
  too_slow: "too slow",
  stood_still: "stood still",
  wandering: "wandering",
  collided: "collided",
  gave_up: "gave up",
  agent_fault: "agent fault",
};

/** `driftM` is the size of a drift, or the mean of an arm's. */
export function causeText(cause: Cause, driftM?: number | null): string {
  return cause === "pose_drift" && driftM ? `${CAUSE_TEXTS[cause]} of ${decimal(driftM)} m` : CAUSE_TEXTS[cause];
}

export function percent(share: number | null | undefined): string {
  return share === null || share === undefined ? NO_VALUE : `${Math.round(share * 100)}%`;
}

export function decimal(value: number | null | undefined, digits = 2): string {
  return value === null || value === undefined ? NO_VALUE : (Number(value.toFixed(digits)) + 0).toFixed(digits);
}

/** A number of unknown scale: two decimals, or three digits where those would hide it. */
export function amount(value: number): string {
  return value !== 0 && Math.abs(value) < 0.1 ? String(Number(value.toPrecision(3))) : decimal(value);
}

export function signed(value: number, digits = 2): string {
  return `${Number(value.toFixed(digits)) > 0 ? "+" : ""}${decimal(value, digits)}`;
}

/** A difference between shares, in percentage points. */
export function points(share: number): string {
  return signed(share * 100, 0);
}

export function dollars(usd: number | null): string {
  return usd === null ? "unknown" : `$${usd >= 1 || usd === 0 ? usd.toFixed(2) : usd.toFixed(usd < 0.001 ? 6 : 4)}`;
}

export function count(total: number, noun: string): string {
  return `${total < 1000 ? total : total.toLocaleString("en-US")} ${noun}${total === 1 ? "" : "s"}`;
}

export function withInterval(estimate: Estimate | null, show: (value: number) => string): string {
  if (!estimate) return NO_VALUE;
  const { mean, low, high } = estimate;
  return low === null || high === null ? show(mean) : `${show(mean)} [${show(low)}, ${show(high)}]`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${decimal(seconds, seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${decimal(seconds / 60, 0)} min` : `${decimal(seconds / 3600, 1)} h`;
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 1e6).toPrecision(2)).toLocaleString("en-US")} MB`;
}
