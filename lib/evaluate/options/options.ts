import { z } from "zod";
import { fields, word } from "../../input/mod.ts";
import { MAX_SPEED } from "../../live/mod.ts";
import { DEFAULT_MAX_COST_USD, DEFAULT_MAX_TOKENS, parseBaseUrl } from "../../model/backends/mod.ts";
import { APIS, DEFAULT_CONCURRENCY, IMAGE_FORMS, PRESETS, READOUTS } from "../../model/mod.ts";
import { frameSizeSchema, ROBOT_PRESETS, type Suite } from "../../scene/mod.ts";
import { CAP_SCHEMAS } from "./caps.ts";
import { LINK_OPTIONS } from "./link_options.ts";
import {
  collectCommaList,
  collectKeyValues,
  collectList,
  collectTimedTexts,
  type OptionSpec,
  readFrameSize,
  readNumber,
  readShard,
  readSweep,
} from "./option.ts";

/** How far a run has come. */
export interface RunProgress {
  /** Episodes driven. */
  readonly done: number;
  /** Episodes to drive. */
  readonly planned: number;
}

const MAX_INSTRUCTION_LENGTH = 2000;
const MAX_SEEDS = 100_000;

const text = z.string().trim().min(1);
const texts = z.array(text).readonly().default([]);
const source = <T>(): z.ZodType<T, T> =>
  z.custom<T>((value) => typeof value === "string" || value instanceof Object, "must be a name or an object");
const callback = <T>(): z.ZodOptional<z.ZodType<T, T>> =>
  z.custom<T>((value) => typeof value === "function", "must be a function").optional();
const instruction = z.string().max(MAX_INSTRUCTION_LENGTH);
const seconds = z.number().positive().max(86_400);

/** One value or a list of them. A list with only one distinct value is no sweep, and becomes that value. */
function sweep<T>(value: z.ZodType<T, T>, what: string): z.ZodType<T | readonly T[], T | readonly T[]> {
  const isValid = (given: unknown): boolean => z.array(value).min(1).safeParse([given].flat()).success;
  return z.custom<T | readonly T[]>(isValid, `must be ${what}`).transform((given) => {
    const values = [...new Set(z.array(value).parse([given].flat()))];
    return values.length === 1 ? values[0] : values;
  });
}

/**
 * Every option of `evaluate()`. Its type, its flag, its place in `run.json` and the check on a resume all follow from
 * this table.
 */
const OPTIONS = {
  /** Names or files. With none, the baselines and every twin run, and nothing is spent. */
  agents: {
    schema: texts,
    group: "selection",
    flag: ["--agent <name|file>", 'an agent that `list` shows, your own .ts or .py file, or "exec:COMMAND"'],
    collect: collectList,
  },
  /** One arm for each; `scripted` is the agent's twin. */
  models: {
    schema: texts,
    group: "selection",
    flag: [
      "--model <name>",
      "the model to ask; hf:ORG/NAME or hf:./FOLDER runs open weights here, and `scripted` runs the agent's twin in its place",
    ],
    collect: collectList,
  },
  /** Agents' options. Each key has a list of values, and each combination is an arm. */
  set: {
    schema: z.record(z.string(), z.array(z.unknown()).min(1).readonly()).default({}),
    group: "selection",
    flag: ["--set <key=value>", "set one of an agent's options; each value makes its own arm"],
    collect: collectKeyValues,
  },
  /** Files of the user's own tasks, which cases name by the file's name. A bundled task's name picks its suite. */
  tasks: {
    schema: texts,
    group: "selection",
    flag: ["--task <file>", "a task of your own, which the cases name"],
    collect: collectList,
  },
  /** Names, files or suites. With no suite and no scene, `apartment`, or `search` for an agent that only searches. */
  suites: {
    schema: z.array(source<string | Suite>()).readonly().default([]),
    group: "selection",
    flag: [
      "--suite <name|file>",
      "a suite that `list` shows, or your own file (default: apartment, or search for a searcher)",
    ],
    collect: collectList,
  },
  /** Scene files or scene data. */
  scenes: {
    schema: z.array(source<string | object>()).readonly().default([]),
    group: "selection",
    flag: ["--scene <file|dir>", "a scene file that has cases, or a folder of them"],
    collect: collectList,
  },
  /** Keeps the cases with these ids, each as `case` or `scene/case`. */
  cases: {
    schema: texts,
    group: "selection",
    flag: ["--case <id>", "run only this case, given as CASE or SCENE/CASE"],
    collect: collectList,
  },
  /** Keeps the cases with all of these tags. An entry such as `"a,b"` means either. */
  tags: {
    schema: texts,
    group: "selection",
    flag: ["--tag <tag>", "run only the cases that have this tag; repeat it for both, or write a,b for either"],
    collect: collectList,
  },
  /** Keeps the first so many cases. */
  limit: {
    schema: z.int().min(1).optional(),
    group: "selection",
    flag: ["--limit <n>", "run only the first n cases"],
    read: readNumber,
  },
  /** Keeps so many cases, spread over the scenes. They are the same every time. */
  sample: {
    schema: z.int().min(1).optional(),
    group: "selection",
    flag: ["--sample <n>", "run only n cases, spread over the scenes"],
    read: readNumber,
  },
  /** How many seeds to run, counted from 0. */
  seeds: {
    schema: z.int().min(1).max(MAX_SEEDS).optional(),
    group: "selection",
    flag: ["--seeds <n>", "run each case n times, with seeds 0 to n-1 (default: 1)"],
    read: readNumber,
    stored: "fixed",
    storedAs: "seeds",
  },
  /** Runs this one seed. */
  seed: {
    schema: z.int().min(0).optional(),
    group: "selection",
    flag: ["--seed <s>", "run each case once, with this seed"],
    read: readNumber,
    stored: "fixed",
    storedAs: "seeds",
  },
  /** Presets or files, in place of the scenes' own robot. Each is an arm. */
  robots: {
    schema: texts,
    group: "conditions",
    flag: [
      "--robot <name|file>",
      `drive with ${Object.keys(ROBOT_PRESETS).join(", ")} or your own robot; add +noise for typical noise, or ` +
      "+localized for that with a pose error of at most 6 cm; can be repeated",
    ],
    collect: collectList,
    stored: "fixed",
  },
  /** Another size of frame for the robot's camera, in pixels. */
  camera: {
    schema: frameSizeSchema.optional(),
    group: "conditions",
    flag: ["--camera <WxH>", "the size of the camera's frames (default: 640x480)"],
    read: readFrameSize,
    stored: "fixed",
  },
  /** The simulated seconds that each answer takes, or the real time taken. A list is a sweep. By default the world waits. */
  latency: {
    schema: sweep(z.union([z.number().min(0).max(600), word(["measured"])]), 'seconds from 0 to 600, or "measured"')
      .optional(),
    group: "conditions",
    flag: [
      "--latency <s|measured>",
      "how many simulated seconds each answer takes; 0.5,1,2 sweeps them (default: the world waits)",
    ],
    read: readSweep,
    stored: "fixed",
  },
  /** With `scripted`, the chance that the twin gets each answer wrong. Each value of a list is an arm. */
  errorRate: {
    schema: sweep(z.number().min(0).max(1), "from 0 to 1").optional(),
    group: "conditions",
    flag: [
      "--error-rate <p>",
      "with --model scripted, the chance that the twin gets each answer wrong; 0,0.05,0.1 sweeps it",
    ],
    read: readSweep,
    stored: "fixed",
  },
  /** The ids of the questions that the twin answers in the model's place. */
  twinAnswers: {
    schema: z.array(text).min(1).transform((ids) => [...new Set(ids)].sort()).optional() as z.ZodType<
      readonly string[] | undefined,
      readonly string[] | undefined
    >,
    group: "conditions",
    flag: ["--twin-answers <id,id>", "have the twin answer these questions, and the model the rest"],
    collect: collectCommaList,
    stored: "fixed",
  },
  /** Adds each model's arm again as `ARM+blind`, which goes without its pictures or, in a search, the request. */
  blind: {
    schema: z.boolean().optional(),
    group: "conditions",
    flag: ["--blind", "add each model again as a control, without its pictures or, in a search, the request"],
    stored: "fixed",
  },
  /** A sentence, or a preset's name, to add to every question. */
  instruction: {
    schema: instruction.optional(),
    group: "conditions",
    flag: ["--instruction <text>", `a sentence to add to every question, or one of ${Object.keys(PRESETS).join(", ")}`],
    stored: "fixed",
    storedAs: "instructions",
  },
  /** Changes of instruction during each episode. Empty text withdraws it. */
  instructionsAt: {
    schema: z.array(fields({ atS: z.number().min(0), text: instruction })).readonly().optional(),
    group: "conditions",
    flag: ["--instruction-at <s=text>", "change the instruction at this time in each episode; can be repeated"],
    collect: collectTimedTexts,
    stored: "fixed",
    storedAs: "instructions",
  },
  /** How long an agent may take to decide, apart from model calls. If it is set, it also limits loading. */
  agentTimeoutS: {
    schema: seconds.default(10),
    group: "conditions",
    flag: ["--agent-timeout <s>", "how long an agent may take to decide, apart from model calls (default: 10)"],
    read: readNumber,
  },
  /** The interpreter for Python agents. By default the active virtual environment's, or else `python3`. */
  python: {
    schema: text.optional(),
    group: "selection",
    flag: [
      "--python <path>",
      "the interpreter for .py agents and hf: models (default: the active virtual environment's, or python3)",
    ],
  },
  /** False leaves out the baselines and twins. */
  baselines: {
    schema: z.boolean().default(true),
    group: "execution",
    flag: ["--no-baselines", "do not add the baselines and twins"],
    stored: "fixed",
  },
  /** Runs one of several even parts, for `merge` to join. */
  shard: {
    schema: fields({ index: z.int().min(1), count: z.int().min(1) }).refine(
      ({ index, count }) => index <= count,
      "must have an index from 1 to its count",
    ).optional(),
    group: "execution",
    flag: ["--shard <i/n>", "run part i of n equal parts, which `merge` joins afterwards"],
    read: readShard,
    stored: "fixed",
  },
  /** Threads for the episodes that need no server, and for grading. By default, as many as will help, up to 4. */
  workers: {
    schema: z.int().min(1).max(256).optional(),
    group: "execution",
    flag: ["--workers <n>", "how many threads to use (default: as many as will help, up to 4)"],
    read: readNumber,
  },
  /** Continues the run in `out`. Options that are left out are the run's own. */
  resume: {
    schema: z.boolean().default(false),
    group: "execution",
    flag: ["--resume", "continue the run in --out; no other flag is needed"],
  },
  /** A JSON file that gives each model its own server, key, concurrency and prices. The flag is `--models`. */
  modelsFile: {
    schema: text.optional(),
    group: "server",
    flag: ["--models <file>", "a JSON file that gives each model its own server, key, concurrency and prices"],
    stored: "changeable",
    storedAs: "namedModels",
  },
  /** How the server is asked; by default `systemone`. */
  api: {
    schema: word(APIS).optional(),
    group: "server",
    flag: ["--api <name>", "systemone, or chat or responses for an OpenAI-compatible server (default: systemone)"],
    stored: "fixed",
  },
  /** How a chat model's answers are read; by default `json`. */
  readout: {
    schema: word(READOUTS).optional(),
    group: "server",
    flag: ["--readout <name>", "how a chat model's answers are read: json or logprobs (default: json)"],
    stored: "fixed",
  },
  /** A server other than TypeSafe's. */
  baseUrl: {
    schema: text.transform((url) => parseBaseUrl(url, "--base-url")).optional(),
    group: "server",
    flag: ["--base-url <url>", "the server's address (default: TypeSafe's)"],
    stored: "fixed",
  },
  /** The environment variable that holds its key. */
  apiKeyEnv: {
    schema: text.optional(),
    group: "server",
    flag: ["--api-key-env <name>", "the environment variable that holds the server's key"],
    stored: "changeable",
  },
  /** How the server takes images. By default `assets` for hosted Jev, and `images` for a `baseUrl`. */
  imageForm: {
    schema: word(IMAGE_FORMS).optional(),
    group: "server",
    flag: [
      "--image-form <form>",
      "how pictures are sent: assets, images or data-urls (default: assets for hosted Jev, else images)",
    ],
    stored: "fixed",
  },
  /** Model calls that may be in flight at once. */
  concurrency: {
    schema: z.int().min(1).max(1024).default(DEFAULT_CONCURRENCY),
    group: "server",
    flag: ["--concurrency <n>", "how many calls may be in flight at once (default: 8)"],
    read: readNumber,
  },
  /** How long one attempt at a call may take. */
  timeoutS: {
    schema: seconds.optional(),
    group: "server",
    flag: [
      "--timeout <s>",
      "how long one attempt at a call may take (default: 20, 600 for a chat model, 3600 for an hf: model)",
    ],
    read: readNumber,
  },
  /** The price of a million input tokens, in US dollars. */
  usdPerMillionInput: {
    schema: z.number().min(0).optional(),
    group: "server",
    flag: ["--usd-per-million-input <usd>", "the price of a million input tokens"],
    read: readNumber,
    stored: "changeable",
  },
  /** The price of a million output tokens, in US dollars. */
  usdPerMillionOutput: {
    schema: z.number().min(0).optional(),
    group: "server",
    flag: ["--usd-per-million-output <usd>", "the price of a million output tokens, thinking included"],
    read: readNumber,
    stored: "changeable",
  },
  /** The price of a million cached input tokens, in US dollars. */
  usdPerMillionCachedInput: {
    schema: z.number().min(0).optional(),
    group: "server",
    flag: [
      "--usd-per-million-cached-input <usd>",
      "the price of a million cached input tokens (default: as other input)",
    ],
    read: readNumber,
    stored: "changeable",
  },
  /** Stops, resumably, rather than spend more than this. By default $5; `none` lifts the default caps. */
  maxCostUsd: {
    schema: CAP_SCHEMAS.maxCostUsd,
    group: "server",
    flag: [
      "--max-cost <usd|none>",
      `stop before spending more than this; the run can be resumed (default: ${DEFAULT_MAX_COST_USD})`,
    ],
    read: readNumber,
    stored: "changeable",
  },
  /** The same in tokens, for models with no price. By default a million, unless the server is on this machine. */
  maxTokens: {
    schema: CAP_SCHEMAS.maxTokens,
    group: "server",
    flag: [
      "--max-tokens <n|none>",
      `the same in tokens, for models with no price (default: ${DEFAULT_MAX_TOKENS} for a remote one)`,
    ],
    read: readNumber,
    stored: "changeable",
  },
  /** The same in requests. */
  maxCalls: {
    schema: CAP_SCHEMAS.maxCalls,
    group: "server",
    flag: ["--max-calls <n|none>", "the same in requests"],
    read: readNumber,
    stored: "changeable",
  },
  ...LINK_OPTIONS,
  /** A new or empty folder; by default `runs/<time>`. */
  out: {
    schema: z.string().min(1).optional(),
    group: "output",
    flag: ["--out <dir>", "a new or empty folder for the run (default: runs/<time>)"],
  },
  /** The least difference in success or SPL that the verdicts take to matter; by default 0.02. */
  margin: {
    schema: z.number().min(0).max(1).optional(),
    group: "output",
    flag: ["--margin <x>", "the least difference in success or SPL that matters to a verdict (default: 0.02)"],
    read: readNumber,
    stored: "fixed",
  },
  /** False writes no request and response files. Refused with a real model. */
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

/** What to run. Each field has a flag of `eval`. */
export type EvaluateOptions = {
  readonly [Name in keyof Options]?: Options[Name]["schema"]["_zod"]["input"];
};

export const OPTION_SPECS = Object.entries(OPTIONS) as readonly [keyof EvaluateOptions, OptionSpec][];
