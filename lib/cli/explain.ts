import { resolve } from "node:path";
import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { explainRun } from "../evaluate/mod.ts";
import { costlyFindings, explanationText } from "../explain/findings/mod.ts";
import { divertLogs } from "../input/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { oneLine, printedNames, shellWord, shortPath } from "../report/mod.ts";
import { wholeFrom } from "./flags.ts";
import { withProgress } from "./progress.ts";
import { agentFileOption, taskFileOption } from "./run_files.ts";
import { print } from "./show.ts";

export function explainCommand(): CommandUnknownOpts {
  return new Command("explain")
    .description(
      "Find the situations in which a run's model goes wrong, and what each mistake costs, without calling a model",
    )
    .argument("<run>", "a run folder")
    .addOption(agentFileOption())
    .addOption(taskFileOption())
    .option(
      "--workers <n>",
      "how many threads to use, up to 256 (default: one for each core, up to 4)",
      wholeFrom(1, 256),
    )
    .option("--json", "print explain.json in place of the sentences")
    .action(async (run, { json, workers, agent: agents, task: tasks }) => {
      if (json) divertLogs();
      const explanation = await withProgress(
        ({ onProgress }) => explainRun(run, { agents, tasks, workers, onProgress }),
        {
          stopsCleanly: false,
        },
      );
      if (json) return print(JSON.stringify(explanation));
      const [arm] = explanation.arms;
      const [costliest] = costlyFindings(arm);
      const report = `Report${costliest ? ", with an example of each" : ""}: ${shortPath(resolve(run, "report.html"))}`;
      const names = printedNames(RunFolder.open(run).manifest.arms);
      print(`${explanationText(explanation, names)}\n\n${report}`);
      // A twin that answered every question would leave nothing of the model to confirm.
      if (costliest && costliest.questions.length < arm.questions.length) {
        const questions = shellWord(costliest.questions.join(","));
        print(oneLine(`Next, to confirm it on the model: run it again with --twin-answers ${questions}`));
      }
    });
}
