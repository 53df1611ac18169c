import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { openGraded, readHistory, withRun } from "../grade/mod.ts";
import { linesText } from "../recording/mod.ts";
import { historyTable, labelled, markdownText, printedNames, terminalText } from "../report/mod.ts";
import { saveFile } from "./save.ts";

export function historyCommand(): CommandUnknownOpts {
  return new Command("history")
    .description("Add a run's success, SPL and cost to a file that tracks them over time")
    .argument("<run>", "a run folder")
    .requiredOption("--file <file>", "the history, as JSON lines; made if it is absent")
    .option("--markdown <file>", "also write the table as Markdown")
    .action((dir, { file, markdown }) => {
      const run = openGraded(dir);
      const history = withRun(readHistory(file), run);
      const tables = [labelled(historyTable(history), printedNames(run.manifest.arms))];
      saveFile(file, linesText(history), { isAtomic: true });
      if (markdown !== undefined) saveFile(markdown, markdownText("naveval history", tables));
      console.log(terminalText(tables));
    });
}
