import type { z } from "zod";
import { badInput, explain, isBadInput, quote, suggest } from "../input/mod.ts";
import type { Case, Scene } from "../scene/mod.ts";
import type { CasePlan, TaskDefinition } from "./definition.ts";
import { type Preparation, prepareCase, Task } from "./task.ts";
import { BUNDLED_TASKS, bundledTask, taskNameOf } from "./tasks/mod.ts";

/** Users' tasks, by name. */
export type TaskDefinitions = ReadonlyMap<string, TaskDefinition>;

/** A case is prepared once, since its legs keep its distance fields. It is known by its goal, as its start may vary. */
const preparations = new WeakMap<TaskDefinition, WeakMap<Scene, WeakMap<object, Preparation>>>();

function checkedGoal({ goal: schema }: TaskDefinition, { goal }: Case): unknown {
  if (!schema) return goal;
  const result = (schema as z.ZodType).safeParse(goal);
  if (result.success) return result.data;
  throw badInput(new TypeError(`in its "goal", ${explain(result.error, goal)}`));
}

function prepared(definition: TaskDefinition, scene: Scene, testCase: Case, stored?: CasePlan): Preparation {
  const byGoal = preparations.getOrInsertComputed(definition, () => new WeakMap())
    .getOrInsertComputed(scene, () => new WeakMap());
  const known = byGoal.get(testCase.goal);
  if (known?.testCase.arrivalM === testCase.arrivalM) return known;
  try {
    const preparation = prepareCase(definition, { goal: checkedGoal(definition, testCase), scene, testCase }, stored);
    byGoal.set(testCase.goal, preparation);
    return preparation;
  } catch (error) {
    if (!isBadInput(error) || error.message.startsWith("Cannot")) throw error;
    throw badInput(new RangeError(`Cannot load case ${quote(testCase.id)} of ${quote(scene.id)} as ${error.message}`));
  }
}

/** Where a case's task comes from, if it is not bundled, and where its episode starts, if not where the case does. */
export interface TaskSource {
  readonly definitions?: TaskDefinitions;
  /** The plan that a run has stored for the case. */
  readonly stored?: CasePlan;
  readonly start?: Case["start"];
}

export function taskOf(scene: Scene, testCase: Case, { definitions, stored, start }: TaskSource = {}): Task {
  const name = taskNameOf(testCase);
  const definition = definitions?.get(name) ?? bundledTask(name);
  if (!definition) {
    const hint = suggest(name, [...BUNDLED_TASKS, ...definitions?.keys() ?? []]);
    const problem = `its task ${quote(name)} is not loaded: add --task with its file, or ${hint}`;
    throw badInput(new RangeError(`Cannot load case ${quote(testCase.id)} of ${quote(scene.id)} as ${problem}`));
  }
  const preparation = prepared(definition, scene, testCase, stored);
  return new Task(name, definition, preparation, start ? { ...testCase, start } : testCase);
}
