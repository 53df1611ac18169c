import { Command, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { evaluate, type EvaluateOptions, FLAG_GROUPS, forecast, loadTaskFiles } from "../evaluate/mod.ts";
import { measureNamesOf } from "../grade/mod.ts";
import { divertLogs } from "../input/mod.ts";
import { MAX_SPEED } from "../live/mod.ts";
import { RunFolder } from "../recording/mod.ts";
import { linkKindOf } from "../world/settings/mod.ts";
import { checkBounds, readBounds, withBoundFlags } from "./bounds.ts";
import { showEstimate } from "./dry_run.ts";
import { numberFrom } from "./flags.ts";
import { keepInShortHelp } from "./help.ts";
import { addOptionFlags } from "./option_flags.ts";
import { checkPicturePaths, savePictures, withPictureFlags } from "./pictures.ts";
import { withProgress } from "./progress.ts";
import { jsonOption, show, verboseOption } from "./show.ts";
import { setActivity } from "./watchdog.ts";

const COMMON_FLAGS = [
  "--agent",
  "--model",
  "--set",
  "--suite",
  "--scene",
  "--case",
  "--sample",
  "--seeds",
  "--api",
  "--base-url",
  "--api-key-env",
  "--max-cost",
  "--dry-run",
  "--out",
  "--resume",
  "--render",
];

const EXAMPLES = `
Examples:
  naveval eval    # baselines and scripted twins: no model, no key
  naveval eval --agent ./my_agent.ts --suite homes --sample 12
  naveval eval --agent typesafe_drive --api chat --base-url URL --model NAME`;

function drivesRobot({ ros, lcm, dimsim, resume, out }: EvaluateOptions): boolean {
  const stored = resume && out !== undefined ? RunFolder.open(out).manifest.options : undefined;
  return Boolean(ros ?? lcm ?? dimsim ?? (stored && linkKindOf(stored)));
}

async function measuresOf({ tasks = [], resume, out }: EvaluateOptions): Promise<string[]> {
  if (resume && out !== undefined) return measureNamesOf(RunFolder.open(out).manifest);
  return measureNamesOf({ tasks: (await loadTaskFiles([tasks].flat())).entries });
}

export function evalCommand(): CommandUnknownOpts {
  const base = new Command("eval").description(
    "Run agents and the baselines, grade them and write a report. The arms that you ask for drive first, and then " +
      "their twins and the baselines. With no --agent, at most six baselines and scripted twins run for each task, and " +
      "no model is called. A run holds up to 500 requested arms and 1,000,000 episodes",
  );
  const readOptions = addOptionFlags(base, ["selection", "conditions", "execution", "server", "link", "output"]);

  const command = withPictureFlags(
    withBoundFlags(
      base.optionsGroup(FLAG_GROUPS.execution)
        .option(
          "--dry-run",
          "estimate the cost, and run nothing. It also counts episodes, calls, tokens and disk space",
        )
        .optionsGroup(FLAG_GROUPS.output),
    )
      .addOption(verboseOption())
      .addOption(jsonOption())
      .option("--render", "serve a live page on 127.0.0.1, and print its address")
      .addOption(
        new Option(
          "--speed <x>",
          `serve the live page at this speed, from 0.01 to ${MAX_SPEED} (default: 1, real time)`,
        )
          .argParser(numberFrom(0.01, MAX_SPEED)).implies({ render: true }),
      ),
  );

  keepInShortHelp(command, COMMON_FLAGS);
  return command.addHelpText("after", EXAMPLES).action(async (flags) => {
    const onListen = (url: string): void => console.error(`Live view: ${url}`);
    const onPause = (isPaused: boolean): void => {
      console.error(isPaused ? "Paused from the live page: press Resume there to go on" : "Resumed");
      setActivity(isPaused ? null : "Driving");
    };
    const options = { ...readOptions(), render: flags.render && { speed: flags.speed, onListen, onPause } };
    const { json, dryRun } = flags;
    checkPicturePaths(flags);
    if (json) divertLogs();
    const bounds = await readBounds(flags, () => measuresOf(options));
    if (dryRun) {
      const { arms } = await withProgress((hooks) => forecast({ ...options, ...hooks }), { stopsCleanly: false });
      return showEstimate(arms, json);
    }
    const evaluation = await withProgress((hooks) => evaluate({ ...options, ...hooks }), {
      drivesRobot: drivesRobot(options),
    });
    show(evaluation, flags);
    await savePictures(evaluation, flags);
    checkBounds(evaluation, bounds);
  });
}
