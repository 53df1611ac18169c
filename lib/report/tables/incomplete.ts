import { relative } from "node:path";
import { isNotRun, type Result } from "../../grade/mod.ts";
import { WAS_REFUSED } from "../../model/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";
import { count } from "./format.ts";

/** A path as the user would type it. */
export function shortPath(path: string): string {
  const near = relative(Deno.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}

/** Why a resume would not help, if every episode with no score had its request refused. */
export function refusedNote(results: readonly Result[]): string | undefined {
  const unscored = results.filter(({ success }) => success === null);
  const areAllRefused = unscored.length > 0 && unscored.every(({ message }) => message?.includes(WAS_REFUSED));
  return areAllRefused ? "Their requests were refused, and will be again unless the server changes" : undefined;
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
    (refusedNote(results) ?? `To carry it on, run eval --resume --out ${JSON.stringify(shortPath(path))}`);
}
