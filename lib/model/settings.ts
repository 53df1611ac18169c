import { z } from "zod";
import { fields, word } from "../input/mod.ts";
import { defaultServerUrl, isLoopback, isOpenRouter, isTypeSafe } from "./address.ts";
import { IMAGE_FORMS } from "./images.ts";

/** The model name that runs an agent's twin. */
export const SCRIPTED = "scripted";

/** Starts the name of a model whose open weights naveval runs itself. */
export const HF_PREFIX = "hf:";

export const APIS = ["systemone", "chat", "responses"] as const;
export const READOUTS = ["json", "logprobs"] as const;

/** How a server is asked: on `/v1/systemone`, or as a chat model on OpenAI's `/v1/chat/completions` or `/v1/responses`. */
export type Api = "systemone" | "chat" | "responses";

/** How a chat model's answers are read: from JSON that it writes, or from its log-probabilities. */
export type Readout = "json" | "logprobs";

/** One entry of a models file. Whatever is left out comes from the flag of the same name. */
export type ModelSettings = Readonly<z.infer<typeof modelSettingsSchema>>;

/** The server flags, and the entries of a models file by name. */
export interface ServerSettings extends Omit<ModelSettings, "model" | "extraBody"> {
  readonly namedModels?: Readonly<Record<string, ModelSettings>>;
}

/** Everything that is needed to ask one model. */
export interface ModelSpec extends ModelSettings {
  readonly model: string;
  readonly api: Exclude<Api, "responses">;
  /** Whether a chat model is asked through the Responses API from the start. */
  readonly usesResponses?: boolean;
  readonly concurrency: number;
  readonly timeoutS: number;
  /** Its name in the models file, if it comes from one. */
  readonly entry?: string;
  /** Whether naveval starts its server, as it does for an `hf:` model. */
  readonly isLocal?: boolean;
  /** Whether its server is on this machine, and so is free unless it is priced or reports a cost. */
  readonly isOnThisMachine?: boolean;
}

export const DEFAULT_CONCURRENCY = 8;
/** A chat model may think for minutes, and a call that is given up may be billed all the same. */
const DEFAULT_TIMEOUT_S = { systemone: 20, chat: 600 };
/** A long request can take a large model many minutes on a CPU. */
const LOCAL_TIMEOUT_S = 3600;

/**
 * TypeSafe's list price, which is the default for System One at TypeSafe, OpenRouter or `TYPESAFE_BASE_URL`. Output is
 * free.
 *
 * @reference Caps and costs
 */
const JEV_USD_PER_MILLION_INPUT = 0.042;

const text = z.string().trim().min(1);

/**
 * Each entry of the file that `--models` names. What is left out comes from the flag of the same name, but an entry
 * with its own `baseUrl` takes neither the flags' key nor their prices, and is that server's model even if its name
 * starts with `hf:`. A run stores its entries. To resume, give the file again only to change a key's variable, a price,
 * a concurrency or a timeout, or for a copied run.
 *
 * @reference Models file
 */
export const modelSettingsSchema = fields({
  /** The name that the server knows the model by; by default the entry's own. */
  model: text.optional(),
  /** `systemone`, `chat` or `responses`. */
  api: word(APIS).optional(),
  /** `json` or `logprobs`. */
  readout: word(READOUTS).optional(),
  /** The server's address, with or without `/v1`. */
  baseUrl: text.optional(),
  /** The environment variable that holds its key. */
  apiKeyEnv: text.optional(),
  /**
   * How a System One server takes pictures: `assets` is base64 with the header `TypeSafe-Danger-Zone-Images`, and the
   * default for TypeSafe, OpenRouter and `TYPESAFE_BASE_URL`. `images`, the default elsewhere, is a list of bare
   * base64, as Ollama and Rizzo Flow's vision fork take. `data-urls` is for llama.cpp.
   */
  imageForm: word(IMAGE_FORMS).optional(),
  /** How many calls may be in flight. Each entry has its own queue, so one outage does not hold up the others. */
  concurrency: z.int().min(1).max(1024).optional(),
  /** How long one attempt may take. */
  timeoutS: z.number().positive().max(86_400).optional(),
  /** The price of input. A chat model needs both this and the next, or neither. */
  usdPerMillionInput: z.number().min(0).optional(),
  /** The price of output, thinking included. */
  usdPerMillionOutput: z.number().min(0).optional(),
  /** The price of input that the server had cached; by default that of other input. */
  usdPerMillionCachedInput: z.number().min(0).optional(),
  /**
   * Fields to add to each chat request, such as `{"reasoning_effort": "none"}` to turn Ollama's thinking off. A null
   * removes a field that naveval would send.
   */
  extraBody: z.record(z.string(), z.unknown()).optional(),
});

export function isTwin({ model }: { readonly model: string | null }): boolean {
  return model === SCRIPTED;
}

/** Whether an arm or a result names a real model, as opposed to a twin or none. */
export function usesServer({ model }: { readonly model: string | null }): boolean {
  return model !== null && model !== SCRIPTED;
}

/** The server flags are meant for other servers. Ours answers one request at a time, so more would only wait. */
function localSpec(model: string, entry: string | undefined, own: ModelSettings, settings: ServerSettings): ModelSpec {
  return {
    entry,
    model,
    isLocal: true,
    api: "systemone",
    concurrency: 1,
    timeoutS: own.timeoutS ?? settings.timeoutS ?? LOCAL_TIMEOUT_S,
    usdPerMillionInput: own.usdPerMillionInput ?? 0,
  };
}

/** Settles how a model is asked. An entry with a server of its own never takes the flags' key or prices. */
export function modelSpec(name: string, settings: ServerSettings): ModelSpec {
  const { namedModels = {} } = settings;
  // A models file cannot redefine the twin, and so neither can a run that was sent.
  const isNamed = name !== SCRIPTED && Object.hasOwn(namedModels, name);
  const own = isNamed ? namedModels[name] : {};
  const entry = isNamed ? name : undefined;
  const model = own.model ?? name;
  // An entry with an address is that server's model, whatever the server calls it.
  if (model.startsWith(HF_PREFIX) && own.baseUrl === undefined) return localSpec(model, entry, own, settings);
  const namedApi = name === SCRIPTED ? "systemone" : own.api ?? settings.api ?? "systemone";
  const api = namedApi === "responses" ? "chat" : namedApi;
  const ofSameServer = (own.baseUrl ?? settings.baseUrl) === settings.baseUrl ? settings : {};
  const baseUrl = own.baseUrl ?? settings.baseUrl;
  const server = baseUrl ?? (api === "systemone" ? defaultServerUrl() : "");
  const isOnThisMachine = isLoopback(server);
  const isHostedJev = api === "systemone" && !isOnThisMachine && (isTypeSafe(server) || isOpenRouter(server));
  const listPrice = isHostedJev ? JEV_USD_PER_MILLION_INPUT : undefined;
  return {
    ...own,
    entry,
    model,
    api,
    usesResponses: namedApi === "responses" || undefined,
    readout: api === "chat" ? own.readout ?? settings.readout ?? "json" : undefined,
    baseUrl,
    isOnThisMachine,
    apiKeyEnv: own.apiKeyEnv ?? ofSameServer.apiKeyEnv,
    imageForm: own.imageForm ?? settings.imageForm,
    concurrency: own.concurrency ?? settings.concurrency ?? DEFAULT_CONCURRENCY,
    timeoutS: own.timeoutS ?? settings.timeoutS ?? DEFAULT_TIMEOUT_S[api],
    usdPerMillionInput: own.usdPerMillionInput ?? ofSameServer.usdPerMillionInput ?? listPrice,
    usdPerMillionOutput: own.usdPerMillionOutput ?? ofSameServer.usdPerMillionOutput,
    usdPerMillionCachedInput: own.usdPerMillionCachedInput ?? ofSameServer.usdPerMillionCachedInput,
  };
}

/** How an arm's model is asked. An agent that chats has the chat API, whatever the flags leave unsaid. */
export function armSpec(
  arm: { readonly model: string | null; readonly api?: Api },
  settings: ServerSettings,
): ModelSpec {
  return modelSpec(arm.model ?? "", {
    ...settings,
    api: settings.api === "responses" ? settings.api : arm.api ?? settings.api,
  });
}

/** How an agent that chats would ask a model. An entry of a models file keeps its API, so it may be no chat model. */
export function chatSpec(name: string, settings: ServerSettings): ModelSpec {
  const spec = modelSpec(name, settings);
  const isOpen = spec.entry === undefined && spec.baseUrl !== undefined && settings.api === undefined;
  return { ...isOpen ? modelSpec(name, { ...settings, api: "chat" }) : spec, readout: undefined };
}
