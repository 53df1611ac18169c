import { JOURNAL_MB, reenact, type UnfinishedEpisode } from "../../agent_host/mod.ts";
import { quote } from "../../input/mod.ts";
import { EpisodeDriver, type RunContext } from "./episode_driver.ts";

/** Records the episode of an agent that hung on a worker, as that worker would have. False if it must be driven again. */
export async function recordLate(context: RunContext, { key, entries }: UnfinishedEpisode): Promise<boolean> {
  if (entries) await new EpisodeDriver(context).driveOne(key, (agent) => reenact(agent, entries));
  else {
    context.settings.onWarning?.(
      `${quote(key.arm)} was late in ${key.scene}/${key.case} after over ${JOURNAL_MB} MB of requests and actions, ` +
        "which is more than is kept, so that episode is driven again",
    );
  }
  return entries !== undefined;
}
