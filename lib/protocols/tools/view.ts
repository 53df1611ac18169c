import type { Action, Observation } from "../../agent/mod.ts";
import type { Channel } from "../../task/mod.ts";

export const TOOL_SETS = ["planner", "velocity"] as const;

export type ToolSet = typeof TOOL_SETS[number];

/** It has `goal`, or else `places`, unless they give its task's answer away. It has `map` and `movers` only with the planner's tools. */
export type View =
  & Observation<"pose" | "scan" | "request" | "isSearch" | "map" | "movers">
  & Partial<Observation<"goal" | "places">>;

/** Work that takes several decisions. It yields each action, and is resumed with what the robot then observes. */
export type Activity<Result> = Generator<Action, Result, View>;

export function channelsFor(tools: ToolSet, privileged: readonly Channel[]): Channel[] {
  const forDriving = tools === "planner" ? ["map", "movers"] as const : [];
  const hints = (["goal", "places"] as const).filter((channel) => !privileged.includes(channel));
  return ["pose", "scan", "request", "isSearch", ...hints.slice(0, 1), ...forDriving];
}
