import { runTrial, type Trial, type TrialScore } from "../../explain/trial.ts";
import { type GradedEpisode, gradeEpisode } from "../../grade/mod.ts";
import type { EpisodeKey, Recording } from "../../recording/mod.ts";
import { type PackedReplay, packReplays, type ReplayOrder } from "../../report/mod.ts";
import { EpisodeDriver, type RunContext } from "./episode_driver.ts";
import { writeShadows } from "./shadows.ts";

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
  [Kind in keyof Jobs]: (context: RunContext, input: Jobs[Kind]["input"]) => Promise<Jobs[Kind]["output"]>;
} = {
  async evaluate(context, { episodes, toDrive, toShadow }) {
    const { run, host, stop } = context;
    // A thread that gave this job up may have finished some of it.
    const left = toDrive.filter((key) => (run.episode(key).readRecording()?.end.reason ?? "error") === "error");
    const graded = new Map<EpisodeKey, GradedEpisode>();
    // Reading a recording back would take as long as driving it. One with shadows is graded once it has them.
    const onRecording = (key: EpisodeKey, recording: Recording): void => {
      if (!toShadow.includes(key)) graded.set(key, gradeEpisode(run, key, recording));
    };
    await new EpisodeDriver({ ...context, settings: { ...context.settings, onRecording } }).drive(left);
    for (const key of toShadow) {
      if (stop.reason === undefined) await writeShadows(run, key, host);
    }
    return episodes.map((key) => graded.get(key) ?? gradeEpisode(run, key));
  },
  trial: ({ run, host }, trial) => runTrial(run, trial, host),
  pack: ({ run }, orders) => Promise.resolve(packReplays(run, orders)),
};
