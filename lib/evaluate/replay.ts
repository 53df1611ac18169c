import type { AgentHost } from "../agent_host/mod.ts";
import { byScene, episodePath, isExternal, type RunFolder } from "../recording/mod.ts";
import type { EvaluateOptions } from "./options/options.ts";
import { loadRunAgents, openHost, openWithAgents, parseOptions, withStoredSettings } from "./options/settings.ts";
import { VERSION } from "./plan/plan.ts";
import { replayEpisode } from "./replay_episode.ts";
import { changedSources } from "./resume.ts";
import { checkStoredResults, type StoredDifference } from "./stored_results.ts";

export interface Replayed {
  readonly episodes: number;
  readonly unscored: number;
  readonly differences: readonly { readonly episode: string; readonly difference: string }[];
  /** Present if a file of results differs from what the recordings grade to. */
  readonly storedDifferences?: readonly StoredDifference[];
}

/** An upgrade changes the source of every bundled agent, so it is named once in their place. */
async function changesSince(run: RunFolder, host: AgentHost): Promise<string[]> {
  const { naveval } = run.manifest.versions;
  if (naveval === VERSION) return await changedSources(run.locatedArms, host);
  const own = run.locatedArms.filter(({ file }) => file !== undefined);
  return [`naveval has changed from ${naveval} to ${VERSION}`, ...await changedSources(own, host)];
}

/** Drives every scored episode again, offline, and checks the stored results against the recordings. */
export async function replay(dir: string, options: EvaluateOptions): Promise<Replayed> {
  const settings = parseOptions(options);
  const { onProgress, onWarning } = settings;
  const run = openWithAgents(dir, settings);
  await using host = openHost(withStoredSettings(run.manifest, settings));
  await loadRunAgents(run, host, settings.agents);
  const all = run.manifest.episodes;
  const episodes = all.filter(({ arm }) => !isExternal(run.arm(arm)));
  const differences: Replayed["differences"][number][] = [];
  let done = 0;
  let unscored = 0;
  for (const change of await changesSince(run, host)) onWarning?.(`Since the run began, ${change}`);
  if (episodes.length < all.length) {
    onWarning?.("Episodes on an external robot cannot be driven again, and are left out");
  }
  for (const key of byScene(episodes).flat()) {
    const recording = run.episode(key).readRecording();
    const isScored = recording && recording.end.reason !== "error";
    const difference = isScored ? await replayEpisode(run, key, recording, host) : undefined;
    if (difference) differences.push({ episode: episodePath(key), difference });
    unscored += Number(!isScored);
    onProgress?.({ done: ++done, planned: episodes.length });
  }
  const storedDifferences = checkStoredResults(run, onWarning);
  return {
    episodes: episodes.length - unscored,
    unscored,
    differences,
    ...storedDifferences.length > 0 && { storedDifferences },
  };
}
