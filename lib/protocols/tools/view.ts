import type { Action, Observation } from "../../agent/mod.ts";
import type { Channel } from "../../task/mod.ts";

export const TOOL_SETS = ["planner", "velocity"] as const;

export type ToolSet = typeof TOOL_SETS[number];

/**
 * Where a task hides both its map and its goal, it has `pose`, `scan`, `request` and `camera` alone. Otherwise it has
 * `goal`, or else `places`, unless they give the answer away, and with the planner's tools `map` and `movers`.
 */
export type View =
  & Observation<"pose" | "scan" | "request" | "isSearch" | "map" | "movers">
  & Partial<Observation<"goal" | "places" | "camera">>;

/** Work that takes several decisions. It yields each action, and is resumed with what the robot then observes. */
export type Activity<Result> = Generator<Action, Result, View>;

export interface Picture {
  /** Its number, and where it was taken. */
  readonly caption: string;
  readonly png: Uint8Array;
}

/** What happened, and what the robot observes now that it stands. */
export interface Report {
  readonly text: string;
  readonly picture?: Picture;
  readonly view: View;
}

export function channelsFor(tools: ToolSet, privileged: readonly Channel[]): Channel[] {
  if (privileged.includes("map") && privileged.includes("goal")) return ["pose", "scan", "request", "camera"];
  const forDriving = tools === "planner" ? ["map", "movers"] as const : [];
  const hints = (["goal", "places"] as const).filter((channel) => !privileged.includes(channel));
  return ["pose", "scan", "request", "isSearch", ...hints.slice(0, 1), ...forDriving];
}
