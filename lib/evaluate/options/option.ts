import type { z } from "zod";

/** How an option is typed on the command line. */
export interface Flag {
  /** As the help shows it, such as `--seeds <n>`. */
  readonly syntax: string;
  /** It must stand on its own, with the default and the limits. The short help shows only its first sentence. */
  readonly help: string;
  /** Turns the typed text into a value for the schema to check. With none, the value is the text. */
  readonly read?: (text: string) => unknown;
  /** For a flag that may be repeated: adds the typed text to what came before. */
  readonly collect?: (text: string, earlier: never) => unknown;
  /** The field that it sets, where the option is an object. */
  readonly field?: string;
}

/** The sections of `--help-all`. A command takes the flags of whole groups. */
export const FLAG_GROUPS = {
  selection: "What to run (repeat a flag to add another agent, suite or case):",
  conditions: "The conditions:",
  execution: "How to run it:",
  server: "The model's server:",
  link: "An external robot (use one link, whose other flags need its first):",
  output: "Output:",
} as const;

export type FlagGroup = keyof typeof FLAG_GROUPS;

/** By the field that each sets. */
export type FieldFlags = Readonly<Record<string, readonly [syntax: string, help: string, read?: Flag["read"]]>>;

/** One option of `evaluate()`. */
export interface OptionSpec extends Pick<Flag, "read" | "collect"> {
  readonly schema: z.ZodType;
  readonly group?: FlagGroup;
  readonly flag?: readonly [syntax: string, help: string];
  /** In place of that, for an option whose fields each have a flag. The others need the first. */
  readonly flags?: FieldFlags;
  /**
   * Has `run.json` keep it. A resume takes the stored value, and refuses a different one unless it is `changeable`.
   */
  readonly stored?: "fixed" | "changeable";
  /** Where it is stored in another form: the field of the settings, and of `run.json`, that holds it. */
  readonly storedAs?: string;
}

export function flagsOf({ flag, read, collect, flags = {} }: OptionSpec): readonly Flag[] {
  if (flag) return [{ syntax: flag[0], help: flag[1], read, collect }];
  return Object.entries(flags).map(([field, [syntax, help, read]]) => ({ field, syntax, help, read }));
}

/** A number where the text is one. Any other text is left for the schema to accept or refuse. */
export function readNumber(text: string): number | string {
  return /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : text;
}

/** One value, or several with commas between them. */
export function readSweep(text: string): unknown {
  const values = text.split(",").filter((part) => part.trim()).map(readNumber);
  return values.length === 1 ? values[0] : values;
}

/** `earlier` has no default, as the command line knows a flag that may be repeated by its parser's two parameters. */
export function collectList(text: string, earlier: readonly string[] | undefined): string[] {
  return [...earlier ?? [], text];
}

export function collectCommaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").filter((part) => part.trim())];
}

function splitAtEquals(text: string, form: string): [string, string] {
  const at = text.indexOf("=");
  if (at < 0 || text.slice(0, at).trim() === "") throw new SyntaxError(`It must be ${form}.`);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

export function collectKeyValues(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [key, value] = splitAtEquals(text, "KEY=VALUE");
  const all = new Map(Object.entries(earlier));
  return Object.fromEntries(all.set(key, [...all.get(key) ?? [], value]));
}

export function collectTimedTexts(given: string, earlier: readonly object[] = []): object[] {
  const [time, text] = splitAtEquals(given, "SECONDS=TEXT");
  return [...earlier, { atS: readNumber(time), text }];
}

export function readShard(text: string): { index: number; count: number } {
  const [index, count] = text.match(/^\s*(\d+)\s*\/\s*(\d+)\s*$/)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new SyntaxError("It must be I/N, with I from 1 to N.");
}

export function readFrameSize(text: string): { width: number; height: number } {
  const [width, height] = text.match(/^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i)?.slice(1).map(Number) ?? [];
  if (width === undefined) throw new SyntaxError("It must be WIDTHxHEIGHT, such as 320x240.");
  return { width, height };
}
