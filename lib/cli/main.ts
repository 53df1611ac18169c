import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { VERSION } from "../evaluate/mod.ts";
import { guardProcess, isBadInput, isWriteFailure, refuse, writeAdvice } from "../input/mod.ts";
import { oneLine } from "../report/mod.ts";
import { baselinesCommand } from "./baselines.ts";
import { compareCommand } from "./compare.ts";
import { doctorCommand } from "./doctor.ts";
import { enterUsersFolder } from "./environment.ts";
import { driveCommand } from "./drive.ts";
import { evalCommand } from "./eval.ts";
import { EXIT } from "./exit.ts";
import { explainCommand } from "./explain.ts";
import { exportCommand } from "./export.ts";
import { gateCommand } from "./gate.ts";
import { gymCommand } from "./gym.ts";
import { historyCommand } from "./history.ts";
import { initCommand } from "./init.ts";
import { listCommand } from "./list.ts";
import { matrixCommand } from "./matrix.ts";
import { mcpCommand } from "./mcp.ts";
import { mergeCommand } from "./merge.ts";
import { warn } from "./progress.ts";
import { replayCommand } from "./replay.ts";
import { gradeCommand, reportCommand } from "./report.ts";
import { sceneCommand } from "./scene/mod.ts";
import { tableCommand } from "./table.ts";
import { setActivity } from "./watchdog.ts";

const program = new Command("naveval")
  .description("Tests whether a model can drive a robot to a goal, and compares it with baselines on the same cases")
  .version(VERSION);
for (
  const command of [
    evalCommand,
    gradeCommand,
    baselinesCommand,
    reportCommand,
    explainCommand,
    replayCommand,
    compareCommand,
    tableCommand,
    mergeCommand,
    historyCommand,
    exportCommand,
    matrixCommand,
    sceneCommand,
    driveCommand,
    gateCommand,
    initCommand,
    listCommand,
    doctorCommand,
    mcpCommand,
    gymCommand,
  ]
) {
  program.addCommand(command);
}

function throwInsteadOfExit(command: CommandUnknownOpts): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExit);
}

/** A parser with a second parameter collects its values; any other flag with a value keeps only the last. No cap may. */
function warnOfRepeats(command: CommandUnknownOpts): void {
  for (const option of command.options.filter(({ required, parseArg }) => required && parseArg?.length !== 2)) {
    let times = 0;
    command.on(`option:${option.name()}`, () => {
      times++;
      if (times === 2 && option.long?.startsWith("--max-")) {
        refuse(`use ${option.long}`, "a cap must be given once: it is there twice");
      }
      if (times === 2) warn(`${option.long} takes one value and was given more than once; the last one counts`);
    });
  }
  command.commands.forEach(warnOfRepeats);
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.complete : EXIT.badInput;
  if (error instanceof DOMException && error.name === "AbortError") {
    console.error("Interrupted before anything was run");
    return EXIT.incomplete;
  }
  if (isWriteFailure(error)) {
    console.error(oneLine(`Cannot write: ${error.message}. ${writeAdvice(error)}`));
    return EXIT.incomplete;
  }
  console.error(isBadInput(error) ? error.message.split(/\n(?=Traceback| {2})/).map(oneLine).join("\n") : error);
  return isBadInput(error) ? EXIT.badInput : EXIT.ownFault;
}

const { exit } = Deno;
try {
  guardProcess();
  throwInsteadOfExit(program);
  warnOfRepeats(program);
  const unreadable = enterUsersFolder();
  program.hook("preAction", (_, command) => {
    if (command.options.some(({ long }) => long === "--api-key-env")) unreadable.forEach(warn);
    setActivity("Working");
  });
  await program.parseAsync(Deno.args, { from: "user" });
} catch (error) {
  Deno.exitCode = exitCodeFor(error);
}
exit();
