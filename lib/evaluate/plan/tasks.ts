import type { AgentHost } from "../../agent_host/mod.ts";
import { quote } from "../../input/mod.ts";
import { type Arm, type SceneEntry, tasksOf } from "../../recording/mod.ts";
import { isPrivilegedIn, TASK_NAMES, type TaskName } from "../../task/mod.ts";
import { refuse } from "../options/settings.ts";

const SUITES_BY_TASK = { reach: "apartment", search: "search" };

/** A user's own agent may be slow, so one that asks no model is taken to drive like one of these. */
export const STAND_INS = { reach: "heuristic", search: "nearest_first" };

/** The suite of a run that names none: the first that all its agents can drive. */
export async function defaultSuite(arms: readonly Arm[], host: AgentHost): Promise<string> {
  const agents = await Promise.all(arms.map((arm) => host.agentOf(arm)));
  const task = TASK_NAMES.find((task) => agents.every(({ definition }) => definition.tasks?.includes(task) ?? true));
  return SUITES_BY_TASK[task ?? "reach"];
}

/**
 * Gives each arm the tasks that it can do among a run's, and its privileges in them. An arm that naveval added is left
 * out if there are none, so each task brings its own baselines.
 *
 * @param hasNamedAgents False where the requested arms are naveval's choice too.
 */
export async function fitToTasks(
  arms: readonly Arm[],
  scenes: readonly SceneEntry[],
  host: AgentHost,
  hasNamedAgents = true,
): Promise<Arm[]> {
  const runTasks = tasksOf(scenes);
  const fitted: Arm[] = [];
  for (const arm of arms) {
    const { definition } = await host.agentOf(arm);
    const isChosen = hasNamedAgents && (arm.isRequested || !arm.isBaseline);
    const able = definition.tasks ?? (isChosen ? TASK_NAMES : ["reach"] as const);
    const tasks = runTasks.filter((task) => able.includes(task));
    if (tasks.length === 0 && isChosen) {
      const remedy = `try --suite ${SUITES_BY_TASK[able[0]]}`;
      refuse(`${quote(arm.agent)} drives only ${able[0]} cases, and none was chosen: ${remedy}`);
    }
    if (tasks.length === 0) continue;
    const privilegedIn: TaskName[] = [];
    for (const task of tasks) {
      const { needs } = await host.configure(arm, task);
      if (isPrivilegedIn(task, needs)) privilegedIn.push(task);
    }
    fitted.push({
      ...arm,
      isPrivileged: privilegedIn.length > 0,
      ...privilegedIn.includes("search") && { isToldAnswer: true },
      ...tasks.length < runTasks.length && { tasks },
    });
  }
  return fitted;
}
