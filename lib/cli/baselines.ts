import { Command } from "@commander-js/extra-typings";
import { addBaselines } from "../evaluate/mod.ts";
import { withProgress } from "./progress.ts";
import { show } from "./show.ts";

export const baselinesCommand = new Command("baselines")
  .description("Add the baselines and twins to a finished run, from the run folder alone")
  .argument("<run>", "a run folder")
  .option("--json", "print the summary as JSON")
  .action(async (run, { json }) => show(await withProgress((hooks) => addBaselines(run, hooks)), json));
