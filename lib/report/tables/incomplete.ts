import { relative } from "node:path";
import { isNotRun, type Result } from "../../grade/mod.ts";
import type { RunFolder } from "../../recording/mod.ts";
import { count } from "./format.ts";

/** A path as the user would type it. */
export function shortPath(path: string): string {
  const near = relative(Deno.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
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
    `To carry it on, run eval --resume --out ${JSON.stringify(shortPath(path))}`;
}
