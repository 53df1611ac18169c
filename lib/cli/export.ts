import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { pickName, quote, refuse } from "../input/mod.ts";
import { type Readout, READOUTS } from "../model/mod.ts";
import { byScene, episodePath, linesText, RunFolder } from "../recording/mod.ts";
import {
  Balance,
  chatRows,
  count,
  examplesOf,
  inheritedTwinNotes,
  requestRows,
  shortPath,
  splitOf,
  terminalText,
} from "../report/mod.ts";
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
  refuse(`write ${quote(path)}`, `${reason}: choose another --out`);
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

interface TrainingOptions {
  readonly isChat: boolean;
  readonly includesHeldOut: boolean;
  readonly readout?: Readout;
}

function exportTrainingSet(run: RunFolder, out: string, { isChat, includesHeldOut, readout }: TrainingOptions): void {
  const path = /\.jsonl$/i.test(out) ? out : join(out, isChat ? "chat.jsonl" : "requests.jsonl");
  const asking = byScene(run.manifest.episodes).flat().filter((key) =>
    run.arm(key.arm).isRequested && run.episode(key).hasAttempts
  );
  const episodes = asking.filter((key) => includesHeldOut || splitOf(run, key) === "train");
  const action = `export ${quote(shortPath(run.path))}`;
  if (asking.length === 0) refuse(action, "it has no recorded requests");
  if (episodes.length === 0) refuse(action, "all its cases are held_out: add --held-out to take them");
  checkFree(run, path);
  const balance = new Balance();
  const written = { train: 0, test: 0 };
  let unanswered = 0;
  function* lines(): Generator<string> {
    for (const key of episodes) {
      for (const example of examplesOf(run, key)) {
        const rows = isChat ? chatRows(run, example, readout) : requestRows(run, example);
        written[splitOf(run, key)] += rows.length;
        if (rows.length > 0) balance.add(example);
        else if (isChat) unanswered++;
        yield linesText(rows);
      }
    }
    if (unanswered > 0 && written.train + written.test === 0) {
      refuse(action, "no twin gives its requests a right answer: --format jsonl has the model's own replies");
    }
  }
  saveFile(path, lines());
  const heldOut = asking.length - episodes.length;
  const facts = [
    `Wrote ${count(written.train + written.test, isChat ? "example" : "request")} to ${shortPath(path)}`,
    written.test > 0 && `split is train in ${written.train} and test in ${written.test}`,
    heldOut > 0 && `left out ${count(heldOut, "held_out episode")}, which --held-out adds`,
    unanswered > 0 && `left out ${count(unanswered, "request")} with no right answer`,
  ];
  console.log(facts.filter(Boolean).join("; "));
  const arms = [...new Set(episodes.map(({ arm }) => run.arm(arm)))];
  const notes = inheritedTwinNotes(arms).map((note) => `Warning: ${note}`);
  for (const table of balance.tables()) {
    console.log(`\n${terminalText([{ ...table, notes: [...table.notes!, ...notes] }])}`);
  }
}

export const exportCommand = new Command("export")
  .description("Write a run's episodes as MCAP files for Foxglove, or its requests and answers as a training set")
  .argument("<run>", "a run folder")
  .requiredOption("--out <path>", "the folder to write to, or a .jsonl file; nothing is overwritten")
  .option(
    "--format <name>",
    "mcap; jsonl for each request with its answers; or chat for a trainer, as messages that end in the right reply",
    "mcap",
  )
  .option("--held-out", "with jsonl or chat, also write the cases tagged held_out, whose split is test")
  .option(
    "--readout <name>",
    "with chat, json or logprobs: how the model will be asked (default: as in the run, or json)",
  )
  .action(async (dir, { out, heldOut = false, ...typed }) => {
    const format = pickName("format", typed.format, ["mcap", "jsonl", "chat"]);
    const readout = typed.readout === undefined ? undefined : pickName("readout", typed.readout, READOUTS);
    if (readout && format !== "chat") refuse("use --readout", "it needs --format chat");
    const run = RunFolder.open(dir);
    if (format === "mcap") await exportMcap(run, out);
    else exportTrainingSet(run, out, { isChat: format === "chat", includesHeldOut: heldOut, readout });
  });
