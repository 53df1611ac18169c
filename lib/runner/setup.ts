import { existsSync } from "node:fs";
import type { AgentHost } from "../agent_host/mod.ts";
import type { PoseTuple } from "../geometry/mod.ts";
import { badInput, quote, refuse } from "../input/mod.ts";
import { type EpisodeKey, latencyOfArm, type RunPlan } from "../recording/mod.ts";
import { type TaskDefinitions, traitsOf } from "../task/mod.ts";
import type { EpisodeSetup } from "./episode.ts";
import { loadTask } from "./user_task.ts";

const tasksByRun = new WeakMap<RunPlan, Promise<TaskDefinitions>>();

/** Loads the user's tasks that a run has, and refuses any that has changed since the run began. */
export function loadRunTasks(run: RunPlan): Promise<TaskDefinitions> {
  return tasksByRun.getOrInsertComputed(run, async () => {
    const tasks = await Promise.all((run.manifest.tasks ?? []).map(async (entry) => {
      const { file, refusal } = run.locateTask(entry);
      const action = `load the task ${quote(entry.name)}`;
      if (refusal) throw badInput(new RangeError(refusal));
      if (!existsSync(file!)) refuse(action, `${quote(file)} does not exist: say where it is now with --task`);
      const { definition, sourceHash } = await loadTask(entry.name, file!);
      if (sourceHash !== entry.sourceHash) refuse(action, `${quote(file)} has changed since the run began`);
      return [entry.name, definition] as const;
    }));
    return new Map(tasks);
  });
}

/**
 * An episode as its run plans it, in memory and with no model. Callers add what answers it, and a measured latency.
 *
 * @param start Where it starts, if not where its case does.
 */
export async function episodeSetup(
  run: RunPlan,
  key: EpisodeKey,
  host: AgentHost,
  start?: PoseTuple,
): Promise<EpisodeSetup> {
  const { options } = run.manifest;
  const arm = run.arm(key.arm);
  const latency = latencyOfArm(arm, options);
  const task = run.taskToDrive(key, await loadRunTasks(run), start);
  return {
    agent: await host.configure(run.agentOf(arm), task),
    task,
    seed: key.seed,
    latencyS: latency === "measured" ? 0 : latency,
    isBlind: arm.blindOf !== undefined && traitsOf(task.name).evidence === "pictures",
    isAlwaysLate: arm.model === null,
    schedule: () => options.instructions ?? [],
  };
}
