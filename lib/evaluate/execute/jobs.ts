import { runTrial, type Trial, type TrialScore } from "../../explain/trial.ts";
import { type GradedEpisode, gradeEpisode } from "../../grade/mod.ts";
import type { EpisodeKey, RunFolder } from "../../recording/mod.ts";
import { type PackedReplay, packReplays, type ReplayOrder } from "../../report/mod.ts";
import { Runner, type RunnerSettings } from "./runner.ts";
import type { RunStop } from "./stop.ts";

/** What a thread needs to do a job. */
export interface JobContext {
  readonly run: RunFolder;
  readonly settings: RunnerSettings;
  readonly stop: RunStop;
}

/** Episodes of one scene, to take all the way to their results while the scene's fields are at hand. */
export interface Batch {
  readonly episodes: readonly EpisodeKey[];
  readonly toDrive: readonly EpisodeKey[];
  readonly toShadow: readonly EpisodeKey[];
}

export interface Jobs {
  readonly evaluate: { readonly input: Batch; readonly output: GradedEpisode[] };
  readonly trial: { readonly input: Trial; readonly output: TrialScore[] };
  readonly pack: { readonly input: readonly ReplayOrder[]; readonly output: PackedReplay[] };
}

/** The work that threads share. Each job reads and writes the run folder alone, so any thread gives the same result. */
export const JOBS: {
  [Kind in keyof Jobs]: (context: JobContext, input: Jobs[Kind]["input"]) => Promise<Jobs[Kind]["output"]>;
} = {
  async evaluate({ run, settings, stop }, { episodes, toDrive, toShadow }) {
    const runner = new Runner(run, settings, stop);
    await runner.drive(toDrive);
    await runner.shadow(toShadow);
    return episodes.map((key) => gradeEpisode(run, key));
  },
  trial: ({ run, settings }, trial) => runTrial(run, trial, settings.agentTimeoutS),
  pack: ({ run }, orders) => Promise.resolve(packReplays(run, orders)),
};
