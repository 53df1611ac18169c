import { quote, refuse } from "../../input/mod.ts";
import {
  defaultServerUrl,
  environmentVariable,
  type ImageForm,
  isOpenRouter,
  isTypeSafe,
  type ModelSpec,
  originOf,
  serviceAt,
  TYPESAFE_URL,
} from "../mod.ts";

/** A path that already names a version of an API, such as `/v1beta/openai`. */
const VERSIONED_PATH = /\/v\d+\w*(\/|$)/;
const AZURE_QUERY = /^\?api-version=[\w.-]+$/;

/** A server, and the key that may be sent to it. */
export interface Endpoint {
  readonly baseUrl: string;
  readonly apiKey?: string;
  /** The environment variable that the key came from. */
  readonly keyVariable?: string;
  readonly imageForm: ImageForm;
}

export function defaultModel(): string {
  return environmentVariable("TYPESAFE_DEFAULT_MODEL") ?? "jev-latest";
}

/** Where the user sets one of a model's settings: a flag, or a field of the models file. */
export function settingName({ entry }: Pick<ModelSpec, "entry">, field: string): string {
  if (entry !== undefined) return `"${field}" of ${quote(entry)} in the models file`;
  if (field === "timeoutS") return "--timeout";
  return `--${field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The path of a deployment names no version, and needs none. */
function isDeployment(path: string): boolean {
  return serviceAt(path).responsesPath !== undefined;
}

/** The address in one form, whether or not it was given with the route that the clients add. */
export function parseBaseUrl(given: string, field: string): string {
  const url = URL.parse(given.trim());
  if (url && (url.username || url.password || url.search.replace(AZURE_QUERY, ""))) {
    refuse(
      `use ${field}`,
      "it must hold no password or query, apart from Azure's api-version: pass a key with --api-key-env",
    );
  }
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    refuse(`use ${field}`, `it must start with http:// or https://: got ${quote(given)}`, SyntaxError);
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/(?<=\/v1)\/(systemone|responses)$|\/chat\/completions$/, "");
  const root = path.replace(/\/v1$/, "");
  return url.origin + (VERSIONED_PATH.test(root) || isDeployment(path) ? path : root) + url.search;
}

/** The address that a chat route is added to, and the query that follows. */
export function chatAddress(
  { baseUrl }: Endpoint,
  isResponses: boolean,
): { baseURL: string; defaultQuery?: Record<string, string> } {
  const { origin, pathname, searchParams } = new URL(baseUrl);
  const { responsesPath } = serviceAt(baseUrl);
  if (isResponses && responsesPath) return { baseURL: origin + responsesPath };
  const [base] = baseUrl.split("?");
  const isWhole = VERSIONED_PATH.test(pathname) || isDeployment(pathname);
  return { baseURL: isWhole ? base : `${base}/v1`, defaultQuery: Object.fromEntries(searchParams) };
}

/** The header that carries the key. */
export function keyHeader({ baseUrl }: Endpoint, apiKey: string): [string, string] {
  const { keyHeader: name } = serviceAt(baseUrl);
  return name ? [name, apiKey] : ["authorization", `Bearer ${apiKey}`];
}

function namedKey(spec: ModelSpec, name: string): string {
  const isName = /^[A-Za-z_][A-Za-z0-9_]{0,63}$/.test(name);
  const key = isName ? environmentVariable(name) : undefined;
  if (key) return key;
  // The name is not repeated unless it looks like one: users paste the key itself here.
  const problem = isName && name === name.toUpperCase() ? `${quote(name)} is not set` : "no such variable is set";
  const setting = settingName(spec, "apiKeyEnv");
  refuse("read the key", `${setting} must name an environment variable: ${problem}`);
}

/** The variable that must be set before a model can be asked, if it is unset. Only TypeSafe's own server always needs one. */
export function missingKey({ isLocal, api, baseUrl, apiKeyEnv }: ModelSpec): string | undefined {
  if (isLocal) return undefined;
  const needsKey = originOf(baseUrl ?? defaultServerUrl()) === TYPESAFE_URL && api !== "chat";
  const variable = apiKeyEnv ?? (needsKey ? "TYPESAFE_API_KEY" : undefined);
  if (variable === undefined) return undefined;
  // Users paste the key itself in place of a name. `resolveEndpoint` says so without repeating it.
  return /^[A-Z_][A-Z0-9_]*$/.test(variable) && !environmentVariable(variable) ? variable : undefined;
}

/** Settles the server and its key. `TYPESAFE_API_KEY` goes only to TypeSafe or to `TYPESAFE_BASE_URL`. */
export function resolveEndpoint(spec: ModelSpec): Endpoint {
  const urlSetting = settingName(spec, "baseUrl");
  if (spec.api === "chat" && spec.baseUrl === undefined) {
    refuse("ask a chat model", `${urlSetting} must name its server: it is missing`);
  }
  const configured = parseBaseUrl(defaultServerUrl(), "TYPESAFE_BASE_URL");
  const baseUrl = spec.baseUrl === undefined ? configured : parseBaseUrl(spec.baseUrl, urlSetting);
  const { origin, search } = new URL(baseUrl);
  if (search && spec.api !== "chat") {
    refuse(`use an api-version in ${urlSetting}`, `${settingName(spec, "api")} must be chat`);
  }
  const typeSafeKey = isTypeSafe(baseUrl) ? environmentVariable("TYPESAFE_API_KEY") : undefined;
  const apiKey = spec.apiKeyEnv === undefined ? typeSafeKey : namedKey(spec, spec.apiKeyEnv);
  const keyVariable = apiKey && (spec.apiKeyEnv ?? "TYPESAFE_API_KEY");
  if (apiKey === undefined && origin === TYPESAFE_URL) {
    refuse(
      "ask the model",
      "there is no key: set TYPESAFE_API_KEY in the environment or in .env, " +
        "name your own server with --base-url, or run the agent's twin with --model scripted",
    );
  }
  if (apiKey !== undefined && !/^[!-~]+$/.test(apiKey)) {
    refuse(`use ${keyVariable}`, "a key must be printable ASCII with no spaces");
  }
  const isHostedJev = isTypeSafe(baseUrl) || isOpenRouter(baseUrl);
  return { baseUrl, apiKey, keyVariable, imageForm: spec.imageForm ?? (isHostedJev ? "assets" : "images") };
}
