import { existsSync } from "node:fs";
import { z } from "zod";
import { parseJson, quote, readText, sha256, validate } from "../input/mod.ts";
import { comparableHash } from "../recording/mod.ts";
import { roundForOutput } from "./rounding.ts";
import type { GradedRun } from "./run.ts";
import { present } from "./statistics/descriptive.ts";
import { summarize } from "./summary.ts";

const estimate = z.object({ mean: z.number(), low: z.number().nullable(), high: z.number().nullable() }).nullable();

/**
 * The file that `history` keeps has a line of JSON for each arm and model version of each run, oldest first. Adding a
 * run again replaces its lines.
 * @reference History file
 */
const entrySchema = z.object({
  /** When the run began, which also names it. */
  createdAt: z.iso.datetime(),
  /** The revision that the run recorded, or null. */
  gitRevision: z.string().nullable(),
  /** A hash of the scenes, cases, robots, camera and task files. Scores compare only where it is the same. */
  casesHash: z.string(),
  /** The arm's name. */
  arm: z.string(),
  /** The version that answered. */
  model: z.string().nullable(),
  /** Episodes in the plan. */
  planned: z.int().min(0),
  /** Episodes with a score. */
  scored: z.int().min(0),
  /** The rate, as `{mean, low, high}`; null if nothing was scored. */
  success: estimate,
  /** The same for SPL. */
  spl: estimate,
  /** What its calls cost; null if that is unknown. */
  costUsd: z.number().nullable(),
});

/** One arm and model version in one run. */
export type HistoryEntry = z.infer<typeof entrySchema>;

/** Empty where there is no file yet. */
export function readHistory(file: string): HistoryEntry[] {
  return (existsSync(file) ? readText(file) : "").split("\n").flatMap((line, i) =>
    line.trim() ? [validate(entrySchema, parseJson(line, file), `read line ${i + 1} of ${quote(file)}`)] : []
  );
}

function entriesOf(
  { manifest: { createdAt, gitRevision, scenes, arms, options, tasks = [] }, results }: GradedRun,
): HistoryEntry[] {
  const cases = scenes.map((entry) => [comparableHash(entry), entry.cases]);
  const taskHashes = tasks.map(({ name, sourceHash }) => `${name} ${sourceHash}`).sort();
  const conditions = [...[options.robots, options.camera].filter(Boolean), ...taskHashes];
  const casesHash = sha256(JSON.stringify(conditions.length > 0 ? [cases, ...conditions] : cases)).slice(0, 8);
  return arms.flatMap((arm) => {
    const own = results.filter((result) => result.arm === arm.name);
    const versions = [...new Set(present(own.map(({ model }) => model)))];
    // An episode that got no answer belongs to the arm's version, where there is only one.
    const byVersion = Map.groupBy(own, ({ model }) => versions.length === 1 ? versions[0] : model);
    return [...byVersion].map(([model, answered]) => {
      const [{ planned, scored, success, spl, costUsd }] =
        summarize([arm], answered.map((result) => ({ result }))).arms;
      return roundForOutput({
        createdAt,
        gitRevision,
        casesHash,
        arm: arm.name,
        model,
        planned,
        scored,
        success,
        spl,
        costUsd,
      });
    });
  });
}

/**
 * `history` keeps a line for each arm and model version of each run, oldest first. Adding a run again, as after a
 * resume, replaces its lines. Scores are comparable only between lines with the same hash of cases, which covers the
 * robot.
 *
 * @reference Analysis
 */
export function withRun(history: readonly HistoryEntry[], run: GradedRun): HistoryEntry[] {
  return [...history.filter(({ createdAt }) => createdAt !== run.manifest.createdAt), ...entriesOf(run)]
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}
