import type { AgentHost } from "../agent_host/mod.ts";
import type { PoseTuple } from "../geometry/mod.ts";
import { type EpisodeKey, latencyOfArm, type RunPlan } from "../recording/mod.ts";
import { type Robot, withRobot } from "../scene/mod.ts";
import { type Task, taskOf } from "../task/mod.ts";
import type { EpisodeSetup } from "./episode.ts";

const earlierRobots = new WeakMap<Robot, Robot>();

/** The task under the rules of the release that began the run, so that it replays and resumes as it was driven. */
function pinnedTask(run: RunPlan, key: EpisodeKey, start?: PoseTuple): Task {
  const task = run.taskOf(key, start);
  const { naveval = "" } = run.manifest.versions;
  const isEarlier = /^0\.[123]\./.test(naveval);
  const scene = run.sceneOf(key);
  if (!isEarlier || (task.name === "reach" && scene.movers.length === 0)) return task;
  const robot = earlierRobots.getOrInsertComputed(scene.robot, () => ({ ...scene.robot, isBefore04: true }));
  return taskOf(withRobot(scene, robot), task.testCase);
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
  const task = pinnedTask(run, key, start);
  return {
    agent: await host.configure(run.agentOf(arm), task.name),
    task,
    seed: key.seed,
    latencyS: latency === "measured" ? 0 : latency,
    isAlwaysLate: arm.model === null,
    schedule: () => options.instructions ?? [],
  };
}
