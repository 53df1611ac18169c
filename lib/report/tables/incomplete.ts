import { relative } from "node:path";
import { isNotRun, type Result } from "../../grade/mod.ts";
import { REFUSES_ALL, WAS_REFUSED } from "../../model/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";
import { count } from "./format.ts";

/** A path as the user would type it. */
export function shortPath(path: string): string {
  const near = relative(Deno.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}

/** Why a resume would not help, if refusals are why every episode with no score has none. */
export function refusedNote(results: readonly Result[], stopped: string | undefined): string | undefined {
  const reasons = results.filter(({ success }) => success === null).map((one) => isNotRun(one) ? stopped : one.message);
  const isRefusal = (reason?: string | null): boolean =>
    [WAS_REFUSED, REFUSES_ALL].some((words) => reason?.includes(words));
  if (reasons.length === 0 || !reasons.every(isRefusal)) return undefined;
  return "The requests were refused, and will be again unless the server changes";
}

/** What a run lacks, why, and how to carry it on; undefined for a complete one. */
export function incompleteNote(
  { path, manifest: { stopped } }: RunFolder,
  results: readonly Result[],
): string | undefined {
  const unscored = results.filter(({ success }) => success === null);
  if (unscored.length === 0) return undefined;
  const failed = unscored.filter((result) => !isNotRun(result));
  let why = "It was cut short, or lacks a shard.";
  if (stopped !== undefined) why = `It was stopped: ${stopped}.`;
  else if (failed.length > 0) why = `The first error: ${failed[0].message}.`;
  return `This run is incomplete: ${unscored.length} of ${count(results.length, "episode")} have no score. ${why} ` +
    (refusedNote(results, stopped) ?? `To carry it on, run eval --resume --out ${JSON.stringify(shortPath(path))}`);
}
