import { byScene, type EpisodeKey, type RunFolder } from "../recording/mod.ts";
import { gradeEpisode, tidy } from "./episode.ts";
import type { Result } from "./result.ts";
import { summarize, type Summary } from "./summary.ts";

export * from "./compare.ts";
export * from "./history.ts";
export type { Difference } from "./paired.ts";
export type * from "./result.ts";
export type { Estimate } from "./statistics.ts";
export type { ArmSummary, Board, Comparison, Summary } from "./summary.ts";

export interface Grades {
  readonly results: readonly Result[];
  readonly summary: Summary;
}

/** Grades every planned episode, in the manifest's order. */
export function gradeRun(run: RunFolder): Grades {
  const { arms, episodes } = run.manifest, graded = new Map<EpisodeKey, Result>();
  for (const key of byScene(episodes).flat()) graded.set(key, gradeEpisode(run, key));
  const results = episodes.map((key) => graded.get(key)!);
  return { results, summary: tidy(summarize(arms, results)) };
}

export type { Behaviour } from "./behaviour.ts";
