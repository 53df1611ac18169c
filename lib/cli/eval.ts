import { Command } from "@commander-js/extra-typings";
import { PRESETS } from "../agent/mod.ts";
import type { ImageForm } from "../model/mod.ts";
import { evaluate, type Evaluation } from "../evaluate/mod.ts";
import { EXIT } from "./exit.ts";
import { keyValue, numberFrom, numberOr, repeated, shard, timedText, wholeFrom } from "./flags.ts";
import { withProgress } from "./progress.ts";
import { divertLogs, show } from "./show.ts";

function checkSuccess({ summary }: Evaluation, leastRate: number): void {
  const short = summary.arms.filter(({ isRequested, success }) => isRequested && success!.mean < leastRate - 1e-9);
  for (const { name, success } of short) {
    console.error(`${name} has a success rate of ${success!.mean.toFixed(3)}, below --min-success ${leastRate}`);
  }
  if (short.length > 0) Deno.exitCode = EXIT.notMet;
}

export const evalCommand = new Command("eval")
  .description("Run agents, add the baselines, grade and report. With no --agent: baselines and twins, at no cost")
  .optionsGroup("What to run (repeat a flag for more):")
  .option("--agent <name|file>", "an agent from `list`, or your own file", repeated)
  .option("--model <name>", "the model to ask; `scripted` runs the agent's twin", repeated)
  .option("--set <key=value>", "an agent's option; several values make several arms", keyValue)
  .option("--suite <name|file>", "a suite from `list`, or your own file (default: apartment)", repeated)
  .option("--scene <file>", "a scene file with cases", repeated)
  .option("--case <id>", "only this case, as CASE or SCENE/CASE", repeated)
  .option("--tag <tag>", "only cases with one of these tags", repeated)
  .optionsGroup("How much:")
  .option("--limit <n>", "only the first n cases", wholeFrom(1))
  .option("--seeds <n>", "seeds 0 to n-1 (default: 1)", wholeFrom(1))
  .option("--seed <s>", "one seed", wholeFrom(0))
  .option("--shard <i/n>", "one of n even parts, from 1; `merge` joins them", shard)
  .option("--no-baselines", "leave out the baselines and twins")
  .optionsGroup("The model:")
  .option("--base-url <url>", "a /v1/systemone server other than TypeSafe's")
  .option("--api-key-env <name>", "the environment variable that holds its key")
  .option("--image-form <form>", "assets, images or data-urls (default: assets for hosted Jev, else images)")
  .option(
    "--latency <s|measured>",
    "simulated seconds that each answer takes (default: the world waits)",
    numberOr("measured"),
  )
  .option("--instruction <text>", `a sentence for the model, or one of ${Object.keys(PRESETS).join(", ")}`)
  .option("--instruction-at <s=text>", "changes the instruction at a time in each episode; repeatable", timedText)
  .option("--concurrency <n>", "episodes waiting on a model at once (default: 8)", wholeFrom(1))
  .option("--timeout <s>", "seconds for one attempt at a call (default: 20)", numberFrom(0.001))
  .option("--agent-timeout <s>", "seconds that an agent's own promise may take (default: 10)", numberFrom(0.001))
  .optionsGroup("Output:")
  .option("--out <dir>", "a new or empty folder (default: runs/<time>)")
  .option("--no-trace", "write no request and response files; refused with a real model")
  .option("--min-success <rate>", "exit 4 if a requested arm's success is below this", numberFrom(0, 1))
  .option("--json", "print the summary as JSON")
  .action(
    async (
      {
        agent,
        model,
        suite,
        scene,
        case: cases,
        tag,
        timeout,
        agentTimeout,
        instructionAt,
        imageForm,
        minSuccess,
        json,
        ...rest
      },
    ) => {
      if (json) divertLogs();
      const named = {
        agents: agent,
        models: model,
        suites: suite,
        scenes: scene,
        cases,
        tags: tag,
        instructionsAt: instructionAt,
        imageForm: imageForm as ImageForm,
      };
      const evaluation = await withProgress((hooks) =>
        evaluate({ ...rest, ...named, timeoutS: timeout, agentTimeoutS: agentTimeout, ...hooks })
      );
      show(evaluation, json);
      if (minSuccess !== undefined && Deno.exitCode === EXIT.complete) checkSuccess(evaluation, minSuccess);
    },
  );
