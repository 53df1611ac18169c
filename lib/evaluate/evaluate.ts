import { existsSync } from "node:fs";
import { join } from "node:path";
import { gradeRun, type Result, type Summary } from "../grade/mod.ts";
import { type EpisodeKey, planEpisodes, RunFolder, usesServer } from "../recording/mod.ts";
import { resolveEndpoint } from "../model/mod.ts";
import { writeReports } from "../report/mod.ts";
import { Runner } from "../runner/mod.ts";
import { withBaselines } from "./arms.ts";
import { type EvaluateOptions, parseOptions, type Settings } from "./options.ts";
import { planRun } from "./plan.ts";

/** A graded run. */
export interface Evaluation {
  /** The run folder's absolute path. */
  readonly dir: string;
  /** One for each planned episode, as in `results.jsonl`. */
  readonly results: readonly Result[];
  /** As in `summary.json`. */
  readonly summary: Summary;
}

function freshFolder(): string {
  const stem = join("runs", new Date().toISOString().replace(/[:.]/g, "-"));
  return existsSync(stem) ? `${stem}-${crypto.randomUUID().slice(0, 4)}` : stem;
}

export function report(run: RunFolder): Evaluation {
  const grades = gradeRun(run);
  writeReports(run, grades);
  return { dir: run.path, ...grades };
}

/** The arms that were asked for go first, so that a refused key stops the run at once. */
async function drive(run: RunFolder, episodes: readonly EpisodeKey[], settings: Settings): Promise<void> {
  let done = 0;
  const onEpisode = (): void => settings.onProgress?.({ done: ++done, planned: episodes.length });
  const runner = new Runner(run, { ...settings, onEpisode });
  await runner.drive(episodes.filter(({ arm }) => run.arm(arm).isRequested));
  await runner.drive(episodes.filter(({ arm }) => !run.arm(arm).isRequested));
  if (run.manifest.options.baselines) await runner.shadow(run.manifest.episodes);
}

/** Runs agents through cases, adds the baselines, grades the recordings and writes the reports. */
export async function evaluate(options: EvaluateOptions = {}): Promise<Evaluation> {
  const settings = parseOptions(options), { manifest, sceneTexts } = await planRun(settings);
  if (manifest.arms.some(usesServer)) resolveEndpoint(settings);
  using run = RunFolder.create(settings.out ?? freshFolder(), manifest, sceneTexts);
  await drive(run, manifest.episodes, settings);
  return report(run);
}

/** Grades a run again from its folder alone, and rewrites its derived files. */
export function grade(dir: string): Promise<Evaluation> {
  return Promise.try(() => report(RunFolder.open(dir)));
}

/** Drives the baselines and twins that a run lacks, on the run's own copies of its scenes. */
export async function addBaselines(
  dir: string,
  hooks: Pick<EvaluateOptions, "onProgress" | "onWarning">,
): Promise<Evaluation> {
  const run = RunFolder.open(dir), { arms: before, scenes, options, episodes } = run.manifest;
  const arms = await withBaselines(before, hooks.onWarning ?? (() => {}));
  const added = planEpisodes(arms.slice(before.length), scenes, options);
  run.update({ ...run.manifest, options: { ...options, baselines: true }, arms, episodes: [...episodes, ...added] });
  const missing = run.manifest.episodes.filter((key) =>
    !run.arm(key.arm).isRequested && !run.episode(key).readRecording()
  );
  await drive(run, missing, parseOptions(hooks));
  return report(run);
}
