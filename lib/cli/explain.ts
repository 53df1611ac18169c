import { resolve } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { explainRun } from "../evaluate/mod.ts";
import { explanationText } from "../explain/findings/mod.ts";
import { divertLogs } from "../input/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { inheritedTwinNotes, oneLine, shortPath } from "../report/mod.ts";
import { withProgress } from "./progress.ts";
import { print, shellWord } from "./show.ts";

export const explainCommand = new Command("explain")
  .description("Find the situations in which a run's model goes wrong, and what each mistake costs. No model is called")
  .argument("<run>", "a run folder")
  .option("--json", "print explain.json in place of the sentences")
  .action(async (run, { json }) => {
    if (json) divertLogs();
    const explanation = await withProgress(({ onProgress }) => explainRun(run, { onProgress }), {
      stopsCleanly: false,
    });
    const explained = RunFolder.open(run).manifest.arms.filter(({ name }) =>
      explanation.arms.some((arm) => arm.name === name)
    );
    for (const note of inheritedTwinNotes(explained)) console.warn(oneLine(`Warning: ${note}`));
    if (json) return print(JSON.stringify(explanation));
    const [{ questions, findings: [costliest] }] = explanation.arms;
    print(
      `${explanationText(explanation)}\n\nReport, with an example of each: ${shortPath(resolve(run, "report.html"))}`,
    );
    if (costliest && questions.length > 1) {
      print(
        oneLine(`Next, to confirm it on the model: run it again with --twin-answers ${shellWord(costliest.question)}`),
      );
    }
  });
