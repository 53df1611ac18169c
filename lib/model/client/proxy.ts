import { environmentVariable, isLoopback } from "../mod.ts";

let directClient: Deno.HttpClient | undefined;

/** The first of these variables that is set, in upper or lower case, with its value. */
function firstSet(...names: string[]): [string, string] | undefined {
  const name = names.flatMap((one) => [one, one.toLowerCase()]).find(environmentVariable);
  return name === undefined ? undefined : [name, environmentVariable(name)!];
}

function proxyVariable({ protocol }: URL): [string, string] | undefined {
  return firstSet(protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY");
}

function isExempt({ hostname }: URL): boolean {
  const hosts = firstSet("NO_PROXY")?.[1].split(",").map((host) => host.trim().replace(/^\./, "")) ?? [];
  return hosts.some((host) => host === "*" || hostname === host || hostname.endsWith(`.${host}`));
}

/** Deno has no option for "no proxy", but a client keeps the variables that it was made under. */
function createDirectClient(): Deno.HttpClient {
  const before = Deno.env.get("NO_PROXY");
  Deno.env.set("NO_PROXY", "*,127.0.0.0/8,0.0.0.0,::1");
  const client = Deno.createHttpClient({});
  if (before === undefined) Deno.env.delete("NO_PROXY");
  else Deno.env.set("NO_PROXY", before);
  return client;
}

/** A client that goes round the proxy, for a server on this machine, which no proxy could reach. */
export function directClientFor(url: URL): Deno.HttpClient | undefined {
  if (!isLoopback(url.href) || !proxyVariable(url)) return undefined;
  directClient ??= createDirectClient();
  return directClient;
}

/** Names the proxy that a request to this address goes through, without its password. */
export function describeProxy(url: URL): string | undefined {
  const proxy = isLoopback(url.href) || isExempt(url) ? undefined : proxyVariable(url);
  return proxy && `the proxy ${proxy[1].replace(/^(\w+:\/\/)?.*@/, "$1")}, which ${proxy[0]} sets`;
}
