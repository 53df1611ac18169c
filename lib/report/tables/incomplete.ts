import { isNotRun, type Result } from "../../grade/mod.ts";
import { REFUSES_ALL, WAS_REFUSED } from "../../model/mod.ts";
import { canDifferFromTwin, type RunFolder } from "../../recording/mod.ts";
import { resumeCommand } from "./commands.ts";
import { count } from "./format.ts";

export interface Incomplete {
  /** What the run lacks, and why. */
  readonly note: string;
  /** What carries it on, unless that would not help. */
  readonly command?: string;
}

/** Why a resume would not help, if refusals are why every episode with no score has none. */
export function refusedNote(results: readonly Result[], stopped: string | undefined): string | undefined {
  const reasons = results.filter(({ success }) => success === null).map((one) => isNotRun(one) ? stopped : one.message);
  const isRefusal = (reason?: string | null): boolean =>
    [WAS_REFUSED, REFUSES_ALL].some((words) => reason?.includes(words));
  if (reasons.length === 0 || !reasons.every(isRefusal)) return undefined;
  return "The requests were refused, and will be again unless the server changes";
}

/** What the command that carries a capped run on may spend. */
export function capNote(stopped: string | undefined): string | undefined {
  return stopped?.startsWith("the cap of")
    ? "A resume has the same allowance again, unless you give it another."
    : undefined;
}

/** A run that stops does not go on to set its episodes beside the twin and the baselines. */
function twinNote(run: RunFolder, results: readonly Result[]): string | undefined {
  const { length } = results.filter((result) =>
    result.success !== null && canDifferFromTwin(run.arm(result.arm)) && !run.episode(result).hasShadows
  );
  if (length === 0) return undefined;
  return `The twin's answers are missing from ${count(length, "scored episode")}, ` +
    "as they are worked out after the driving, and the run stopped first.";
}

/** Undefined for a complete run. */
export function incompleteOf(run: RunFolder, results: readonly Result[]): Incomplete | undefined {
  const { stopped } = run.manifest;
  const unscored = results.filter(({ success }) => success === null);
  if (unscored.length === 0) return undefined;
  const failed = unscored.filter((result) => !isNotRun(result));
  let why = "It was cut short, or lacks a shard.";
  if (stopped !== undefined) why = `It was stopped: ${stopped}.`;
  else if (failed.length > 0) why = `The first error: ${failed[0].message}.`;
  const refusal = refusedNote(results, stopped);
  const sentences = [
    `This run is incomplete: ${unscored.length} of ${count(results.length, "episode")} have no score.`,
    why,
    twinNote(run, results),
    capNote(stopped),
    refusal ?? "To carry it on, run:",
  ];
  // The whole path, since a page is read far from where its run was started.
  return { note: sentences.filter(Boolean).join(" "), command: refusal ? undefined : resumeCommand(run.path) };
}
