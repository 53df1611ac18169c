import { z } from "zod";
import { word } from "../../input/mod.ts";
import { DEFAULT_MAX_COST_USD, DEFAULT_MAX_TOKENS, parseBaseUrl } from "../../model/backends/mod.ts";
import { APIS, DEFAULT_CONCURRENCY, IMAGE_FORMS, READOUTS } from "../../model/mod.ts";
import { CAP_SCHEMAS } from "./caps.ts";
import { type OptionSpec, readNumber } from "./option.ts";
import { seconds, text } from "./schemas.ts";

/** The options of `evaluate()` that say how a model's server is asked, and what it may cost. */
export const SERVER_OPTIONS = {
  modelsFile: {
    schema: text.optional(),
    group: "server",
    flag: ["--models <file>", "a JSON file that gives each model its own server, key, concurrency and prices"],
    stored: "changeable",
    storedAs: "namedModels",
  },
  api: {
    schema: word(APIS).optional(),
    group: "server",
    flag: [
      "--api <name>",
      "systemone (the default), chat or responses. The last two are for an OpenAI-compatible server",
    ],
    stored: "fixed",
  },
  readout: {
    schema: word(READOUTS).optional(),
    group: "server",
    flag: ["--readout <name>", "how a chat model's answers are read: json or logprobs (default: json)"],
    stored: "fixed",
  },
  baseUrl: {
    schema: text.transform((url) => parseBaseUrl(url, "--base-url")).optional(),
    group: "server",
    flag: ["--base-url <url>", "the server's address (default: TypeSafe's)"],
    stored: "fixed",
  },
  apiKeyEnv: {
    schema: text.optional(),
    group: "server",
    flag: ["--api-key-env <name>", "the environment variable that holds the server's key"],
    stored: "changeable",
  },
  imageForm: {
    schema: word(IMAGE_FORMS).optional(),
    group: "server",
    flag: [
      "--image-form <form>",
      "how pictures are sent: assets, images or data-urls (default: assets for hosted Jev, else images)",
    ],
    stored: "fixed",
  },
  concurrency: {
    schema: z.int().min(1).max(1024).default(DEFAULT_CONCURRENCY),
    group: "server",
    flag: [
      "--concurrency <n>",
      `how many calls may be in flight at once, up to 1024 (default: ${DEFAULT_CONCURRENCY})`,
    ],
    read: readNumber,
  },
  timeoutS: {
    schema: seconds.optional(),
    group: "server",
    flag: [
      "--timeout <s>",
      "how many seconds one attempt at a call may take (default: 20, 600 for a chat model, 3600 for an hf: model)",
    ],
    read: readNumber,
  },
  usdPerMillionInput: {
    schema: z.number().min(0).optional(),
    group: "server",
    flag: ["--usd-per-million-input <usd>", "the price of a million input tokens"],
    read: readNumber,
    stored: "changeable",
  },
  usdPerMillionOutput: {
    schema: z.number().min(0).optional(),
    group: "server",
    flag: ["--usd-per-million-output <usd>", "the price of a million output tokens, thinking included"],
    read: readNumber,
    stored: "changeable",
  },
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
  maxCostUsd: {
    schema: CAP_SCHEMAS.maxCostUsd,
    group: "server",
    flag: [
      "--max-cost <usd|none>",
      `stop before spending more than this (default: ${DEFAULT_MAX_COST_USD}). It counts all models together, and the run can be resumed. \`none\` also lifts the default of --max-tokens`,
    ],
    read: readNumber,
    stored: "changeable",
  },
  maxTokens: {
    schema: CAP_SCHEMAS.maxTokens,
    group: "server",
    flag: [
      "--max-tokens <n|none>",
      `stop before models with no price use more tokens than this (default: ${DEFAULT_MAX_TOKENS} for remote ones)`,
    ],
    read: readNumber,
    stored: "changeable",
  },
  maxCalls: {
    schema: CAP_SCHEMAS.maxCalls,
    group: "server",
    flag: ["--max-calls <n|none>", "stop before making more calls than this, counting every attempt (default: none)"],
    read: readNumber,
    stored: "changeable",
  },
} satisfies Record<string, OptionSpec>;
