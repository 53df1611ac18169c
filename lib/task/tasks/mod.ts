import type { Case } from "../../scene/mod.ts";
import type { CasePlan, TaskDefinition } from "../definition.ts";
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
  /** The agents of a run that names none, for a task in which the usual ones cannot drive. */
  readonly lineup?: readonly string[];
  /** The score that ranks arms and decides verdicts. */
  readonly leadMetric: "success" | "spl";
  /** The tags of its kinds of request, each of which has a leaderboard of its own. */
  readonly kinds: readonly string[];
  /** Whether one trip is asked for in several ways, so that cases which share a start are not independent. */
  readonly sharesStarts?: boolean;
  /** What a model is meant to use, and so what its blind control goes without. */
  readonly evidence: "pictures" | "request";
  /** The baselines that show what an agent would score without its model. */
  readonly controlsFor?: (agent: string) => readonly string[];
  /** What its agents need of the plans of a user's task, to drive that too. */
  readonly planNeeds?: { readonly text: string; isMetBy(plan: CasePlan): boolean };
}

const USUAL: TaskTraits = { standIn: "planner", leadMetric: "success", kinds: [], evidence: "pictures" };

const BUNDLED = new Map<string, TaskTraits & { readonly definition: TaskDefinition }>([
  ["reach", { ...USUAL, definition: reach, suite: "apartment", standIn: "heuristic" }],
  ["search", {
    definition: search,
    suite: "search_large",
    standIn: "nearest_first",
    lineup: ["typesafe_search", "planner", "search_ceiling", "search_rules", "usual_places", "nearest_first"],
    leadMetric: "spl",
    kinds: ["named", "by_need", "hinted"],
    sharesStarts: true,
    evidence: "request",
    controlsFor: () => ["usual_places", "search_rules"],
    planNeeds: { text: '"items" to look for', isMetBy: ({ items }) => items !== undefined },
  }],
  ["tour", { ...USUAL, definition: tour, suite: "tours" }],
  ["object_nav", {
    definition: objectNav,
    suite: "object_nav",
    standIn: "frontier_blind",
    lineup: ["planner", "frontier_labels", "frontier_blind", "arrows_random"],
    leadMetric: "spl",
    kinds: ["named", "by_need", "described"],
    sharesStarts: true,
    evidence: "pictures",
    controlsFor: (agent) => [agent === "typesafe_arrows" ? "arrows_random" : "frontier_blind", "frontier_labels"],
    planNeeds: {
      text: 'one leg of objects, and no "items"',
      isMetBy: ({ items, legs }) => !items && legs.length === 1 && legs[0].every((target) => "object" in target),
    },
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
