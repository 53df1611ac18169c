import { badInput, quote } from "../input/mod.ts";
import type { ImageForm } from "./images.ts";

const TYPESAFE_URL = "https://api.typesafe.ai";
const OPENROUTER_URL = "https://openrouter.ai";

/** The model that runs an agent's twin. */
export const SCRIPTED = "scripted";

/** A server, and the key that may be sent to it. */
export interface Endpoint {
  readonly baseUrl: string;
  readonly apiKey?: string;
  readonly imageForm: ImageForm;
}

export interface EndpointOptions {
  readonly baseUrl?: string;
  readonly apiKeyEnv?: string;
  readonly imageForm?: ImageForm;
}

function variable(name: string): string | undefined {
  return Deno.env.get(name)?.trim() || undefined;
}

export function defaultModel(): string {
  return variable("TYPESAFE_DEFAULT_MODEL") ?? "jev-latest";
}

/** Takes the address with or without the route that the SDK adds. */
export function parseBaseUrl(given: string, field: string): URL {
  const url = URL.parse(given.trim().replace(/\/+$/, "").replace(/\/v1(\/systemone)?$/, ""));
  if (url && (url.username || url.password || url.search)) {
    throw badInput(
      new RangeError(`Cannot use ${field} as it must hold no password or query: pass a key with --api-key-env`),
    );
  }
  if (url && ["http:", "https:"].includes(url.protocol)) return url;
  throw badInput(new SyntaxError(`Cannot use ${field} as it must start with http:// or https://: got ${quote(given)}`));
}

function keyFor(url: URL, configured: URL, apiKeyEnv: string | undefined): string | undefined {
  if (apiKeyEnv === undefined) {
    return [TYPESAFE_URL, configured.origin].includes(url.origin) ? variable("TYPESAFE_API_KEY") : undefined;
  }
  // The name is not repeated unless it looks like one: users paste the key itself here.
  const isName = /^[A-Za-z_][A-Za-z0-9_]{0,63}$/.test(apiKeyEnv), key = isName ? variable(apiKeyEnv) : undefined;
  if (key) return key;
  const problem = isName && apiKeyEnv === apiKeyEnv.toUpperCase()
    ? `${quote(apiKeyEnv)} is not set`
    : "no such variable is set";
  throw badInput(new RangeError(`Cannot read the key as --api-key-env must name an environment variable: ${problem}`));
}

/** Settles the server and its key. `TYPESAFE_API_KEY` goes only to TypeSafe or to `TYPESAFE_BASE_URL`. */
export function resolveEndpoint({ baseUrl, apiKeyEnv, imageForm }: EndpointOptions): Endpoint {
  const configured = parseBaseUrl(variable("TYPESAFE_BASE_URL") ?? TYPESAFE_URL, "TYPESAFE_BASE_URL");
  const url = baseUrl === undefined ? configured : parseBaseUrl(baseUrl, "--base-url");
  const apiKey = keyFor(url, configured, apiKeyEnv);
  if (apiKey === undefined && url.origin === TYPESAFE_URL) {
    throw badInput(
      new RangeError(
        "Cannot ask the model as there is no key: set TYPESAFE_API_KEY in the environment or in .env, " +
          "name your own server with --base-url, or run the agent's twin with --model scripted",
      ),
    );
  }
  if (apiKey !== undefined && !/^[!-~]+$/.test(apiKey)) {
    throw badInput(
      new RangeError(`Cannot use ${apiKeyEnv ?? "TYPESAFE_API_KEY"} as a key must be printable ASCII with no spaces`),
    );
  }
  const isHostedJev = [TYPESAFE_URL, OPENROUTER_URL, configured.origin].includes(url.origin);
  return { baseUrl: url.href.replace(/\/$/, ""), apiKey, imageForm: imageForm ?? (isHostedJev ? "assets" : "images") };
}
