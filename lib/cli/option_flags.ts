import { type Command, InvalidArgumentError, Option, type OptionValues } from "@commander-js/extra-typings";
import {
  type EvaluateOptions,
  type Flag,
  FLAG_GROUPS,
  type FlagGroup,
  flagsOf,
  OPTION_SPECS,
  type OptionSpec,
} from "../evaluate/mod.ts";
import { messageOf, refuse, requirement } from "../input/mod.ts";

type AnyCommand = Command<unknown[], OptionValues>;

/** Checks a value as it is typed, so that the message names the flag rather than the option. */
function parseValue(flag: Flag, { schema }: OptionSpec, text: string, earlier: unknown): unknown {
  let value: unknown;
  try {
    value = flag.collect ? flag.collect(text, earlier as never) : flag.read?.(text) ?? text;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
  const error = flag.field === undefined ? schema.safeParse(value).error : undefined;
  if (error) throw new InvalidArgumentError(`It ${requirement(error.issues[0])}.`);
  return value;
}

function toOption(flag: Flag, spec: OptionSpec): Option {
  const option = new Option(flag.syntax, flag.help).helpGroup(FLAG_GROUPS[spec.group!]);
  if (!option.required) return option;
  const parse = flag.collect
    ? (text: string, earlier: unknown): unknown => parseValue(flag, spec, text, earlier)
    : (text: string): unknown => parseValue(flag, spec, text, undefined);
  return option.argParser(parse) as object as Option;
}

/**
 * Gives a command the flags of some groups of `evaluate()`'s options, or `only` some of those, and returns a function
 * that reads them.
 */
export function addOptionFlags(
  given: object,
  groups: readonly FlagGroup[],
  only?: readonly (keyof EvaluateOptions)[],
): () => EvaluateOptions {
  const command = given as AnyCommand;
  const added = groups.flatMap((group) => OPTION_SPECS.filter(([, spec]) => spec.group === group))
    .filter(([name]) => only?.includes(name) ?? true)
    .flatMap(([name, spec]) => flagsOf(spec).map((flag) => ({ name, flag, spec, option: toOption(flag, spec) })));
  for (const { option } of added) command.addOption(option);
  return () => {
    const options: Record<string, unknown> = {};
    // Only what was typed is passed on, so that --resume can tell a change from a default.
    const typed = added.filter(({ option }) => command.getOptionValueSource(option.attributeName()) === "cli");
    for (const { name, flag, spec, option } of typed) {
      const value = command.getOptionValue(option.attributeName());
      const [main] = flagsOf(spec);
      if (!typed.some((other) => other.flag.syntax === main.syntax)) {
        refuse(`use ${option.long}`, `it needs ${main.syntax}: that is missing`, TypeError);
      }
      options[name] = flag.field === undefined ? value : { ...options[name] as object, [flag.field]: value };
    }
    return options;
  };
}
