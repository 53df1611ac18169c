import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { compareRuns, DEFAULT_MARGIN, openGraded } from "../grade/mod.ts";
import { comparisonTables, markdownText, printedNames, terminalText } from "../report/mod.ts";
import { EXIT } from "./exit.ts";
import { numberFrom } from "./flags.ts";
import { saveFile } from "./save.ts";

const EXITS = { pass: EXIT.complete, drop: EXIT.notMet, incomplete: EXIT.incomplete };

export function compareCommand(): CommandUnknownOpts {
  return new Command("compare")
    .description("Compare two runs case by case, and exit with 4 if a requested arm is worse on success or SPL")
    .argument("<old>", "the run to compare with")
    .argument("<new>", "the run to judge")
    .option(
      "--margin <x>",
      "the least difference in success or SPL that matters, from 0 to 1",
      numberFrom(0, 1),
      DEFAULT_MARGIN,
    )
    .option("--json", "print the comparison as JSON")
    .option("--markdown <file>", "also write it as Markdown")
    .action((oldDir, newDir, { json, markdown, margin }) => {
      const [old, next] = [openGraded(oldDir), openGraded(newDir)];
      const comparison = compareRuns(old, next, margin);
      const tables = comparisonTables(comparison, printedNames([...old.manifest.arms, ...next.manifest.arms]));
      if (markdown !== undefined) saveFile(markdown, markdownText("naveval comparison", tables));
      console.log(json ? JSON.stringify(comparison) : terminalText(tables));
      Deno.exitCode = EXITS[comparison.verdict];
    });
}
