import type { Case } from "../../scene/mod.ts";
import type { TaskDefinition } from "../definition.ts";
import objectNav from "./object_nav.ts";
import reach from "./reach.ts";
import search from "./search.ts";
import tour from "./tour.ts";

/** How runs and reports treat a task. */
export interface TaskTraits {
  /** The suite of a run that names none. */
  readonly suite?: string;
  /** A user's own agent may be slow, so a dry run takes one that asks no model to drive like this one. */
  readonly standIn: string;
  /** The score that ranks arms and decides verdicts. */
  readonly leadMetric: "success" | "spl";
  /** The tags of its kinds of request, each of which has a leaderboard of its own. */
  readonly kinds: readonly string[];
  /** Whether one trip is asked for in several ways, so that cases which share a start are not independent. */
  readonly sharesStarts?: boolean;
}

const USUAL: TaskTraits = { standIn: "planner", leadMetric: "success", kinds: [] };

const BUNDLED = new Map<string, TaskTraits & { readonly definition: TaskDefinition }>([
  ["reach", { ...USUAL, definition: reach, suite: "apartment", standIn: "heuristic" }],
  ["search", {
    definition: search,
    suite: "search",
    standIn: "nearest_first",
    leadMetric: "spl",
    kinds: ["named", "by_need", "hinted"],
  }],
  ["tour", { ...USUAL, definition: tour, suite: "tours" }],
  ["object_nav", {
    definition: objectNav,
    suite: "object_nav",
    standIn: "frontier_blind",
    leadMetric: "spl",
    kinds: ["named", "by_need", "described"],
    sharesStarts: true,
  }],
]);

export const BUNDLED_TASKS: readonly string[] = [...BUNDLED.keys()];

/** The task of a case that names none and has a plain target, and of a run that names nothing. */
export const DEFAULT_TASK = "reach";

export function bundledTask(name: string): TaskDefinition | undefined {
  return BUNDLED.get(name)?.definition;
}

export function traitsOf(name: string): TaskTraits {
  return BUNDLED.get(name) ?? USUAL;
}

export function taskNameOf({ task, goal }: Case): string {
  return task ?? ("items" in goal ? "search" : DEFAULT_TASK);
}
