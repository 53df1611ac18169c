import type { AgentHost } from "../agent_host/mod.ts";
import type { PoseTuple } from "../geometry/mod.ts";
import { type EpisodeKey, latencyOfArm, type RunPlan } from "../recording/mod.ts";
import type { EpisodeSetup } from "./episode.ts";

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
  const task = run.taskOf(key, start);
  return {
    agent: await host.configure(run.agentOf(arm), task.name),
    task,
    seed: key.seed,
    latencyS: latency === "measured" ? 0 : latency,
    isAlwaysLate: arm.model === null,
    schedule: () => options.instructions ?? [],
  };
}
