import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { addBaselines } from "../evaluate/mod.ts";
import { withProgress } from "./progress.ts";
import { agentFileOption, taskFileOption } from "./run_files.ts";
import { jsonOption, show, verboseOption } from "./show.ts";

export function baselinesCommand(): CommandUnknownOpts {
  return new Command("baselines")
    .description("Add the baselines and twins that a run lacks")
    .argument("<run>", "a run folder")
    .addOption(agentFileOption())
    .addOption(taskFileOption())
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (run, flags) =>
      show(
        await withProgress((hooks) => addBaselines(run, { agents: flags.agent, tasks: flags.task, ...hooks })),
        flags,
      )
    );
}
