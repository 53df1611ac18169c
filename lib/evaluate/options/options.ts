import { z } from "zod";
import { fields } from "../../input/mod.ts";
import { MAX_SPEED } from "../../live/mod.ts";
import { CONDITION_OPTIONS } from "./condition_options.ts";
import { LINK_OPTIONS } from "./link_options.ts";
import { type OptionSpec, readNumber, readShard } from "./option.ts";
import { SELECTION_OPTIONS } from "./selection_options.ts";
import { SERVER_OPTIONS } from "./server_options.ts";

/** How far a run has come. */
export interface RunProgress {
  /** Episodes driven. */
  readonly done: number;
  /** Episodes to drive. */
  readonly planned: number;
}

const callback = <T>(): z.ZodOptional<z.ZodType<T, T>> =>
  z.custom<T>((value) => typeof value === "function", "must be a function").optional();

// An option's type, its flag, its place in `run.json` and the check on a resume all follow from this table.
/**
 * The reference of commands names each flag's option in `evaluate()`. These options have no flag, or take another form
 * in a script.
 *
 * @reference evaluate()
 */
const OPTIONS = {
  ...SELECTION_OPTIONS,
  ...CONDITION_OPTIONS,
  /** False is `--no-baselines`. */
  baselines: {
    schema: z.boolean().default(true),
    group: "execution",
    flag: ["--no-baselines", "do not add the baselines and twins to the agents that you name"],
    stored: "fixed",
  },
  shard: {
    schema: fields({ index: z.int().min(1), count: z.int().min(1) }).refine(
      ({ index, count }) => index <= count,
      "must have an index from 1 to its count",
    ).optional(),
    group: "execution",
    flag: ["--shard <i/n>", "run part i of n equal parts, counted from 1, which `merge` joins afterwards"],
    read: readShard,
    stored: "fixed",
  },
  workers: {
    schema: z.int().min(1).max(256).optional(),
    group: "execution",
    flag: [
      "--workers <n>",
      "how many threads, up to 256, grade and drive the episodes that need no server. The default is one for every 150 episodes, counting a model's or a twin's as 8, up to 4 or the number of cores",
    ],
    read: readNumber,
  },
  resume: {
    schema: z.boolean().default(false),
    group: "execution",
    flag: ["--resume", "continue the run in --out; no other flag is needed. Flags that are left out are the run's own"],
  },
  ...SERVER_OPTIONS,
  ...LINK_OPTIONS,
  out: {
    schema: z.string().min(1).optional(),
    group: "output",
    flag: ["--out <dir>", "a new or empty folder (default: runs/<time>). With --resume, it is the run to continue"],
  },
  margin: {
    schema: z.number().min(0).max(1).optional(),
    group: "output",
    flag: [
      "--margin <x>",
      "the least difference in success or SPL that matters to a verdict, from 0 to 1 (default: 0.02)",
    ],
    read: readNumber,
    stored: "fixed",
  },
  /** False is `--no-trace`. */
  trace: {
    schema: z.boolean().default(true),
    group: "output",
    flag: ["--no-trace", "write no request and response files; not allowed with a real model"],
    stored: "fixed",
  },
  /** Serves a live page of the requested arms on 127.0.0.1. `speed` is the playback speed; 1 is real time. */
  render: {
    schema: fields({
      speed: z.number().min(0.01).max(MAX_SPEED).default(1),
      onListen: callback<(url: string) => void>(),
      onPause: callback<(isPaused: boolean) => void>(),
    }).optional(),
  },
  /** Stops the run, resumably. */
  signal: { schema: z.instanceof(AbortSignal).optional() },
  /** Called as each stage begins, with a few words on it. */
  onActivity: { schema: callback<(activity: string) => void>() },
  /** Called after each episode. */
  onProgress: { schema: callback<(progress: RunProgress) => void>() },
  /** Given the line that says the caps and the estimate, before the first paid call. By default it is printed. */
  onSpending: { schema: callback<(line: string) => void>() },
  /** Called with what the user should know, but that does not stop the run. */
  onWarning: { schema: callback<(message: string) => void>() },
} satisfies Record<string, OptionSpec>;

/** @internal */
export type Options = typeof OPTIONS;

/** What to run. docs/reference/commands.md describes each field beside its flag of `eval`. */
export type EvaluateOptions = {
  readonly [Name in keyof Options]?: Options[Name]["schema"]["_zod"]["input"];
};

export const OPTION_SPECS = Object.entries(OPTIONS) as readonly [keyof EvaluateOptions, OptionSpec][];
