import { gradeRun, type Result, type Summary } from "../grade/mod.ts";
import { pickName } from "../input/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import {
  packReplays,
  parseLabels,
  replayBatches,
  replayName,
  type ReportOptions,
  writeReports,
} from "../report/mod.ts";
import { repair } from "./repair.ts";

/**
 * `evaluate()` and `grade()` resolve to an `Evaluation`.
 *
 * @reference evaluate()
 */
export interface Evaluation {
  /** The run folder's absolute path. */
  readonly dir: string;
  /** One for each planned episode, as in `results.jsonl`. The tasks' own measures follow the built-in fields. */
  readonly results: readonly (Result & { readonly [measure: string]: unknown })[];
  /** As in `summary.json`. */
  readonly summary: Summary;
  /** Why it stopped early, if it did: a cap, an outage or an interrupt. It can be resumed. */
  readonly stopped?: string;
  /** The arms whose agent's `start` threw or timed out in every episode, if this call drove any such. */
  readonly failedToStart?: readonly string[];
}

/** Grades a run as it stands, and writes its derived files. */
export async function gradeAndReport(run: RunFolder, options?: ReportOptions): Promise<Evaluation> {
  const grades = gradeRun(run);
  await writeReports(
    run,
    grades,
    (orders) => Promise.resolve(replayBatches(orders).flatMap((batch) => packReplays(run, batch))),
    options,
  );
  return { dir: run.path, ...grades };
}

/** Grades a run again from its folder alone, and rewrites its derived files. */
export function grade(dir: string): Promise<Evaluation> {
  return regrade(dir, []);
}

/** The same, with some replays, each named as `SCENE/CASE/SEED`, sure to be in the report, and labels as `ARM=TEXT`. */
export async function regrade(
  dir: string,
  wantedReplays: readonly string[],
  typedLabels: readonly string[] = [],
): Promise<Evaluation> {
  using run = RunFolder.open(dir).claim();
  const known = [...new Set(run.manifest.episodes.map(replayName))];
  const wanted = wantedReplays.map((name) => pickName("replay", name, known));
  const labels = parseLabels(typedLabels, run.manifest.arms);
  await repair(run);
  return await gradeAndReport(run, { replays: wanted, labels });
}
