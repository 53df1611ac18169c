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
import { addOptionFlags } from "./option_flags.ts";
import { checkPicturePaths, savePictures, withPictureFlags } from "./pictures.ts";
import { withProgress } from "./progress.ts";
import { jsonOption, show, verboseOption } from "./show.ts";
import { setActivity } from "./watchdog.ts";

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
    "Run agents and the baselines, then grade them and write a report. With no --agent, no model is called",
  );
  const readOptions = addOptionFlags(base, ["selection", "conditions", "execution", "server", "link", "output"]);

  const command = withPictureFlags(
    withBoundFlags(
      base.optionsGroup(FLAG_GROUPS.execution)
        .option("--dry-run", "estimate the episodes, calls, tokens, cost and disk space, without running anything")
        .optionsGroup(FLAG_GROUPS.output),
    )
      .addOption(verboseOption())
      .addOption(jsonOption())
      .option("--render", "serve a live page on 127.0.0.1, and print its address")
      .addOption(
        new Option("--speed <x>", "the live page's playback speed; 1 is real time (default: 1)")
          .argParser(numberFrom(0.01, MAX_SPEED)).implies({ render: true }),
      ),
  );

  return command.action(async (flags) => {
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
      return showEstimate(arms.map(({ estimate }) => estimate), json);
    }
    const evaluation = await withProgress((hooks) => evaluate({ ...options, ...hooks }), {
      drivesRobot: drivesRobot(options),
    });
    show(evaluation, flags);
    await savePictures(evaluation, flags);
    checkBounds(evaluation, bounds);
  });
}
