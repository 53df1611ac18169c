import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { isBadInput, refuse } from "../input/errors.ts";
import { isWriteFailure, writeAdvice } from "../input/files.ts";
import { oneLine } from "../report/tables/table.ts";
import { type CommandEntry, COMMANDS } from "./commands.ts";
import { EXIT } from "./exit.ts";
import { AFTERWORD, setUpHelp } from "./help.ts";
import { warn } from "./progress.ts";
import { setActivity } from "./watchdog.ts";
import config from "../../deno.json" with { type: "json" };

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
}

function withDescendants(command: CommandUnknownOpts): CommandUnknownOpts[] {
  return [command, ...command.commands.flatMap(withDescendants)];
}

/** A new program. A command that is not `loaded` has only its name and summary, for the help and for suggestions. */
async function programWith(loaded: readonly CommandEntry[], isHelpLong: boolean): Promise<Command> {
  const program = new Command("naveval")
    .description("Tests whether a model can drive a robot to a goal, beside baselines")
    .version(config.version);
  for (const entry of COMMANDS) {
    const { name, alias, summary, heading, load } = entry;
    const command = loaded.includes(entry) ? await load() : new Command(name);
    if (alias) command.alias(alias);
    if (heading) command.helpGroup(heading);
    program.addCommand(command.summary(summary), { hidden: !heading });
  }
  if (isHelpLong) program.addHelpText("after", AFTERWORD);
  for (const command of withDescendants(program)) {
    command.exitOverride();
    warnOfRepeats(command);
    setUpHelp(command, isHelpLong);
  }
  return program;
}

/** A new program with every command, the hidden ones too, and the long help. */
export function fullProgram(): Promise<Command> {
  return programWith(COMMANDS, true);
}

function commandNamed(word: string): CommandEntry[] {
  return COMMANDS.filter(({ name, alias }) => word === name || word === alias);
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

/**
 * Runs one command, loading only its module, and returns its exit code. The commands share the console and
 * `Deno.exitCode`, so run one at a time.
 *
 * @param setUp Runs first, and returns the warnings that a command which reads a key should print.
 */
export async function runCommand(args: readonly string[], setUp: () => string[] = () => []): Promise<number> {
  try {
    const keyWarnings = setUp();
    const words = args[0] === "help" ? [...args.slice(1), "--help-all"] : args;
    const program = await programWith(words.flatMap(commandNamed).slice(0, 1), words.includes("--help-all"));
    program.hook("preAction", (_, command) => {
      if (command.options.some(({ long }) => long === "--api-key-env")) keyWarnings.forEach(warn);
      setActivity("Working");
    });
    await program.parseAsync(words, { from: "user" });
    return Deno.exitCode;
  } catch (error) {
    return exitCodeFor(error);
  } finally {
    Deno.exitCode = EXIT.complete;
  }
}
