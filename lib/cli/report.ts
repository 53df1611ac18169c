import { Command, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { join } from "node:path";
import { collectList, type Evaluation, regrade } from "../evaluate/mod.ts";
import { refuse } from "../input/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { parseLabels, shortPath } from "../report/mod.ts";
import { checkPicturePaths, savePictures, withPictureFlags } from "./pictures.ts";
import { saveFile } from "./save.ts";
import { jsonOption, labelOption, show, verboseOption } from "./show.ts";

async function saveCharts(evaluation: Evaluation, folder: string, typedLabels: readonly string[]): Promise<void> {
  const { chartFiles } = await import("../report/pictures/chart_files.ts");
  const run = RunFolder.open(evaluation.dir);
  const files = chartFiles(run, evaluation, parseLabels(typedLabels, run.manifest.arms));
  if (files.size === 0) {
    console.error("Saved no chart, as the run has none: they come from several values of a setting, and from explain");
  }
  for (const [name, svg] of files) {
    saveFile(join(folder, name), svg);
    console.error(`Saved ${join(folder, name)}`);
  }
}

export function reportCommand(): CommandUnknownOpts {
  const command = new Command("report")
    .description(
      "Grade a run again from its folder, and rewrite its results and report.html; or rank runs on a static site. " +
        "Called as `grade`, or with --verbose or --json, it also prints the tables, and exits with 3 if the run is incomplete",
    )
    .argument("<run...>", "a run folder, or with --out several")
    .addOption(
      new Option("--out <dir>", "write a leaderboard of the runs, with their replays, to this folder")
        .conflicts(["replay", "charts", "saveGif", "saveFrame", "pictureCase", "verbose", "json"]),
    )
    .option(
      "--replay <scene/case/seed>",
      "put this replay in the page, however large the run; can be repeated",
      collectList,
    )
    .option("--charts <dir>", "write the charts of sweeps and of explain to this folder, as SVG files")
    .addOption(labelOption())
    .addOption(verboseOption())
    .addOption(jsonOption());

  return withPictureFlags(command).action(async (runs, flags) => {
    if (flags.out !== undefined) {
      const { writeSite } = await import("../evaluate/site.ts");
      return console.log(`Site: ${await writeSite(runs, flags.out, flags.label)}`);
    }
    if (runs.length > 1) {
      refuse("report on several runs", "they need --out, a folder for their site: got none", TypeError);
    }
    checkPicturePaths(flags);
    const evaluation = await regrade(runs[0], flags.replay ?? [], flags.label);
    if (flags.charts !== undefined) await saveCharts(evaluation, flags.charts, flags.label ?? []);
    await savePictures(evaluation, flags, flags.label);
    const isCalledGrade = command.parent?.args[0] === "grade";
    if (isCalledGrade || flags.verbose || flags.json) show(evaluation, flags);
    else console.log(`Report: ${shortPath(join(evaluation.dir, "report.html"))}`);
  });
}
