import { Command } from "@commander-js/extra-typings";
import { grade } from "../evaluate/mod.ts";
import { show } from "./show.ts";

export const gradeCommand = new Command("grade")
  .description("Rebuild every result from the run folder alone")
  .argument("<run>", "a run folder")
  .option("--json", "print the summary as JSON")
  .action(async (run, { json }) => show(await grade(run), json));
