/** What a case asks: what the agent may be told, when it ends, whether it succeeded, and the shortest way. */

import type { Case, Scene } from "../scene/mod.ts";
import { ReachTask } from "./reach/mod.ts";
import type { Task } from "./task.ts";

export * from "./channels.ts";
export * from "./search/item_table.ts";
export type { Briefing, Task } from "./task.ts";

export function taskOf(scene: Scene, testCase: Case): Task {
  return new ReachTask(scene, testCase);
}
