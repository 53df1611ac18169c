import { type CommandUnknownOpts, Help, Option } from "@commander-js/extra-typings";

/** What holds for every command. It ends `naveval --help-all`. */
export const AFTERWORD = `
Two more commands are called only by programs: matrix, by the nightly workflow,
and gym, by the Gymnasium environment.

Relative paths start from your folder. Progress and warnings go to standard
error. If you repeat a flag that takes one value, naveval warns and uses the
last, but a repeated cap is an error.

Exit codes:
  0  The command completed, whatever the scores were.
  1  naveval itself has a fault.
  2  The usage, an input or the credentials are wrong, or an agent's start threw
     in every episode.
  3  The run is incomplete, and can be resumed. From doctor, it means an outage,
     or a server that calls no tools.
  4  The check made by --min-success, --min, --max, compare, replay, gate or
     doctor --task did not pass.

Permissions:
  The tasks of a clone may read the environment and use any file. Only eval,
  mcp, replay, doctor, list and matrix may use the network and start programs.
  gate may start git, and cannot write. An agent, suite or task file is code,
  and runs with the same permissions.`;

const shortLists = new WeakMap<object, readonly string[]>();

/** For a command with too many flags for one screen: those that `--help` shows, in this order. */
export function keepInShortHelp(command: object, longFlags: readonly string[]): void {
  shortLists.set(command, longFlags);
}

function firstSentence(text: string): string {
  return text.split(". ")[0];
}

/** The common flags under one heading, with the first sentence of each description. */
class ShortHelp extends Help {
  override visibleOptions(command: CommandUnknownOpts): Option[] {
    if (command.commands.length > 0) return [];
    const kept = shortLists.get(command);
    return kept?.map((flag) => command.options.find(({ long }) => long === flag)!) ?? [...command.options];
  }

  override visibleCommands(command: CommandUnknownOpts): CommandUnknownOpts[] {
    return super.visibleCommands(command).filter((inner) => inner.name() !== "help");
  }

  override subcommandTerm(command: CommandUnknownOpts): string {
    return [command.name(), ...command.aliases()].join(", ");
  }

  override commandDescription(command: CommandUnknownOpts): string {
    return firstSentence(command.description());
  }

  override optionDescription(option: Option): string {
    // A copy keeps the default and the choices, which follow the description.
    return super.optionDescription(
      Object.create(option, { description: { value: firstSentence(option.description) } }),
    );
  }

  override formatHelp(command: CommandUnknownOpts): string {
    if (command.commands.length === 0) this.groupItems = (_, visible) => new Map([["Options:", visible]]);
    return super.formatHelp(command, this);
  }
}

function pathOf(command: CommandUnknownOpts): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function lastLine(command: CommandUnknownOpts): string {
  const path = pathOf(command);
  if (command.commands.length > 0) return `For more: ${path} COMMAND --help, or ${path} --help-all`;
  return `${shortLists.has(command) ? `For all ${command.options.length} flags` : "For more"}: ${path} --help-all`;
}

/** Gives a command the long help or the short. Only the printing is short, so any misspelt flag gets its suggestion. */
export function setUpHelp(command: CommandUnknownOpts, isLong: boolean): void {
  if (isLong) {
    command.addHelpOption(new Option("--help, --help-all", "show the common flags, or all of them").helpGroup("Help:"));
    return;
  }
  command.configureHelp({
    formatHelp: (_, { helpWidth }) => Object.assign(new ShortHelp(), { helpWidth }).formatHelp(command),
  });
  command.addHelpText("after", `\n${lastLine(command)}`);
}
