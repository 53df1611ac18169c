import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { badInput, pickName, quote } from "../input/mod.ts";
import { byScene, episodePath, linesText, RunFolder } from "../recording/mod.ts";
import { count, shortPath, trainingRows } from "../report/mod.ts";
import { tagsOf } from "../scene/mod.ts";
import { EXIT } from "./exit.ts";
import { saveFile } from "./save.ts";

/** Where the nearest part of a path that exists really is, through any links. */
function realAncestor(path: string): string {
  return existsSync(path) || dirname(path) === path ? Deno.realPathSync(path) : realAncestor(dirname(path));
}

function checkFree(run: RunFolder, path: string): void {
  const isInRun = `${realAncestor(path)}${sep}`.startsWith(`${Deno.realPathSync(run.path)}${sep}`);
  if (!isInRun && !existsSync(path)) return;
  const reason = isInRun ? "it is inside the run" : "it exists";
  throw badInput(new RangeError(`Cannot write ${quote(path)} as ${reason}: choose another --out`));
}

async function exportMcap(run: RunFolder, out: string): Promise<void> {
  const files = byScene(run.manifest.episodes).flat().map((key) => ({
    key,
    path: join(out, `${episodePath(key)}.mcap`),
  }));
  for (const { path } of files) checkFree(run, path);
  const { episodeMcap } = await import("../report/exports/mcap/mod.ts");
  let written = 0;
  for (const { key, path } of files) {
    const recording = run.episode(key).readRecording();
    if (!recording) continue;
    saveFile(path, await episodeMcap(run, key, recording), { isAtomic: true });
    written++;
  }
  const missing = files.length - written;
  console.log(
    `Wrote ${count(written, "MCAP file")} to ${shortPath(out)}; ${count(missing, "episode")} had no recording`,
  );
  if (missing > 0) Deno.exitCode = EXIT.incomplete;
}

function exportJsonl(run: RunFolder, out: string, includesHeldOut: boolean): void {
  const path = /\.jsonl$/i.test(out) ? out : join(out, "requests.jsonl");
  const asking = byScene(run.manifest.episodes).flat().filter((key) =>
    run.arm(key.arm).isRequested && run.episode(key).hasAttempts
  );
  const episodes = asking.filter((key) =>
    includesHeldOut || !tagsOf(run.sceneOf(key), run.testCase(key)).includes("held_out")
  );
  if (episodes.length === 0) {
    const problem = asking.length === 0
      ? "it has no recorded requests"
      : "all its cases are held_out: add --held-out to take them";
    throw badInput(new RangeError(`Cannot export ${quote(shortPath(run.path))} as ${problem}`));
  }
  checkFree(run, path);
  let written = 0;
  function* lines(): Generator<string> {
    for (const key of episodes) {
      const recording = run.episode(key).readRecording();
      const rows = recording ? trainingRows(run, key, recording) : [];
      written += rows.length;
      yield linesText(rows);
    }
  }
  saveFile(path, lines());
  const leftOut = asking.length - episodes.length;
  const note = leftOut > 0 ? `; left out ${count(leftOut, "held_out episode")}, which --held-out adds` : "";
  console.log(`Wrote ${count(written, "request")} to ${shortPath(path)}${note}`);
}

export const exportCommand = new Command("export")
  .description("Write a run's episodes as MCAP files for Foxglove, or its requests and answers as a training set")
  .argument("<run>", "a run folder")
  .requiredOption("--out <path>", "the folder to write to, or a .jsonl file; nothing is overwritten")
  .option("--format <name>", "mcap, or jsonl for each request with the model's and the twin's answers", "mcap")
  .option("--held-out", "with jsonl, also write the cases tagged held_out")
  .action(async (dir, { out, format, heldOut = false }) => {
    const isMcap = pickName("format", format, ["mcap", "jsonl"]) === "mcap";
    const run = RunFolder.open(dir);
    await (isMcap ? exportMcap(run, out) : exportJsonl(run, out, heldOut));
  });
