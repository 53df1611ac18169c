import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { addBaselines, collectList } from "../evaluate/mod.ts";
import { withProgress } from "./progress.ts";
import { jsonOption, show, verboseOption } from "./show.ts";

export function baselinesCommand(): CommandUnknownOpts {
  return new Command("baselines")
    .description("Add the baselines and twins that a run lacks")
    .argument("<run>", "a run folder")
    .option("--agent <file>", "where an agent's file is now, or the run's copy if you trust it", collectList)
    .option("--task <file>", "where the file of the run's task is now", collectList)
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (run, flags) =>
      show(
        await withProgress((hooks) => addBaselines(run, { agents: flags.agent, tasks: flags.task, ...hooks })),
        flags,
      )
    );
}
