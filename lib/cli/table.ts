import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { resolve } from "node:path";
import { collectList } from "../evaluate/mod.ts";
import { openGraded } from "../grade/mod.ts";
import { pickName } from "../input/mod.ts";
import { paperTable, parseLabels, shortPath, TABLE_FORMATS } from "../report/mod.ts";
import { saveFile } from "./save.ts";
import { labelOption } from "./show.ts";

export function tableCommand(): CommandUnknownOpts {
  return new Command("table")
    .description("Print a table for a paper, with one row for each arm of some runs")
    .argument("<run...>", "one or more run folders")
    .option("--by <field>", "split the rows by `tag` or by any field of the results; can be repeated", collectList)
    .addOption(labelOption())
    .option("--format <name>", `one of ${TABLE_FORMATS.join(", ")}`, "md")
    .option("--out <file>", "write the table to this file, in place of printing it")
    .action((dirs, { by, label = [], format, out }) => {
      const chosen = pickName("format", format, TABLE_FORMATS);
      const runs = new Map(dirs.map((dir) => [shortPath(resolve(dir)), openGraded(dir)]));
      const arms = [...runs.values()].flatMap(({ manifest }) => manifest.arms);
      const distinctArms = [...new Map(arms.map((arm) => [arm.name, arm])).values()];
      const text = paperTable(runs, chosen, by, parseLabels(label, distinctArms), console.error);
      if (out === undefined) console.log(text.trimEnd());
      else saveFile(out, text);
    });
}
