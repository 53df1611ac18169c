import { byScene, type Manifest, RunFolder } from "../recording/mod.ts";
import { type GradedEpisode, gradeEpisode } from "./episode.ts";
import type { Result } from "./metrics/episode_metrics.ts";
import { roundForOutput } from "./rounding.ts";
import { summarize, type Summary } from "./summary.ts";

export interface Grades {
  readonly results: readonly Result[];
  readonly summary: Summary;
}

export function gradesOf({ arms, options, scenes }: Manifest, episodes: readonly GradedEpisode[]): Grades {
  return {
    results: episodes.map(({ result }) => result),
    summary: roundForOutput(summarize(arms, episodes, options.margin, scenes)),
  };
}

/** Grades every planned episode, in the manifest's order. */
export function gradeRun(run: RunFolder): Grades {
  const { episodes } = run.manifest;
  const graded = new Map(byScene(episodes).flat().map((key) => [key, gradeEpisode(run, key)]));
  return gradesOf(run.manifest, episodes.map((key) => graded.get(key)!));
}

export interface GradedRun {
  readonly manifest: Manifest;
  readonly results: readonly Result[];
  readonly summary?: Summary;
}

/** Grades a stored run afresh, and writes nothing to it. */
export function openGraded(dir: string): GradedRun {
  const run = RunFolder.open(dir);
  return { manifest: run.manifest, ...gradeRun(run) };
}
