import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { pickName, quote, refuse } from "../input/mod.ts";
import { countPictures, type Readout, READOUTS } from "../model/mod.ts";
import { byScene, episodePath, linesText, RunFolder } from "../recording/mod.ts";
import {
  Balance,
  chatRows,
  completionRows,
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

const TRAINING_FORMATS = {
  jsonl: { file: "requests.jsonl", row: "request", rowsOf: requestRows },
  chat: { file: "chat.jsonl", row: "example", rowsOf: chatRows },
  completion: { file: "completion.jsonl", row: "example", rowsOf: completionRows },
};

interface TrainingOptions {
  readonly format: keyof typeof TRAINING_FORMATS;
  readonly includesHeldOut: boolean;
  readonly readout?: Readout;
}

function exportTrainingSet(run: RunFolder, out: string, { format, includesHeldOut, readout }: TrainingOptions): void {
  const { file, row, rowsOf } = TRAINING_FORMATS[format];
  const path = /\.jsonl$/i.test(out) ? out : join(out, file);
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
        if (format === "completion" && example.request && countPictures(example.request) > 0) {
          refuse(action, `a completion is text, and ${quote(key.arm)} sends pictures: use --format chat or jsonl`);
        }
        const rows = rowsOf(run, example, readout);
        written[splitOf(run, key)] += rows.length;
        if (rows.length > 0) balance.add(example);
        else if (format !== "jsonl") unanswered++;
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
    `Wrote ${count(written.train + written.test, row)} to ${shortPath(path)}`,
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

export function exportCommand(): CommandUnknownOpts {
  return new Command("export")
    .description("Write a run's episodes as MCAP files for Foxglove, or its requests and answers as a training set")
    .argument("<run>", "a run folder")
    .requiredOption("--out <path>", "the folder to write to, or a .jsonl file; nothing is overwritten")
    .option(
      "--format <name>",
      "mcap; jsonl for each request with its answers; chat for messages that end in the right reply; " +
        "or completion for prompts and right completions, as hf: scores them",
      "mcap",
    )
    .option("--held-out", "in a training set, also write the cases tagged held_out, whose split is test")
    .option(
      "--readout <name>",
      "with chat, json or logprobs: how the model will be asked (default: as in the run, or json)",
    )
    .action(async (dir, { out, heldOut = false, ...typed }) => {
      const format = pickName("format", typed.format, ["mcap", "jsonl", "chat", "completion"]);
      const readout = typed.readout === undefined ? undefined : pickName("readout", typed.readout, READOUTS);
      if (readout && format !== "chat") refuse("use --readout", "it needs --format chat");
      const run = RunFolder.open(dir);
      if (format === "mcap") await exportMcap(run, out);
      else exportTrainingSet(run, out, { format, includesHeldOut: heldOut, readout });
    });
}
