/** What a case asks: what the agent may be told, when it ends, whether it succeeded, and the shortest way. */

import type { Case, Scene } from "../scene/mod.ts";
import type { TaskName } from "./channels.ts";
import { SearchTask } from "./search/mod.ts";
import { ReachTask } from "./reach/mod.ts";
import type { Task } from "./task.ts";

export * from "./channels.ts";
export * from "./search/item_table.ts";
export { isKindOf } from "./search/naming.ts";
export * from "./search/needs.ts";
export { Briefing } from "./briefing.ts";
export { SearchedPlaces } from "./places.ts";
export { SearchTask };
export type { Task } from "./task.ts";

export function taskNameOf({ goal }: Case): TaskName {
  return "items" in goal ? "search" : "reach";
}

export function taskOf(scene: Scene, testCase: Case): Task {
  const { goal } = testCase;
  return "items" in goal ? new SearchTask(scene, testCase, goal) : new ReachTask(scene, testCase, goal);
}
