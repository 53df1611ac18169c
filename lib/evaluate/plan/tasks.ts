import type { AgentHost } from "../../agent_host/mod.ts";
import { quote } from "../../input/mod.ts";
import { type Arm, isExternal, type Manifest, privilegedIn, tasksOf } from "../../recording/mod.ts";
import { BUNDLED_TASKS, type Channel, DEFAULT_TASK, RENDERED_CHANNELS, traitsOf } from "../../task/mod.ts";
import { refuse } from "../options/settings.ts";

/** The suite of a run that names none: that of the first task that all its agents can drive, of those that it names. */
export async function defaultSuite(arms: readonly Arm[], host: AgentHost, named: readonly string[]): Promise<string> {
  const agents = await Promise.all(arms.map((arm) => host.agentOf(arm)));
  const task = named.map((name) => name.toLowerCase()).find((name) => BUNDLED_TASKS.includes(name)) ??
    BUNDLED_TASKS.find((task) => agents.every(({ definition }) => definition.tasks?.includes(task) ?? true));
  return traitsOf(task ?? DEFAULT_TASK).suite ?? traitsOf(DEFAULT_TASK).suite!;
}

/** Whether a task is a user's, and all its plans suit the agents of a bundled one. */
function isLike(name: string, bundled: string, scenes: Manifest["scenes"]): boolean {
  const plans = scenes.flatMap(({ tasks, plans = {} }) =>
    Object.entries(plans).filter(([id]) => tasks?.[id] === name).map(([, plan]) => plan)
  );
  return plans.length > 0 && plans.every((plan) => traitsOf(bundled).planNeeds?.isMetBy(plan));
}

/** Why an agent that was named can drive none of a run's cases. */
function misfitText(agent: string, own: string, usersTask: string | undefined): string {
  if (usersTask === undefined) {
    const { suite } = traitsOf(own);
    return `${quote(agent)} drives only ${own} cases, and none was chosen${suite ? `: try --suite ${suite}` : ""}`;
  }
  const needs = traitsOf(own).planNeeds;
  return needs
    ? `${quote(agent)} drives the task ${quote(usersTask)} only if "prepare" gives every case ${needs.text}`
    : `the "tasks" of ${quote(agent)} must include ${quote(usersTask)}`;
}

/**
 * Gives each arm the tasks that it can do among a run's, and its privileges in them. An arm that naveval added is left
 * out if there are none, so each task brings its own baselines.
 *
 * @param hasNamedAgents False where the requested arms are naveval's choice too.
 */
export async function fitToTasks(
  arms: readonly Arm[],
  run: Pick<Manifest, "scenes" | "tasks">,
  host: AgentHost,
  hasNamedAgents = true,
): Promise<Arm[]> {
  const runTasks = tasksOf(run.scenes).map((name) => ({ name, privileged: privilegedIn(name, run.tasks) }));
  const fitted: Arm[] = [];
  for (const arm of arms) {
    const { definition: { tasks: own, isCeiling } } = await host.agentOf(arm);
    const isChosen = hasNamedAgents && (arm.isRequested || !arm.isBaseline);
    const drives = (name: string): boolean | undefined =>
      own?.some((one) => one === name || (isChosen && isLike(name, one, run.scenes)));
    // Those that follow the goal are no yardstick where it is the answer.
    const tasks = runTasks.filter(({ name, privileged }) =>
      drives(name) ?? (isChosen || isCeiling || !privileged.includes("goal"))
    );
    if (tasks.length === 0 && isChosen) refuse(misfitText(arm.agent, own![0], run.tasks?.[0]?.name));
    if (tasks.length === 0) continue;
    const given: Channel[] = [];
    let usesCamera = false;
    for (const task of tasks) {
      const { needs } = await host.configure(arm, task);
      const rendered = needs.find((channel) => RENDERED_CHANNELS.includes(channel));
      if (rendered && isExternal(arm)) {
        refuse(`${quote(arm.agent)} needs the channel ${quote(rendered)}, which an external robot does not have`);
      }
      usesCamera ||= rendered !== undefined;
      given.push(...needs.filter((channel) => task.privileged.includes(channel)));
    }
    fitted.push({
      ...arm,
      isPrivileged: given.length > 0,
      ...given.includes("goal") && { isToldAnswer: true },
      ...(run.tasks?.length && given.length > 0) || given.includes("segments")
        ? { privileges: [...new Set(given)] }
        : {},
      ...usesCamera && { usesCamera },
      ...tasks.length < runTasks.length && { tasks: tasks.map(({ name }) => name) },
    });
  }
  return fitted;
}
