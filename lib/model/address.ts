export const TYPESAFE_URL = "https://api.typesafe.ai";
const OPENROUTER_URL = "https://openrouter.ai";

export function environmentVariable(name: string): string | undefined {
  return Deno.env.get(name)?.trim() || undefined;
}

/** The server of a model that is given none. */
export function defaultServerUrl(): string {
  return environmentVariable("TYPESAFE_BASE_URL") ?? TYPESAFE_URL;
}

export function originOf(url: string | undefined): string | undefined {
  return URL.parse(url ?? "")?.origin;
}

export function isLoopback(url: string | undefined): boolean {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1\]|(.+\.)?localhost)$/.test(URL.parse(url ?? "")?.hostname ?? "");
}

export function isOpenRouter(url: string | undefined): boolean {
  return originOf(url) === OPENROUTER_URL;
}

/** Whether `TYPESAFE_API_KEY` is meant for this server. */
export function isTypeSafe(url: string): boolean {
  return [TYPESAFE_URL, originOf(defaultServerUrl())].includes(originOf(url));
}
