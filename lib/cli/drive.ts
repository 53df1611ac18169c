import { Command, type CommandUnknownOpts, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { importDrives } from "../evaluate/mod.ts";
import { Path } from "../geometry/mod.ts";
import { HEADINGS, placeText, type RecordedDrive, type Where } from "../importers/mod.ts";
import { positionOf, type Recording } from "../recording/mod.ts";
import { count, oneLine } from "../report/mod.ts";
import { SCENE_LIMITS } from "../scene/mod.ts";
import { numberFrom, numberList } from "./flags.ts";
import { keepInShortHelp } from "./help.ts";
import { withProgress } from "./progress.ts";
import { jsonOption, print, show, verboseOption } from "./show.ts";

function readingText({ file, origin, originCount, samples }: RecordedDrive, { steps }: Recording): string {
  const lengthM = new Path(steps.map(positionOf)).lengthM;
  const [from, to] = [samples[0], samples.at(-1)!].map(placeText);
  const extent = `${steps.at(-1)!.timeS.toFixed(1)} s and ${lengthM.toFixed(1)} m, from ${from} to ${to}`;
  return oneLine(`Read ${file}: ${count(originCount ?? samples.length, "pose")} from ${origin}; ${extent}`);
}

function parseWhere(text: string): Where {
  const [, column, value] = text.match(/^([^=]+)=(.+)$/s) ?? [];
  if (!column) throw new InvalidArgumentError("It must be COLUMN=VALUE, such as robot=r1.");
  return { column: column.trim(), value: value.trim() };
}

function importCommand(): CommandUnknownOpts {
  const command = new Command("import")
    .description("Grade drives from ROS bags or CSV files, beside the baselines simulated from the same start")
    .argument("<file...>", "a ROS 2 bag (its folder, .mcap or .db3), a ROS 1 .bag, or a CSV or TUM file of poses")
    .requiredOption("--scene <file>", "the scene or map that they were driven in")
    .requiredOption("--out <dir>", "a new or empty folder for the run")
    .addOption(
      new Option("--case <id>", "the scene's case that they attempted").conflicts(["goal", "arrival", "timeLimit"]),
    )
    .addOption(new Option("--task <file>", "with --case, the file of its task, if that is your own").conflicts("goal"))
    .option("--goal <x,y>", "in place of --case, the point that they were heading for", numberList(2))
    .option(
      "--arrival <m>",
      "with --goal, how near counts as arriving, from 0.001 to 100 m",
      numberFrom(0.001, 100),
      0.5,
    )
    .option(
      "--time-limit <s>",
      `with --goal, the time allowed, up to ${SCENE_LIMITS.timeLimitS} s (default: by the route's length)`,
      numberFrom(0.1, SCENE_LIMITS.timeLimitS),
    )
    .option("--topic <name>", "the topic of the pose, or /tf:FRAME (default: the best one, preferring the map's frame)")
    .option("--where <column=value>", "of several robots in one file or topic, the one to grade", parseWhere)
    .option("--frame <name>", "the name of the scene's frame (default: map or world)")
    .addOption(
      new Option("--heading <kind>", "how headings turn: anticlockwise from x, clockwise from y, or clockwise from x")
        .choices(HEADINGS),
    )
    .addOption(new Option("--anchor", "move each drive so that it begins at the case's start").conflicts("goal"))
    .option("--robot <name|file>", "the robot that drove, in place of the scene's")
    .option("--name <arm>", "what the leaderboard calls them", "recorded")
    .addOption(verboseOption())
    .addOption(jsonOption())
    .action(async (files, { case: caseId, goal, arrival, timeLimit, robot, task, ...flags }) => {
      const evaluation = await withProgress((hooks) =>
        importDrives({
          ...flags,
          ...hooks,
          files,
          caseId,
          goal: goal && { point: [goal[0], goal[1]], arrivalM: arrival, timeLimitS: timeLimit },
          tasks: task === undefined ? [] : [task],
          robots: robot === undefined ? [] : [robot],
          onRead: (drive, recording) => (flags.json ? console.error : print)(readingText(drive, recording)),
        }), { stopsCleanly: false });
      show(evaluation, flags);
    });
  keepInShortHelp(command, ["--scene", "--out", "--case", "--goal", "--topic", "--anchor", "--robot", "--name"]);
  return command;
}

export function driveCommand(): CommandUnknownOpts {
  return new Command("drive").description("Grade drives that were recorded elsewhere").addCommand(
    importCommand(),
  );
}
