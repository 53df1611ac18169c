import { Buffer } from "node:buffer";
import { isBadInput, messageOf } from "../../input/mod.ts";
import type { AttemptResponse, ParameterChange } from "../mod.ts";
import { type Endpoint, keyHeader } from "./endpoint.ts";
import { errorIn, waitInBodyS } from "./error_body.ts";
import { directClientFor } from "./proxy.ts";

/** What an official client is given to make one attempt. It must send through `fetch`, with its own retries off. */
export interface Connection {
  readonly endpoint: Endpoint;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** What a chat request must have changed, as the server has refused it before. */
  readonly changes: readonly ParameterChange[];
  readonly fetch: (url: string | URL | Request, init?: RequestInit) => Promise<Response>;
}

/**
 * A larger reply is missing data. This is far above the longest train of thought, and keeps a broken server from
 * filling the disk.
 *
 * @reference Model calls
 */
const MAX_REPLY_MIB = 16;
const REPLY_TOO_LARGE = `the reply is over ${MAX_REPLY_MIB} MiB, which no model writes`;

export function isTooLarge({ receivedBytes = 0 }: { readonly receivedBytes?: number }): boolean {
  return receivedBytes > MAX_REPLY_MIB * 2 ** 20;
}

function retryAfterS({ headers, ok }: Response, body: unknown): number | undefined {
  const milliseconds = parseFloat(headers.get("retry-after-ms") ?? "");
  const text = headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  const inBodyS = ok && !errorIn(body) ? undefined : waitInBodyS(body);
  const waitS = [milliseconds / 1000, seconds, inBodyS].find((given) => !Number.isNaN(given));
  return waitS === undefined ? undefined : Math.min(Math.max(0, waitS), 1e9);
}

async function readCapped(response: Response, onBytes: (total: number) => void): Promise<string> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    onBytes(bytes);
    if (isTooLarge({ receivedBytes: bytes })) throw new RangeError(REPLY_TOO_LARGE);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Servers echo keys in errors, with their signs escaped for JSON, HTML or a URL. A very short key is no secret. */
function redact(text: string, apiKey = ""): string {
  if (apiKey.length < 6) return text;
  const pattern = apiKey.replace(
    /[^a-z0-9]/gi,
    (sign) => String.raw`(?:\\*${RegExp.escape(sign)}|\\+u00\w\w|%\w\w|&#?\w+;)`,
  );
  return text.replace(new RegExp(pattern, "g"), "[key]");
}

function parseBody(text: string, apiKey: string | undefined): unknown {
  try {
    // Written out again first, so that no JSON escape hides the key.
    return JSON.parse(redact(JSON.stringify(JSON.parse(text)), apiKey));
  } catch {
    return redact(text, apiKey);
  }
}

function failureText(error: unknown): string {
  const { cause } = error as Error;
  return messageOf(error) + (cause instanceof Error && cause.cause ? ` (${messageOf(cause.cause)})` : "");
}

/** Makes one attempt through `send`. `onSend` is given the exact body just before it leaves. */
export async function attemptHttp(
  send: (connection: Connection) => Promise<unknown>,
  connection: Omit<Connection, "fetch">,
  onSend: (body: string) => void,
): Promise<AttemptResponse> {
  const { apiKey, baseUrl } = connection.endpoint;
  let startMs = performance.now();
  let received: AttemptResponse | undefined;
  let receivedBytes: number | undefined;
  let writeError: unknown;
  let clientSignal: AbortSignal | null | undefined;
  const latencyS = (): number => Math.round((performance.now() - startMs) * 1000) / 1e6;
  const recordingFetch: Connection["fetch"] = async (url, init) => {
    const headers = new Headers(init?.headers);
    headers.delete("authorization");
    if (apiKey !== undefined) headers.set(...keyHeader(connection.endpoint, apiKey));
    clientSignal = init?.signal;
    try {
      onSend(init?.body as string);
    } catch (error) {
      writeError = error;
      throw error;
    }
    startMs = performance.now();
    // A redirect could carry the key, or the state, to another host.
    const client = directClientFor(new URL(baseUrl));
    const response = await fetch(url, { ...init, headers, redirect: "manual", client } as RequestInit);
    const text = await readCapped(response, (total) => receivedBytes = total);
    const { status } = response;
    const elapsedS = latencyS();
    const body = parseBody(text, apiKey);
    received = { status, latencyS: elapsedS, body, retryAfterS: retryAfterS(response, body) };
    return new Response(text || null, { status });
  };
  try {
    await send({ ...connection, fetch: recordingFetch });
  } catch (error) {
    if (writeError) throw writeError;
    if (isBadInput(error)) throw error;
    const isTimeout = clientSignal?.aborted && !connection.signal?.aborted;
    const failure = isTooLarge({ receivedBytes }) ? REPLY_TOO_LARGE : redact(failureText(error), apiKey);
    received ??= { error: failure, latencyS: latencyS(), isTimeout: isTimeout || undefined, receivedBytes };
  }
  return received!;
}
