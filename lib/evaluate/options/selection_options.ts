import { z } from "zod";
import type { Suite } from "../../scene/mod.ts";
import { collectKeyValues, collectList, type OptionSpec, readNumber } from "./option.ts";
import { text, texts } from "./schemas.ts";

const MAX_SEEDS = 100_000;

const source = <T>(): z.ZodType<T, T> =>
  z.custom<T>((value) => typeof value === "string" || value instanceof Object, "must be a name or an object");

/** The options of `evaluate()` that choose the agents and the cases. */
export const SELECTION_OPTIONS = {
  agents: {
    schema: texts,
    group: "selection",
    flag: [
      "--agent <name|file>",
      'an agent that `list` shows, or your .ts or .py file. A value with a slash or a script\'s extension is a file, and "exec:COMMAND" starts a program',
    ],
    collect: collectList,
  },
  models: {
    schema: texts,
    group: "selection",
    flag: [
      "--model <name>",
      "the model to ask, or hf:ORG/NAME for open weights. Those run on this machine, as does hf:./FOLDER. `scripted` runs the agent's twin in its place. Each model is an arm",
    ],
    collect: collectList,
  },
  /** Each key has a list of values, and each combination is an arm. */
  set: {
    schema: z.record(z.string(), z.array(z.unknown()).min(1).readonly()).default({}),
    group: "selection",
    flag: [
      "--set <key=value>",
      "set an agent's option; each value is an arm. The value is JSON or a word, and goes to each requested agent that declares the key",
    ],
    collect: collectKeyValues,
  },
  tasks: {
    schema: texts,
    group: "selection",
    flag: [
      "--task <file>",
      "a task of your own, which the cases name. A bundled task's name, such as tour or search, picks that task's suite",
    ],
    collect: collectList,
  },
  /** A suite may also be given as an object. */
  suites: {
    schema: z.array(source<string | Suite>()).readonly().default([]),
    group: "selection",
    flag: [
      "--suite <name|file>",
      "a suite that `list` shows, or your own file. The default is apartment, or search_large for a searcher, or object_nav for an agent of that task",
    ],
    collect: collectList,
  },
  /** A scene may also be given as data. */
  scenes: {
    schema: z.array(source<string | object>()).readonly().default([]),
    group: "selection",
    flag: ["--scene <file|dir>", "a scene file that has cases, or a folder of them"],
    collect: collectList,
  },
  cases: {
    schema: texts,
    group: "selection",
    flag: ["--case <id>", "run only this case, given as CASE or SCENE/CASE"],
    collect: collectList,
  },
  tags: {
    schema: texts,
    group: "selection",
    flag: [
      "--tag <tag>",
      "run only the cases that have this tag. Repeat it for cases with both tags, or write a,b for either",
    ],
    collect: collectList,
  },
  limit: {
    schema: z.int().min(1).optional(),
    group: "selection",
    flag: ["--limit <n>", "run only the first n cases"],
    read: readNumber,
  },
  sample: {
    schema: z.int().min(1).optional(),
    group: "selection",
    flag: [
      "--sample <n>",
      "run only n cases, spread over the scenes. They are the same every time, and a larger sample holds a smaller one",
    ],
    read: readNumber,
  },
  seeds: {
    schema: z.int().min(1).max(MAX_SEEDS).optional(),
    group: "selection",
    flag: ["--seeds <n>", `run each case n times (default: 1). The seeds are 0 to n-1, and n is at most ${MAX_SEEDS}`],
    read: readNumber,
    stored: "fixed",
    storedAs: "seeds",
  },
  seed: {
    schema: z.int().min(0).optional(),
    group: "selection",
    flag: ["--seed <s>", "run each case once with this seed, in place of --seeds"],
    read: readNumber,
    stored: "fixed",
    storedAs: "seeds",
  },
  python: {
    schema: text.optional(),
    group: "selection",
    flag: [
      "--python <path>",
      "the interpreter for .py agents and hf: models (default: the active virtual environment's, or python3)",
    ],
  },
} satisfies Record<string, OptionSpec>;
